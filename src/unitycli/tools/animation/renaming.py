"""Follows a name that a controller loses out of it: into clips, scripts, scenes and prefabs."""

from collections.abc import Iterator
from typing import TypeAlias

from unitycli.engine.asset_types import extension_of
from unitycli.errors import ToolError
from unitycli.formats.animation import read_clip
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import UnityFile, as_text
from unitycli.project import AssetDocuments, ClipEdits, ControllerGraph, Project, Resolver
from unitycli.toolkit import Context

_ANIMATOR = 95
_LISTED, _IN_DETAILS = 10, 50
_REMEDY = "Change those files first, in one atomic `batch` with this call."
_METHODS = rb"(?:(?:Set|Get)(?:Float|Bool|Integer)|(?:Set|Reset)Trigger|(?:Play|CrossFade)(?:InFixedTime)?)"
# The Animator may be a field of a base class, so that the script never names its type.
_ANIMATOR_USE = lazy_regex(rb"Animator|(?i:anim)\w*[?!]?\s*\.\s*" + _METHODS)
_COMMENT_OR_LITERAL = lazy_regex(r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|'(?:\\.|[^'\n])'|"((?:\\.|[^"\\\n])*+)\"""")
_SCALAR = rb"(.*(?:\n +(?![ -]|m_\w+:).+)*)"
_EVENT_ARGUMENT = lazy_regex(rb"m_MethodName: " + _METHODS + rb"\r?\n(?:.*\n){1,10}? *m_StringArgument: " + _SCALAR)
_ANIMATED_BUTTON = lazy_regex(rb"m_Transition: 3\b")
_TRIGGER = lazy_regex(rb"m_\w+Trigger: " + _SCALAR)

PublicName: TypeAlias = tuple[str, str, str]  # a part's kind, its name, and a parameter's type


def follow_parameter(
    ctx: Context, project: Project, graph: ControllerGraph, resolve: Resolver, old: str, new: str
) -> list[AssetDocuments]:
    """Renames the curves by which the controller's clips drive a parameter. Gives the clips, not saved yet."""
    edited = []
    for guid in dict.fromkeys(clip.guid for clip in graph.clips()):
        path = project.database.path_of(guid) or ""
        clip = project.workspace.derive(path, read_clip) if extension_of(path) == "anim" else None
        if not clip or not any(
            (each.path, each.class_id, each.attribute) == ("", _ANIMATOR, old) for each in clip.curves
        ):
            continue
        others = (each for each in project.database.files(".controller") if each != graph.documents.path)
        if not path.startswith("Assets/") or any(
            guid.encode() in (project.workspace.read(each) or b"") for each in others
        ):
            project.warn(f"'{path}' still animates '{old}': it is in a package, or another controller plays it too.")
            continue
        edits = ClipEdits(ctx.editor.as_files(path).project.animation.edit(path), resolve)
        edits.rename_parameter(old, new)
        edits.finish()
        edited.append(edits.documents)
    return edited


def public_names(graph: ControllerGraph) -> set[PublicName]:
    """Lists what scripts can name. A parameter of another type is another one, since another method sets it."""
    return {
        (part.kind, as_text(part.fields.get("m_Name")), as_text(part.fields.get("m_Type")))
        for part in graph.parts
        if part.kind in ("parameter", "layer", "machine", "state")
    }


def refuse_if_named(ctx: Context, project: Project, gone: set[PublicName]) -> None:
    """Raises `would_break` if a file hands one of these names to some Animator. No file says for sure to which."""
    names = {name for _, name, _ in gone}
    parameters = {name for kind, name, _ in gone if kind == "parameter"}
    findings = []
    for path in project.assets.walk("Assets") if gone else ():
        if extension_of(path) in ("cs", "prefab", "unity") and not project.workspace.is_folder(path):
            data = project.workspace.read(path) or b""
            named = _in_code(data) if extension_of(path) == "cs" else _in_objects(data, parameters)
            findings += [{"file": path, "message": f"It names '{name}'."} for name in sorted(names.intersection(named))]
    if not findings:
        return
    lines = [f"{each['file']}: {each['message']}" for each in findings[:_LISTED]]
    if len(findings) > _LISTED:
        lines.append(f"That is {len(findings)} in all.")
    if ctx.allow_errors:
        ctx.warnings.append(" ".join(["As allowed, the call breaks these if they mean this controller:", *lines]))
        return
    listed = "".join(f"\n  {line}" for line in lines)
    raise ToolError(
        "would_break",
        f"Nothing was changed, because the call would break these if they mean this controller:{listed}\n{_REMEDY} "
        "To go ahead anyway, give `allow_errors` (--allow-errors).",
        {"count": len(findings), "findings": findings[:_IN_DETAILS], "remedies": [_REMEDY]},
    )


def _in_code(data: bytes) -> Iterator[str]:
    """Yields the strings of a script that has to do with Animators, and the steps of paths such as `Base.Air.Jump`."""
    if _ANIMATOR_USE.search(data):
        for token in _COMMENT_OR_LITERAL.finditer(data.decode(errors="replace")):
            if token[1]:
                yield from (token[1], *token[1].split("."))


def _in_objects(data: bytes, parameters: set[str]) -> Iterator[str]:
    """Yields the strings that UnityEvents pass to an Animator's methods, and the triggers of animated buttons."""
    for found in _EVENT_ARGUMENT.finditer(data):
        yield from _value(found[1]).split(".")
        yield _value(found[1])
    for document in data.split(b"\n--- ") if parameters and _ANIMATED_BUTTON.search(data) else ():
        if _ANIMATED_BUTTON.search(document):
            yield from parameters.intersection(map(_value, _TRIGGER.findall(document)))


def _value(spelt: bytes) -> str:
    return as_text(UnityFile.parse_meta(b"value: " + spelt.rstrip() + b"\n").main.field("value"))
