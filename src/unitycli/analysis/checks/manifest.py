"""Finds what makes the Package Manager reject the manifest, which leaves the project without any package."""

from collections.abc import Iterator

from unitycli.analysis.checks.findings import Finding, Severity
from unitycli.analysis.index import Lookup
from unitycli.analysis.packages import declared_packages
from unitycli.engine.manifest_entries import TARBALLS, is_git_url, rejection
from unitycli.errors import ToolError
from unitycli.storage.package_folders import PACKAGE_LOCK

_RULE = "invalid_manifest"


def check_manifest(lookup: Lookup, path: str) -> Iterator[Finding]:
    """Finds invalid JSON, and each entry that Unity refuses or cannot find."""
    project = lookup.project
    data = project.workspace.read(path) or b""
    try:
        manifest = project.packages.manifest()
    except ToolError as error:
        yield Finding("error", _RULE, path, 1, error.message)
        return
    on_disk = project.workspace.layout.packages()
    for name, value in manifest.dependencies.items():
        if name in on_disk and on_disk[name].source == "Embedded":
            continue  # Unity uses that, whatever the entry says.
        severity: Severity = "error"
        message = rejection(name, value, None)
        if not message and name not in declared_packages(project, PACKAGE_LOCK):
            # The user's own configuration may name more registries.
            severity, message = "warning", rejection(name, value, manifest.scopes)
        is_folder = value.startswith("file:") and not (is_git_url(value) or value.endswith(TARBALLS))
        if not message and is_folder and name not in on_disk:
            severity, message = "warning", f"There is no package at '{value}'. Is a submodule not checked out?"
        if message:
            line = data.count(b"\n", 0, max(data.find(f'"{name}"'.encode(errors="replace")), 0)) + 1
            yield Finding(severity, _RULE, path, line, message, about=name)
