"""The `packages` tool: list, look up, add and remove Unity packages."""

from collections.abc import Generator
from typing import Annotated

from unitycli.errors import ToolError, not_found, suggestion
from unitycli.port import PackageRequest
from unitycli.toolkit import Args, Capability, Context, Effect, Progress, Result, Steps, Tool, arg

_COMMON = ("name", "displayName", "version", "description", "source", "packageId")
_INSTALLED = (*_COMMON, "resolvedPath", "assetPath", "isDirectDependency", "isInstalled")
_FOUND = (*_COMMON, "versions")
_REGISTRY_KNOWS_BETTER = ("versions", "keywords", "author")

tool = Tool("packages", "List, look up, add and remove Unity packages.", Capability.ReadOnly | Capability.WriteAssets)


def _rows(ctx: Context, request: PackageRequest) -> Generator[Progress, None, list[Result]]:
    while (rows := request.poll(ctx.editor.packages)) is None:
        yield Progress({"waitingFor": "the Package Manager"})
    return sorted(rows, key=lambda row: row["name"])


def _only(row: Result, keys: tuple[str, ...]) -> Result:
    return {key: row[key] for key in keys}


@tool.action("list", Effect.READ, example="packages list")
def list_installed(ctx: Context, args: Args) -> Steps[Result]:
    """List the project's packages, with those that they need."""
    rows = yield from _rows(ctx, ctx.editor.packages.installed())
    return {"offlineMode": True, "count": len(rows), "packages": [_only(row, _INSTALLED) for row in rows]}


class Search(Args):
    query: Annotated[str, arg("A package's name or id.", positional=True, min_length=1)]


@tool.action("search", Effect.READ)
def search(ctx: Context, args: Search) -> Steps[Result]:
    """Look a package up in the registry. Needs the Editor."""
    query = args.query.strip()
    rows = yield from _rows(ctx, ctx.editor.packages.search(query))
    return {"query": query, "offlineMode": False, "count": len(rows), "packages": [_only(row, _FOUND) for row in rows]}


class Named(Args):
    package: Annotated[str, arg("A package's name, id or display name.", positional=True, min_length=1)]


def _matching(rows: list[Result], package: str) -> Result | None:
    wanted = package.casefold()
    keys = ("name", "packageId", "displayName")
    return next((row for key in keys for row in rows if row[key].casefold() == wanted), None)


@tool.action("get_info", Effect.READ, example="packages info com.unity.ugui", short_names=("info",))
def get_info(ctx: Context, args: Named) -> Steps[Result]:
    """Describe a package, from the project and, with the Editor open, from the registry."""
    package = args.package.strip()
    rows = yield from _rows(ctx, ctx.editor.packages.installed())
    installed, found, why_not = _matching(rows, package), None, ""
    try:
        name = installed["name"] if installed else package
        found = _matching((yield from _rows(ctx, ctx.editor.packages.search(name))), name)
    except ToolError as error:
        why_not = f" The registry gave no answer: {error.message}"
    if not (installed or found):
        hint = suggestion(package, [row["name"] for row in rows])
        raise not_found(f"The project has no package '{package}'.{hint}{why_not}", package=package)
    info = {**(found or {}), **(installed or {}), **(_only(found, _REGISTRY_KNOWS_BETTER) if found else {})}
    result = {"package": package, "isInstalled": bool(installed), "foundInRegistry": bool(found), "info": info}
    if installed:
        result["installed"] = _only(installed, _INSTALLED)
    if found:
        result["registry"] = _only(found, _FOUND)
    return result


class Add(Args):
    package: Annotated[str, arg("`name@version`, a name, a Git URL or a `file:` path.", positional=True, min_length=1)]


@tool.action("add_package", Effect.TEXT, example="packages add com.unity.timeline@1.7.6", short_names=("add",))
def add_package(ctx: Context, args: Add) -> Steps[Result]:
    """Add a package, or change its version. Unity will run its code."""
    package = args.package.strip()
    ctx.intend({"op": "add_package", "target": package}, unchecked="whether the package exists")
    rows = yield from _rows(ctx, ctx.editor.packages.add(package))
    return {"package": package, "result": _only(rows[0], _INSTALLED)}


class Remove(Args):
    package: Annotated[str, arg("The package's name.", positional=True, min_length=1)]


@tool.action(
    "remove_package",
    Effect.TEXT,
    destructive=True,
    example="packages remove com.unity.textmeshpro",
    short_names=("remove",),
)
def remove_package(ctx: Context, args: Remove) -> Steps[Result]:
    """Remove a package from the project's manifest."""
    package = args.package.strip()
    _warn_of_uses(ctx, package)
    ctx.intend({"op": "remove_package", "target": package}, unchecked="whether the package can be removed")
    yield from _rows(ctx, ctx.editor.packages.remove(package))
    return {"package": package, "result": {"package": package, "value": ""}}


def _warn_of_uses(ctx: Context, package: str) -> None:
    """The packages that are there only for this one go with it."""
    from unitycli.tools.asset.references import referrers
    from unitycli.tools.breakage.removals import some_of

    project = ctx.editor.on_disk(scenes=False).project
    rows = project.packages.installed()
    others = [row for row in rows if row["isDirectDependency"] and row["name"] != package]
    staying = {each["name"] for row in others for each in (row, *row["resolvedDependencies"])}
    leaving = [row["assetPath"] for row in rows if row["resolvedPath"] and row["name"] not in staying]
    if leaving and (users := referrers(ctx.editor, [path for top in leaving for path in project.assets.walk(top)])):
        ctx.warnings.append(f"Without '{package}', references to scripts or assets break in {some_of(users)}.")
