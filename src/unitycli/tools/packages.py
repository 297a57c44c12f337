"""The `packages` tool: list, look up, add, remove and restore Unity packages."""

from collections.abc import Callable
from threading import Event
from typing import Annotated, Any, TypedDict, TypeVar, cast

from msgspec import UNSET, UnsetType

from unitycli.engine.manifest_entries import as_git_url, split_identifier
from unitycli.errors import ToolError, not_allowed, not_found, suggestion
from unitycli.port import PackageRequest
from unitycli.toolkit import Args, Capability, Change, Context, Effect, Progress, Record, Result, Steps, Tool, arg
from unitycli.tools.breakage.users import some_of
from unitycli.tools.editor_control.waiting import Timeout, Wait

_REGISTRY_KNOWS_BETTER = ("versions", "keywords", "author")
_LOOK_UP_SECONDS = 60.0
# How long work that was cancelled gets to end its processes and delete its drafts.
_CLEAN_UP_SECONDS = 1.0

tool = Tool(
    "packages", "List, look up, add, remove and restore packages.", Capability.ReadOnly | Capability.WriteAssets
)


class PackageVersions(TypedDict):
    installed: str
    latest: str
    latestCompatible: str
    recommended: str
    verified: str
    all: list[str]
    compatible: list[str]
    deprecated: list[str]


# No `Record`, because each back end has released its own order of these keys.
class PackageDetails(TypedDict):
    name: str
    displayName: str
    version: str
    description: str
    source: str
    packageId: str
    resolvedPath: str
    assetPath: str
    isDirectDependency: bool
    isInstalled: bool
    category: str
    type: str
    versions: PackageVersions
    dependencies: Annotated[list[dict[str, str]], "each with `name` and `version`"]
    resolvedDependencies: Annotated[list[dict[str, str]], "also the indirect ones"]
    keywords: list[str]
    author: Annotated[dict[str, str], "`name`, `email` and `url`"]


class PackageSummary(Record, kw_only=True):
    name: str
    display_name: str
    version: str
    description: str
    source: str
    package_id: str


class PackageInProject(PackageSummary, kw_only=True):
    resolved_path: Annotated[str, "empty if it is not on disk"]
    asset_path: str
    is_direct_dependency: bool
    is_installed: bool


class PackageInRegistry(PackageSummary, kw_only=True):
    versions: PackageVersions


_Summary = TypeVar("_Summary", bound=PackageSummary)
_Outcome = TypeVar("_Outcome")


def _summary(kind: type[_Summary], row: dict[str, Any]) -> _Summary:
    return kind.from_json({key: row[key] for key in kind.__struct_encode_fields__})


def _rows(ctx: Context, request: PackageRequest) -> Steps[list[dict[str, Any]]]:
    while (rows := request.poll(ctx.editor.packages)) is None:
        yield Progress({"waitingFor": "the Package Manager"})
    return sorted(rows, key=lambda row: row["name"])


def _in_background(ctx: Context, wait: Wait, work: Callable[[Event], _Outcome]) -> Steps[_Outcome]:
    """Runs `work` on a thread, with no lock and no place in the queue. Its event is set when it should stop."""
    from concurrent.futures import wait as wait_for

    from unitycli.downloads.background import start

    if not ctx.can_wait:
        raise not_allowed("A registry cannot be asked within an atomic batch. Give a version, or run this by itself.")
    cancelled = Event()
    running = start(lambda: work(cancelled))
    try:
        while True:
            for progress in wait.pause():
                yield progress._replace(has_only_read=True)
            if running.done():
                return running.result()
    finally:
        cancelled.set()
        wait_for([running], _CLEAN_UP_SECONDS)


def _wait_for_registry(ctx: Context) -> Wait:
    wait = Wait(ctx, "the registry", _LOOK_UP_SECONDS)
    wait.hint = "Check the network, and the registries in Packages/manifest.json."
    return wait


class ListPackagesResult(Result, kw_only=True):
    offline_mode: bool = True
    count: int
    packages: list[PackageInProject]


@tool.action("list", Effect.READ, example="packages list")
def list_installed(ctx: Context, args: Args) -> Steps[ListPackagesResult]:
    """List the project's packages, with those that they need."""
    rows = yield from _rows(ctx, ctx.editor.packages.installed())
    return ListPackagesResult(count=len(rows), packages=[_summary(PackageInProject, row) for row in rows])


class SearchPackagesArgs(Args):
    query: Annotated[str, arg("A package's name or id; without the Editor also a word.", positional=True, min_length=1)]


class SearchPackagesResult(Result, kw_only=True):
    query: str
    offline_mode: bool = False
    count: int
    packages: list[PackageInRegistry]


@tool.action("search", Effect.READ)
def search(ctx: Context, args: SearchPackagesArgs) -> Steps[SearchPackagesResult]:
    """Look a package up in the project's registries."""
    query = args.query.strip()
    try:
        rows = yield from _rows(ctx, ctx.editor.packages.search(query))
    except ToolError as error:
        if error.code != "editor_required":
            raise
        from unitycli.downloads import look_up

        rows, failures = yield from _in_background(
            ctx, _wait_for_registry(ctx), lambda cancelled: look_up.search(str(ctx.root), query, cancelled)
        )
        ctx.warnings.extend(failures)
    return SearchPackagesResult(
        query=query, count=len(rows), packages=[_summary(PackageInRegistry, row) for row in rows]
    )


class PackageInfoArgs(Args):
    package: Annotated[str, arg("A package's name, id or display name.", positional=True, min_length=1)]


