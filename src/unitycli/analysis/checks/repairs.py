"""Works out which findings have a certain repair, and makes those repairs."""

from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct

from unitycli.analysis.checks.findings import Finding
from unitycli.analysis.git_history import Repository
from unitycli.analysis.index import ProjectIndex
from unitycli.analysis.instance_fields import MODIFICATIONS
from unitycli.analysis.own_files import is_writable
from unitycli.analysis.references.links import guid_users
from unitycli.engine.asset_types import extension_of
from unitycli.formats.meta_files import guid_in_meta
from unitycli.formats.unityyaml import override_targets
from unitycli.project import Project

_OF_LOST_GUIDS = ("broken_reference", "missing_script", "missing_prefab")


class Repair(Struct, frozen=True):
    """What to do about one finding. If `op` is "leave", `reason` says why."""

    op: Literal["create_meta", "restore_meta", "delete_meta", "remove_overrides", "leave"]
    finding: Finding
    reason: str = ""
    meta: bytes = b""
    overrides: tuple[int, ...] = ()  # their indices


def plan(index: ProjectIndex, chosen: list[Finding], everywhere: list[Finding]) -> Iterator[Repair]:
    """Yields a repair for each chosen finding of the rules that have any. All other findings can raise doubts."""
    project = index.project
    metas = _MetaRepairs(index, everywhere)
    planners: dict[str, Callable[[Finding], Repair]] = {
        "missing_meta": metas.for_missing,
        "orphaned_meta": metas.for_orphan,
        "stale_override": lambda finding: _for_overrides(project, finding),
    }
    for each in chosen:
        if each.rule in planners and is_writable(project, each.file):
            yield planners[each.rule](each)


def apply(project: Project, repair: Repair) -> None:
    path, workspace = repair.finding.file, project.workspace
    if repair.op == "create_meta":
        project.new_files.add_meta(path)
    elif repair.op == "restore_meta":
        workspace.write(f"{path}.meta", repair.meta)
        project.database.register(path)
    elif repair.op == "delete_meta":
        workspace.write(path, None)
    elif repair.op == "remove_overrides":
        workspace.edit(path).file[repair.finding.document or 0].remove_all(MODIFICATIONS, repair.overrides)


def _for_overrides(project: Project, finding: Finding) -> Repair:
    instance = project.hierarchy(finding.file).instances[finding.document or 0]
    source = instance.source
    if source and instance.kind != "model" and not (source.may_hide_objects or source.is_before_2018_3):
        targets = enumerate(override_targets(instance.document))
        if gone := tuple(at for at, each in targets if each.guid == instance.guid and not source.get(each.file_id)):
            return Repair("remove_overrides", finding, overrides=gone)
    return Repair("leave", finding, "Only Unity can tell that the target of these overrides is gone.")


def _likenesses(path: str) -> tuple[str, str]:
    """Returns what a file keeps when it is moved, and what it keeps when it is renamed."""
    folder, _, name = path.rpartition("/")
    return name.lower(), f"{folder}/*.{extension_of(name)}"


class _MetaRepairs:
    """A `.meta` file holds a GUID that cannot be made again, so none is replaced or deleted while it may be needed."""

    def __init__(self, index: ProjectIndex, findings: list[Finding]) -> None:
        self._index, self._project = index, index.project
        bare = [each.file for each in findings if each.rule == "missing_meta"]
        gone = [each.file.removesuffix(".meta") for each in findings if each.rule == "orphaned_meta"]
        self._bare, self._gone = ({key: path for path in paths for key in _likenesses(path)} for paths in (bare, gone))
        lost = (each for each in findings if each.rule in _OF_LOST_GUIDS and each.severity == "error" and each.about)
        self._has_lost_guids = any(not self._project.database.path_of(each.about) for each in lost)
        self._committed: dict[str, bytes | None] = {}
        self._ignored: set[str] = set()
        self._repository, self._tree = Repository(self._project.root), ""
        if (bare or gone) and self._repository.exists():
            place = self._project.workspace.layout.place
            self._tree = self._repository.revision("HEAD", "paths")
            metas = self._repository.contents(self._tree, [f"{place(path)}.meta" for path in bare])
            self._committed = dict(zip(bare, metas, strict=True))
            names = {place(path) + end: path for path in gone for end in ("", "/")}
            self._ignored = {names[name] for name in self._repository.ignored(list(names)) if name in names}

    def for_missing(self, finding: Finding) -> Repair:
        path, project = finding.file, self._project
        meta = self._committed.get(path)
        if meta and guid_in_meta(meta) and not project.database.path_of(guid_in_meta(meta), sure=True):
            return Repair("restore_meta", finding, meta=meta)
        if twin := next(filter(None, map(self._gone.get, _likenesses(path))), None):
            return Repair("leave", finding, f"It may have been '{twin}'. If so, move that .meta file here.")
        if self._has_lost_guids and not project.workspace.is_folder(path) and not self._is_new(path):
            reason = "Broken references may be to it. Get its .meta file from its author, or run `asset import`."
            return Repair("leave", finding, reason)
        return Repair("create_meta", finding)

    def _is_new(self, path: str) -> bool:
        place = self._project.workspace.layout.place(path)
        return bool(self._tree) and self._repository.contents(self._tree, [place]) == [None]

    def for_orphan(self, finding: Finding) -> Repair:
        path = finding.file.removesuffix(".meta")
        if twin := next(filter(None, map(self._bare.get, _likenesses(path))), None):
            return Repair("leave", finding, f"It may belong to '{twin}'. If so, move it there.")
        if path in self._ignored:
            return Repair("leave", finding, "Git ignores its asset, which other machines may have.")
        guid = guid_in_meta(self._project.workspace.read(finding.file) or b"")
        if users := [each for each in guid_users(self._index, {guid}) if each != finding.file]:
            return Repair("leave", finding, f"'{users[0]}' still uses its asset. Restore the asset.")
        return Repair("delete_meta", finding)
