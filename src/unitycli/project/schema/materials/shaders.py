"""Finds the shaders that a project's materials can use, by name, by path or by reference."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from unitycli.engine.asset_types import SHADER_FILE_ID, SHADER_GRAPH_ID
from unitycli.engine.builtin_assets import is_built_in
from unitycli.engine.catalog import parse_version
from unitycli.engine.shaders import DEFAULT_SHADERS, KNOWN_SHADERS, SHADER_PACKAGES, KnownShader, known_shader_name
from unitycli.errors import ToolError, invalid, not_found, suggestion
from unitycli.formats.shaderlab import ShaderProperties, read_shader_graph, read_shaderlab
from unitycli.formats.unityyaml import NULL, Reference
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.database.path_guard import guard
from unitycli.project.settings.settings import ProjectSettings
from unitycli.storage.workspace import Workspace

# What a material saves for a texture property that has no texture.
NO_TEXTURE = {"m_Texture": NULL, "m_Scale": {"x": 1, "y": 1}, "m_Offset": {"x": 0, "y": 0}}


class Shader(NamedTuple):
    """A shader, with its properties and their defaults."""

    reference: Reference
    properties: ShaderProperties


class Shaders:
    """The shaders in a project's files, and the well-known ones of Unity and its render pipelines."""

    def __init__(self, workspace: Workspace, database: AssetDatabase, settings: ProjectSettings) -> None:
        self._workspace, self._database, self._settings = workspace, database, settings

    def _from_table(self, known: KnownShader) -> Shader:
        reference = Reference(known.file_id, known.guid, 0 if is_built_in(known.guid) else 3)
        return Shader(reference, known.properties(parse_version(self._settings.unity_version())))

    def _from_file(self, path: str) -> Shader:
        is_graph = path.lower().endswith(".shadergraph")
        if not (is_graph or path.lower().endswith(".shader")):
            raise invalid("shader", f"'{path}' is not a .shader or .shadergraph file.")
        guid = self._database.guid_of(path)
        if not guid:
            raise not_found(f"There is no shader '{path}' with a .meta file.", path=path)
        if is_graph:
            properties = self._workspace.derive(path, read_shader_graph) or ShaderProperties()
            return Shader(Reference(SHADER_GRAPH_ID, guid, 3), properties)
        _, properties = self._workspace.derive(path, read_shaderlab) or ("", ShaderProperties())
        return Shader(Reference(SHADER_FILE_ID, guid, 3), properties)

    def find(self, wanted: str) -> Shader:
        """The shader with this name or asset path."""
        if re.match(r"(assets|packages)[/\\]", wanted, re.IGNORECASE):
            return self._from_file(guard(self._workspace, wanted, write=False))
        absent = tuple(prefix for prefix, package in SHADER_PACKAGES.items() if not self._settings.has_package(package))
        known = {name: shader for name, shader in KNOWN_SHADERS.items() if not name.startswith(absent)}
        if wanted in known:
            return self._from_table(known[wanted])
        files = {f"Shader Graphs/{PurePosixPath(path).stem}": path for path in self._database.files(".shadergraph")}
        for path in self._database.files(".shader"):
            if declared := self._workspace.derive(path, read_shaderlab):
                files[declared[0]] = path
        if wanted in files:
            return self._from_file(files[wanted])
        raise ToolError(
            "not_found",
            f"The project's files show no shader called '{wanted}'.{suggestion(wanted, [*known, *files])} "
            "Give a shader's asset path, or open the Editor, which knows all the built-in ones.",
            {"parameter": "shader", "known": list(known)},
        )

    def declares_all(self, reference: Reference) -> bool:
        """Whether the shader is well known or a ShaderLab file on disk, so that every property of it is known."""
        if known_shader_name(reference.guid, reference.file_id):
            return True
        path = self._database.path_of(reference.guid) or ""
        return path.endswith(".shader") and self._workspace.exists(path)

    def default(self) -> Shader:
        """The shader that a new material gets in the project's render pipeline."""
        return self._from_table(KNOWN_SHADERS[DEFAULT_SHADERS[self._settings.pipeline()]])

    def of(self, reference: Reference) -> Shader | None:
        """The shader that a material refers to, from its source if that is on disk. None if nothing is known of it."""
        path = self._database.path_of(reference.guid) or ""
        if path.lower().endswith((".shader", ".shadergraph")) and self._workspace.exists(path):
            return self._from_file(path)
        name = known_shader_name(reference.guid, reference.file_id)
        return self._from_table(KNOWN_SHADERS[name]) if name else None