class PackageInfoResult(Result, kw_only=True):
    package: str
    is_installed: bool
    found_in_registry: bool
    info: PackageDetails
    installed: PackageInProject | UnsetType = UNSET
    registry: PackageInRegistry | UnsetType = UNSET


def _matching(rows: list[dict[str, Any]], package: str) -> dict[str, Any] | None:
    wanted = package.casefold()
    keys = ("name", "packageId", "displayName")
    return next((row for key in keys for row in rows if row[key].casefold() == wanted), None)


@tool.action("get_info", Effect.READ, example="packages info com.unity.ugui", short_names=("info",))
def get_info(ctx: Context, args: PackageInfoArgs) -> Steps[PackageInfoResult]:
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
    info = (found or {}) | (installed or {})
    if found:
        info |= {key: found[key] for key in _REGISTRY_KNOWS_BETTER}
    return PackageInfoResult(
        package=package,
        is_installed=bool(installed),
        found_in_registry=bool(found),
        info=cast(PackageDetails, info),
        installed=_summary(PackageInProject, installed) if installed else UNSET,
        registry=_summary(PackageInRegistry, found) if found else UNSET,
    )


class AddPackageArgs(Args):
    package: Annotated[str, arg("`name@version`, a name, a Git URL or a `file:` path.", positional=True, min_length=1)]


class AddPackageResult(Result, kw_only=True):
    package: str
    result: PackageInProject


@tool.action("add_package", Effect.TEXT, example="packages add com.unity.timeline@1.7.6", short_names=("add",))
def add_package(ctx: Context, args: AddPackageArgs) -> Steps[AddPackageResult]:
    """Add a package, or change its version. Unity will run its code."""
    name, version = split_identifier(args.package.strip())
    package = "@".join(filter(None, (name, as_git_url(version))))
    ctx.intend(Change(op="add_package", target=package), unchecked="whether the package exists")
    try:
        request = ctx.editor.packages.add(package)
    except ToolError as error:
        if version or error.code != "editor_required":
            raise
        from unitycli.downloads import look_up

        version = yield from _in_background(
            ctx, _wait_for_registry(ctx), lambda cancelled: look_up.version_to_add(str(ctx.root), name, cancelled)
        )
        request = ctx.editor.packages.add(f"{name}@{version}")
    rows = yield from _rows(ctx, request)
    return AddPackageResult(package=package, result=_summary(PackageInProject, rows[0]))


class RemovePackageArgs(Args):
    package: Annotated[str, arg("The package's name.", positional=True, min_length=1)]


class RemovedPackage(Record, kw_only=True):
    package: str
    value: Annotated[str, "always empty"] = ""


class RemovePackageResult(Result, kw_only=True):
    package: str
    result: RemovedPackage


@tool.action(
    "remove_package",
    Effect.TEXT,
    destructive=True,
    example="packages remove com.unity.textmeshpro",
    short_names=("remove",),
    judged_ahead=True,
)
def remove_package(ctx: Context, args: RemovePackageArgs) -> Steps[RemovePackageResult]:
    """Remove a package from the project's manifest."""
    package = args.package.strip()
    ctx.intend(Change(op="remove_package", target=package), unchecked="whether the package can be removed")
    yield from _rows(ctx, ctx.editor.packages.remove(package))
    return RemovePackageResult(package=package, result=RemovedPackage(package=package))


class RestorePackagesArgs(Args):
    offline: Annotated[bool, arg("Contact no server, and list what would be downloaded.")] = False
    force: Annotated[bool, arg("Download again what was restored before.")] = False
    timeout: Timeout = 1800


class RestoreRow(Record, kw_only=True):
    name: str
    version: Annotated[str, "for Git, the locked commit"]
    status: Annotated[str, "`restored`, `present`, `needs_editor` or, if offline, `needs_download`"]
    origin: Annotated[str, "its registry, repository or file"]


class RestorePackagesResult(Result, kw_only=True):
    complete: Annotated[bool, "whether every package is on disk now"]
    cache: str
    packages: list[RestoreRow]


@tool.action("restore", Effect.READ, job=True, example="packages restore --offline")
def restore(ctx: Context, args: RestorePackagesArgs) -> Steps[RestorePackagesResult]:
    """Download the project's packages to a cache outside it, so that their types and assets are known."""
    from unitycli.downloads.restore import Restore

    work = Restore(str(ctx.root), offline=args.offline, force=args.force)
    wait = Wait(ctx, "the downloads", args.timeout, work.progress)
    wait.hint = "Run it again: the packages that are done are kept."
    statuses = yield from _in_background(ctx, wait, work.run)
    rows = [
        RestoreRow(name=origin.name, version=origin.shown_version, status=status, origin=origin.shown_address)
        for origin, status in statuses
    ]
    if work.failures:
        causes = "".join(f"\n{name}: {cause}" for name, cause in sorted(work.failures.items()))
        message = f"{len(work.failures)} of {len(rows)} packages could not be restored. The others are kept.{causes}"
        raise ToolError("tool_execution_failed", message, {"action": "restore", "failed": work.failures})
    ctx.warnings.extend(work.warnings)
    if built_in := [row.name for row in rows if row.status == "needs_editor"]:
        ctx.warnings.append(
            f"No registry has {some_of(built_in)}, which only Unity itself brings. "
            "Install the project's version of Unity, or set UNITY_EDITOR to it."
        )
    complete = all(row.status in ("restored", "present") for row in rows)
    return RestorePackagesResult(complete=complete, cache=work.cache.removeprefix("\\\\?\\"), packages=rows)
