"""The guard under every writing tool: it refuses a transaction that would break the project, or repairs it."""

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from unitycli.analysis.guard.draft import Draft
from unitycli.analysis.guard.risks import Risk, risks_of
from unitycli.engine.asset_types import extension_of
from unitycli.errors import ToolError
from unitycli.port import Editor
from unitycli.toolkit import Change, Context

if TYPE_CHECKING:
    from unitycli.analysis.guard.verdict import Verdict

WOULD_BREAK = "would_break"
_IN_MESSAGE, _IN_DETAILS = 5, 50
_OF_ANY_CLASS = ("cs", "dll", "asset", "prefab")
# These changes of GameObjects break nothing, unless they set one of these properties.
_HARMLESS_OPS = ("set", "create", "duplicate")
# What a migration causes on purpose if it comes before the rename in code.
_UNTIL_THE_SOURCE_FOLLOWS = ("stale_field", "dead_curve", "missing_class", "missing_method", "missing_event_method")
_PARTS_OF_A_PATH = ("name", "m_Name", "parent")


def only_adds_or_sets(changes: list[Change]) -> bool:
    """Says whether these changes of GameObjects are too plain to be worth a rehearsal."""
    return all(each.op in _HARMLESS_OPS and each.property not in _PARTS_OF_A_PATH for each in changes)


def guard(ctx: Context, editor: Editor) -> None:
    """Raises `would_break` unless the transaction is harmless or `ctx.allow_errors`. It may write repairs."""
    draft = _without_merges(editor.draft(), ctx.changes)
    risks = risks_of(draft)
    ops = {each.op for each in ctx.changes}
    if any(map(_may_change_a_class, ctx.changes)):
        risks = dict.fromkeys((each.path for each in draft.rewrites), Risk.USERS)
    if not risks:
        return
    from unitycli.analysis.guard.verdict import Verdict

    def report(progress: dict[str, Any]) -> None:
        draft.keep_alive()
        ctx.report(progress)

    verdict = Verdict(draft, risks, report, is_replay=not ops.isdisjoint(("undo", "redo")))
    if ops == {"migrate_ahead"}:
        verdict.broken = [each for each in verdict.broken if each.rule not in _UNTIL_THE_SOURCE_FOLLOWS]
    if verdict.broken:
        _refuse_or_warn(ctx, verdict, draft)
    for clip, paths in verdict.renames.items():
        _rename_curves(ctx, editor, clip, paths)


def _may_change_a_class(change: Change) -> bool:
    """Says whether references or stored names now lead to other classes or members, which no tool has checked."""
    if change.op != "replace_references":
        return change.op in ("migrate", "replace_component")
    return extension_of(change.from_) != extension_of(change.to) or extension_of(change.to) in _OF_ANY_CLASS


def _without_merges(draft: Draft, changes: list[Change]) -> Draft:
    """Leaves out files whose conflicts are resolved. With its markers, such a file has no state to compare with."""
    if changes and all(each.op in ("undo", "redo") and each.target == "conflicts resolve" for each in changes):
        return replace(draft, rewrites=[])
    resolved = {each.file for each in changes if each.op == "resolve"}
    return replace(draft, rewrites=[each for each in draft.rewrites if each.path not in resolved])


def _refuse_or_warn(ctx: Context, verdict: "Verdict", draft: Draft) -> None:
    from unitycli.analysis.checks.findings import present
    from unitycli.analysis.guard.remedies import REMEDIES, without_advice
    from unitycli.analysis.migrate.suggestions import command_for_draft

    count, rows = len(verdict.broken), present(verdict.after, verdict.broken[:_IN_DETAILS])
    for row in rows:
        row["message"] = without_advice(row["message"])
    lines = list(dict.fromkeys(map(_line, rows)))[:_IN_MESSAGE]
    if count > _IN_MESSAGE:
        lines.append(f"That is {count} in all, in {len({each.file for each in verdict.broken})} file(s).")
    if ctx.allow_errors:
        ctx.warnings.append(" ".join(["As allowed, the call breaks this:", *lines]))
        return
    remedies = list(dict.fromkeys(REMEDIES[each.rule] for each in verdict.broken if each.rule in REMEDIES))
    if command := command_for_draft(draft, verdict.broken):
        remedies.insert(0, f"For a rename, put `{command}` after this call in one atomic `batch`.")
    listed = "".join(f"\n  {line}" for line in lines)
    advice = " ".join([*remedies, "To go ahead anyway, give `allow_errors` (--allow-errors)."])
    message = f"Nothing was changed, because the call would break this:{listed}\n{advice}"
    raise ToolError(WOULD_BREAK, message, {"count": count, "findings": rows, "remedies": remedies})


def _line(row: dict[str, Any]) -> str:
    place = " ".join(str(row[key]) for key in ("object", "component", "property") if row.get(key))
    return f"{row['file']}{f' ({place})' if place else ''}: {row['message']}"


def _rename_curves(ctx: Context, editor: Editor, clip: str, paths: dict[str, str]) -> None:
    from unitycli.formats.animation import with_renamed_paths

    assets = editor.as_files(clip).assets
    assets.write_bytes(clip, with_renamed_paths(assets.read_bytes(clip), paths))
    ctx.changes += [Change(op="rename_curves", target=clip, from_=old, to=new) for old, new in sorted(paths.items())]
    old = min(paths)
    ctx.warnings.append(f"The curves of '{clip}' follow the object: '{old}' becomes '{paths[old]}'.")
