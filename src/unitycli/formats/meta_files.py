"""`.meta` files: reading a GUID, and the text of a new one."""

import os
import re

from unitycli.formats.lazy_regex import lazy_regex

_GUID = lazy_regex(rb"^(?:\xef\xbb\xbf)?guid: *[\"']?([0-9a-fA-F]{32})\b", re.MULTILINE)
_END = ("userData: ", "assetBundleName: ", "assetBundleVariant: ")
_SCRIPT = ("serializedVersion: 2", "defaultReferences: []", "executionOrder: 0", "icon: {instanceID: 0}")
_IMPORTERS = {
    "": "DefaultImporter",
    ".unity": "DefaultImporter",
    ".prefab": "PrefabImporter",
    ".cs": "MonoImporter",
    ".asmdef": "AssemblyDefinitionImporter",
    ".asmref": "AssemblyDefinitionReferenceImporter",
    **dict.fromkeys((".txt", ".json", ".md", ".xml", ".csv", ".bytes"), "TextScriptImporter"),
}


def guid_in_meta(meta: bytes) -> str:
    """Empty if there is none."""
    match = _GUID.search(meta)
    return match[1].decode().lower() if match else ""


def new_guid() -> str:
    return os.urandom(16).hex()


def meta_with_guid(meta: bytes, guid: str) -> bytes:
    match = _GUID.search(meta)
    return meta[: match.start(1)] + guid.encode() + meta[match.end(1) :] if match else meta


def new_meta(path: str, guid: str, *, is_folder: bool = False, main_file_id: int = 0) -> bytes:
    """For a kind of file whose importer we do not know, only the GUID: Unity fills in the rest."""
    importer = _IMPORTERS.get("" if is_folder else os.path.splitext(path)[1].lower())
    fields: tuple[str, ...] = _SCRIPT if importer == "MonoImporter" else ()
    if importer is None and main_file_id:
        importer, fields = "NativeFormatImporter", (f"mainObjectFileID: {main_file_id}",)
    lines = ["fileFormatVersion: 2", f"guid: {guid}", *(["folderAsset: yes"] if is_folder else [])]
    if importer:
        lines += [f"{importer}:", *(f"  {line}" for line in ("externalObjects: {}", *fields, *_END))]
    return "\n".join([*lines, ""]).encode()
