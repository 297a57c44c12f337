"""Uses of a shader by its name: `Shader.Find` in a script, and `Fallback` and `UsePass` in another shader."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from unitycli.analysis.index import Lookup, ending
from unitycli.analysis.packages import installed_packages
from unitycli.analysis.uses.kind import Definition, Kind, Resolution, SourceFile, Target, Use
from unitycli.analysis.uses.shared import NOTHING, broken, is_own, literals
from unitycli.engine.shaders import KNOWN_SHADERS
from unitycli.formats.includes import shader_names_in
from unitycli.formats.lazy_regex import lazy_regex

_NAME = "shader"
_GRAPH_PATH = lazy_regex(rb'"m_Path": "([^"\n]*)"')
_ONLY_UNITYS = lazy_regex(
    r"(Legacy Shaders/|(Hidden/)?(Universal Render Pipeline|HDRP|Core|Shader Graph)/|Hidden/Internal).*"
    r"|Diffuse|Specular|VertexLit|Off"
)
# Unity has shaders in these groups, and projects add their own.
_SHARED_GROUPS = lazy_regex(
    r"(Hidden|Unlit|Sprites|UI|GUI|Mobile|Particles|Skybox|Nature|FX|VR|AR|Transparent|TextMeshPro|Shader Graphs)/.*"
    r"|[^/]*"
)


def _find(file: SourceFile) -> Iterator[Use | Definition]:
    yield from (use for _, use in literals(file, "Shader."))
    if file.path.lower().endswith(".shadergraph"):
        group = _GRAPH_PATH.search(file.data)
        folder = group[1].decode(errors="replace") if group else "Shader Graphs"
        yield Definition(f"{folder}/{PurePosixPath(file.path).stem}".removeprefix("/"))
    elif file.path.lower().endswith(".shader"):
        for each in shader_names_in(file.data):
            yield Definition(each.text) if each.form == "shader" else Use(each.text, each.line)


def _keys(lookup: Lookup, target: Target) -> Iterable[str]:
    if target.sort != "asset" or not target.name.lower().endswith((".shader", ".shadergraph")):
        return ()
    file = SourceFile(target.name, lookup.project.workspace.read(target.name) or b"")
    return [each.key for each in _find(file) if isinstance(each, Definition)]


def _may_be_downloaded(lookup: Lookup) -> bool:
    """Says whether the project downloads packages other than Unity's, whose shaders can have any name."""
    on_disk = lookup.project.workspace.layout.packages()
    others = (name for name in lookup.shared(installed_packages).names if not name.startswith("com.unity."))
    return any(name not in on_disk or not is_own(lookup, f"Packages/{name}") for name in others)


def _resolve(lookup: Lookup, path: str, use: Use) -> Resolution:
    if files := lookup.definers(_NAME, use.key):
        return Resolution(tuple(files))
    if use.key in KNOWN_SHADERS or _ONLY_UNITYS.fullmatch(use.key):
        return NOTHING
    message = f"None of the project's own shaders is called '{use.key}'."
    if _SHARED_GROUPS.fullmatch(use.key) or lookup.shared(_may_be_downloaded):
        return broken("unknown", "missing_shader", f"{message} It may be Unity's or a package's.")
    return broken("warning", "missing_shader", f"{message} Restore it, or correct the name.")


SHADER = Kind(name=_NAME, reads=ending(".cs", ".shader", ".shadergraph"), find=_find, keys=_keys, resolve=_resolve)
