"""How `unitycli diff` shows its changes: a line for each, under the name of its file."""

from typing import Any

_SIGNS = {"added": "+", "component_added": "+", "removed": "-", "component_removed": "-"}


def render(changes: list[dict[str, Any]]) -> str:
    lines, file = [], None
    for change in changes:
        if change["file"] != file:
            file = change["file"]
            lines.append(file)
        lines.append("  " + line(change).replace("\n", "\\n"))
    return "".join(f"{each}\n" for each in lines)


def line(change: dict[str, Any]) -> str:
    kind = change["change"]
    verb = kind.replace("_", " ")
    if "object" not in change and "component" not in change:
        return f"{verb}: {change['reason']}" if "reason" in change else str(verb)
    subject = ":".join(change[key] for key in ("object", "component") if key in change)
    if "part" in change:
        subject += f" (part {change['part']})"
    was, now = change.get("from", "(none)"), change.get("to", "(none)")
    if kind in _SIGNS:
        text = f"{_SIGNS[kind]} {subject}"
    elif "property" in change:
        text = f"~ {subject} {change['property']}: {was} -> {now}"
    elif kind in ("moved", "renamed"):
        text = f"> {subject} {verb} from {was}"
    else:
        text = f"> {subject} {verb} from {was} to {now}"
    notes = _notes(change)
    return f"{text}  [{', '.join(notes)}]" if notes else text


def _notes(change: dict[str, Any]) -> list[str]:
    notes = []
    if change.get("override"):
        notes.append("reverted" if change["change"] == "reverted" else "override")
    if change["change"] in _SIGNS:
        if "prefab" in change:
            notes.append(f"instance of {change['prefab']}")
        else:
            notes += change.get("components", [])
        notes += [change[side] for side in ("from", "to") if side in change]
        if "descendants" in change:
            notes.append(f"{change['descendants']} below")
    return notes
