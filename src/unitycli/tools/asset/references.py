"""The actions of the `asset` tool that follow references."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from unitycli.engine.builtin_assets import is_built_in
from unitycli.errors import invalid
from unitycli.port import Editor
from unitycli.project import Project
from unitycli.toolkit import Args, AssetPath, Context, Effect, Result, arg
from unitycli.toolkit.paging import Cursor, PageSize, fitting, page_facts
from unitycli.tools.asset.common import AtPath, existing, tool
from unitycli.tools.targets.area import GUID

# The analysis is imported by each action, so that the tool's other actions start without it.

_LISTED = 20
_DEFAULT_FILES = 20


class OfAsset(Args, kw_only=True):
    path: Annotated[
        AssetPath,
        arg("An asset path, or a GUID: also that of an asset that is gone.", positional=True, aliases=("guid",)),
    ]


class References(OfAsset, kw_only=True):
    uses_per_file: Annotated[int, arg("How many uses to list in each file; 0 lists only the files.", ge=0)] = 10
    page_size: PageSize = None
    cursor: Cursor = 0


class Dependencies(AtPath, kw_only=True):
    recursive: Annotated[bool, arg("Also what those assets use, and so on.")] = False
    page_size: PageSize = None
    cursor: Cursor = 0


class ReplaceReferences(OfAsset, kw_only=True):
    replacement: Annotated[
        AssetPath, arg("The asset to point at instead: a path or a GUID.", positional=True, aliases=("to",))
    ]
    keep_file_ids: Annotated[bool, arg("Change only the GUID, unchecked: for a copy of a model, say.")] = False


def _subject(project: Project, given: str) -> tuple[str | None, str]:
    """The asset's path, None if it is gone, and its GUID."""
    if GUID.fullmatch(guid := given.strip().lower()):
        if is_built_in(guid):
            raise invalid("path", f"{guid} stands for all of Unity's built-in assets. Name one of the project's.")
        path = project.database.path_of(guid, sure=True)
        return (path if path and project.workspace.exists(path) else None), guid
    path = project.assets.guard(given, write=False)
    if project.workspace.exists(path) or not project.database.guid_of(path):
        path = existing(project, path).path
    if not (guid := project.database.guid_of(path)):
        raise invalid("path", f"'{path}' has no GUID, because its .meta file is missing or damaged. Restore that.")
    return (path if project.workspace.exists(path) else None), guid


def _unsearched(ctx: Context, paths: list[str]) -> Result:
    if not paths:
        return {}
    ctx.warnings.append(f"{len(paths)} binary or unreadable asset(s) were not searched; see `unsearched`.")
    return {"unsearched": paths[:_LISTED], "unsearchedCount": len(paths)}


def referrers(editor: Editor, paths: Sequence[str]) -> list[str]:
    """The assets outside `paths` that refer to any of them."""
    from unitycli.analysis.references.binary_uses import binary_users
    from unitycli.analysis.references.index import ReferenceIndex

    project = editor.on_disk().project
    index, guids = ReferenceIndex(project), {project.database.guid_of(path) for path in paths} - {""}
    users = index.users(guids) + binary_users(project, index.unsearched(), guids)
    return sorted({user.removesuffix(".meta") for user in users}.difference(paths))


@tool.action("references", Effect.READ, example="asset references Assets/Materials/Wood.mat", short_names=("refs",))
def references(ctx: Context, args: References) -> Result:
    """List the files that use an asset or a script, with the object, component and property of each use."""
    from unitycli.analysis.references.index import ReferenceIndex
    from unitycli.analysis.references.usage import uses_in
    from unitycli.analysis.visiting import visit

    project = ctx.editor.on_disk().project
    path, guid = _subject(project, args.path)
    index = ReferenceIndex(project, ctx.report)
    users = index.users([guid])
    size = args.page_size or (_DEFAULT_FILES if args.uses_per_file else len(users))

    def rows() -> Iterator[Result]:
        for user in visit(project, users[args.cursor : args.cursor + size], "Reading", ctx.report):
            if args.uses_per_file:
                count, uses = uses_in(project, user, guid, args.uses_per_file)
                yield {"file": user, "count": count, "uses": uses}
            else:
                yield {"file": user}

    results = fitting(rows(), args.page_size)
    return {
        **({"path": path} if path else {}),
        "guid": guid,
        "exists": path is not None,
        **page_facts(len(users), args.cursor, len(results)),
        "results": results,
        **_unsearched(ctx, index.unsearched()),
    }


