"""`script.validate`."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Annotated

from unitycli.formats.csharp.reader import declared_in
from unitycli.formats.csharp.syntax import Syntax
from unitycli.toolkit import Args, AssetPath, Capability, Context, Effect, Failed, Result, Tool, arg
from unitycli.tools.live_support.compiler_messages import compiler_message
from unitycli.tools.script.files import head, read_source, script_path, sha256

tool = Tool("script.validate", "Check a C# file.", Capability.ReadOnly | Capability.WriteAssets)

# Unity finds the class of such a script by the name of its file.
_ASSET_BASES = ("Behaviour", "ScriptableObject", "EditorWindow", "Editor")


class Validate(Args):
    path: Annotated[AssetPath, arg("Asset path, ending in .cs.", positional=True)]


@tool.action("", Effect.READ, example="script validate Assets/Scripts/Health.cs")
def validate(ctx: Context, args: Validate) -> Result:
    """Report a script's syntax errors, a class that does not match the file name and, with an Editor, what the
    compiler last said about it.
    """
    path = script_path(ctx, args.path, write=False)
    source = read_source(ctx, path)
    syntax = Syntax(source.text)
    diagnostics = [{"severity": "error", "source": "syntax", **problem._asdict()} for problem in syntax.problems()]
    diagnostics += _name_mismatch(syntax, PurePosixPath(path).stem)
    diagnostics += _from_compiler(ctx, path)
    status = ctx.editors.status()
    compiling = bool(status.get("isCompiling"))
    valid = all(diagnostic["severity"] != "error" for diagnostic in diagnostics)
    result = head(ctx, "validate", path) | {
        "exists": True,
        "imported": ctx.editor.assets.are_imported(),
        "isMonoScript": True,
        "isCompiling": compiling,
        "isUpdating": bool(status.get("isUpdating")),
        "currentCompileState": "compiling" if compiling else "idle",
        "valid": valid,
        "sha256": sha256(source.text),
        "diagnostics": diagnostics,
    }
    return result if valid else Failed(result)


def _from_compiler(ctx: Context, path: str) -> list[Result]:
    texts = ctx.editor.assets.compiler_messages()
    found = ({"severity": kind, "source": "compiler", **compiler_message(text)} for text, kind in texts.items())
    return [diagnostic for diagnostic in found if diagnostic.pop("file", "").casefold() == path.casefold()]


def _name_mismatch(syntax: Syntax, stem: str) -> Iterator[Result]:
    """`Player.Movement.cs` and `Pool{T}.cs` are common names for a part of a class and a generic one."""
    types = declared_in(syntax)
    if any(declared.name == stem for declared in types):
        return
    classes = [declared for declared in types if declared.kind == "class" and "static" not in declared.modifiers]
    for declared in classes:
        if declared.type_parameters or ("partial" in declared.modifiers and not declared.bases):
            continue
        attached = any(base.endswith(_ASSET_BASES) for base in declared.bases[:1])
        if attached or len(types) == 1:
            why = ", so Unity may not find it" if attached else ""
            yield {
                "severity": "warning",
                "source": "name",
                "line": declared.line,
                "column": 1,
                "message": f"Class {declared.name} does not match the file name {stem}.cs{why}. Rename one of them.",
            }
