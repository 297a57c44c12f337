"""Reads and replaces the GUID in a `.meta` file, and writes the `.meta` file of a new asset."""

import os
import re
from collections.abc import Sequence

_GUID = re.compile(rb"^(?:\xef\xbb\xbf)?guid: *[\"']?([0-9a-fA-F]{32})\b", re.MULTILINE)
_LAST_FIELDS = ("userData: ", "assetBundleName: ", "assetBundleVariant: ")
_SCRIPT_FIELDS = ("serializedVersion: 2", "defaultReferences: []", "executionOrder: 0", "icon: {instanceID: 0}")
_IMPORTERS = {
    "": "DefaultImporter",
    ".unity": "DefaultImporter",
    ".prefab": "PrefabImporter",
    ".cs": "MonoImporter",
    ".asmdef": "AssemblyDefinitionImporter",
    ".asmref": "AssemblyDefinitionReferenceImporter",
    **dict.fromkeys((".txt", ".json", ".md", ".xml", ".csv", ".bytes"), "TextScriptImporter"),
    **dict.fromkeys((".yaml", ".html", ".htm", ".fnt"), "TextScriptImporter"),
}
_SCRIPTED = ("internalIDToNameTable: []", "externalObjects: {}", "serializedVersion: 2")
# The `script` of the ScriptedImporter that takes each of these.
_IMPORTER_SCRIPTS = {
    ".inputactions": "{fileID: 11500000, guid: 8404be70184654265930450def6a9037, type: 3}",
    ".tss": "{fileID: 12388, guid: 0000000000000000e000000000000000, type: 0}",
}
_ATLAS_FIELDS = """externalObjects: {}
textureSettings:
  serializedVersion: 2
  anisoLevel: 1
  compressionQuality: 50
  maxTextureSize: 2048
  textureCompression: 0
  filterMode: 1
  generateMipMaps: 0
  readable: 0
  crunchedCompression: 0
  sRGB: 1
platformSettings: []
packingSettings:
  serializedVersion: 2
  padding: 4
  blockOffset: 1
  allowAlphaSplitting: 0
  enableRotation: 1
  enableTightPacking: 1
  enableAlphaDilation: 0
secondaryTextureSettings: {}
variantMultiplier: 1
bindAsDefault: 1"""


def guid_in_meta(meta: bytes) -> str:
    """Returns the file's GUID in small letters, or an empty string if it has none."""
    match = _GUID.search(meta)
    return match[1].decode().lower() if match else ""


def new_guid() -> str:
    return os.urandom(16).hex()


def meta_with_guid(meta: bytes, guid: str) -> bytes:
    """Returns the file with another GUID. A file that has none stays as it is."""
    match = _GUID.search(meta)
    if match is None:
        return meta
    return meta[: match.start(1)] + guid.encode() + meta[match.end(1) :]


def importer_in_meta(meta: bytes) -> str:
    """Returns the name of the file's importer, or an empty string if it has none."""
    match = re.search(rb"\n(\w+Importer):", meta)
    return match[1].decode() if match else ""


def importer_lines(importer: str, fields: Sequence[str]) -> bytes:
    """Returns an importer's part of a `.meta` file: these lines, and those that all importers end with."""
    return (f"{importer}:\n" + "".join(f"  {field}\n" for field in (*fields, *_LAST_FIELDS))).encode()


def new_meta(
    path: str,
    guid: str,
    *,
    is_folder: bool = False,
    main_file_id: int = 0,
    settings: tuple[str, Sequence[str]] | None = None,
) -> bytes:
    """Returns the `.meta` file of a new asset. If we do not know its importer, Unity fills in all but the GUID.

    `settings` are the name and the lines of an importer that has some.
    """
    head = f"fileFormatVersion: 2\nguid: {guid}\n".encode() + b"folderAsset: yes\n" * is_folder
    if settings:
        return head + importer_lines(*settings)
    extension = "" if is_folder else os.path.splitext(path)[1].lower()
    if script := _IMPORTER_SCRIPTS.get(extension):
        return head + importer_lines("ScriptedImporter", _SCRIPTED) + f"  script: {script}\n".encode()
    if extension == ".spriteatlasv2":
        return head + importer_lines("SpriteAtlasImporter", _ATLAS_FIELDS.splitlines())
    importer = _IMPORTERS.get(extension)
    fields: tuple[str, ...] = ()
    if importer == "MonoImporter":
        fields = _SCRIPT_FIELDS
    elif importer is None and main_file_id:
        importer, fields = "NativeFormatImporter", (f"mainObjectFileID: {main_file_id}",)
    return head + (importer_lines(importer, ("externalObjects: {}", *fields)) if importer else b"")