@tool.action("dependencies", Effect.READ, example="asset dependencies Assets/Scenes/Main.unity", short_names=("deps",))
def dependencies(ctx: Context, args: Dependencies) -> Result:
    """List the assets and scripts that an asset uses, then the GUIDs that it names and no asset on disk has."""
    from unitycli.analysis.references import usage

    project = ctx.editor.on_disk().project
    asset = existing(project, args.path)
    if asset.is_folder:
        raise invalid("path", f"'{asset.path}' is a folder, which uses nothing. Name an asset in it.")
    assets, unresolved = usage.dependencies(project, asset.path, recursive=args.recursive)
    found = [
        *((path, "", assets[path]) for path in sorted(assets)),
        *(("", *each) for each in sorted(unresolved.items())),
    ]

    def row(path: str, guid: str, user: str) -> Result:
        facts: Result = {"path": path, "guid": project.database.guid_of(path)} if path else {"guid": guid}
        facts["exists"] = bool(path) and project.workspace.exists(path)
        return facts | ({"via": user} if user != asset.path else {})

    results = fitting((row(*each) for each in found[args.cursor :][: args.page_size]), args.page_size)
    return {
        "path": asset.path,
        "unresolvedCount": len(unresolved),
        **page_facts(len(found), args.cursor, len(results)),
        "results": results,
    }


@tool.action(
    "replace_references",
    Effect.ASSETS,
    destructive=True,
    example="asset replace-references Assets/Materials/Wood.mat Assets/Materials/Metal.mat",
)
def replace_references(ctx: Context, args: ReplaceReferences) -> Result:
    """Point every use of an asset, or of a GUID that is gone, at another asset. The old asset stays."""
    from unitycli.analysis.references.index import ReferenceIndex
    from unitycli.analysis.references.retargeting import Retargeting

    project = ctx.editor.on_disk().project
    path, guid = _subject(project, args.path)
    new = existing(project, args.replacement)
    if not new.guid or new.guid == guid:
        cause = "has the very GUID that is to be replaced" if new.guid else "has no .meta file, and so no GUID"
        raise invalid("replacement", f"'{new.path}' {cause}. Name another asset.")
    # Build settings and the like name a scene by GUID alone, so no fileID would show the mistake.
    if path and path.lower().endswith(".unity") != new.path.lower().endswith(".unity"):
        raise invalid(
            "replacement", f"Only one of '{path}' and '{new.path}' is a scene. Name an asset of the same kind."
        )
    index = ReferenceIndex(project, ctx.report)
    plan = Retargeting(project, index, guid, path, new.path, keep_file_ids=args.keep_file_ids)
    changed = [{"file": file, "count": count} for file, count in sorted(plan.counts.items())]
    ctx.intend(
        *(
            {"op": "replace_references", "target": each["file"], "from": path or guid, "to": new.path}
            for each in changed
        )
    )
    plan.apply()
    result: Result = {"from": path or guid, "to": new.path, "replacedCount": sum(plan.counts.values())}
    result |= {"fileCount": len(changed), "files": fitting(changed, None)}
    if plan.skipped:
        ctx.warnings.append(f"{len(plan.skipped)} file(s) still use the old asset; see `skipped`.")
        result["skipped"] = [{"file": file, "reason": reason} for file, reason in plan.skipped.items()][:_LISTED]
    if changed and new.path.lower().endswith(".cs"):
        ctx.warnings.append(
            "Unity drops the values of fields that the new script lacks when it next saves these files."
        )
    return result | _unsearched(ctx, index.unsearched())
