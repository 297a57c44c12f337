"""The results that have a form of their own. A view takes what it shows out of `data`; the rest is shown as usual."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from unitycli.cli.output.text import Style, aligned, block, diff, inline, table, tree
from unitycli.cli.views import generic

Data: TypeAlias = dict[str, Any]
View: TypeAlias = Callable[[Data, Style], list[str]]

_SEVERITY_COLOURS = {"error": "red", "warning": "yellow"}
_USUAL = {
    "rotation": [0, 0, 0],
    "scale": [1, 1, 1],
    "activeSelf": True,
    "tag": "Untagged",
    "layerName": "Default",
    "prefab": None,
}


def preview(data: Data, style: Style) -> list[str]:
    del data["dry_run"]
    changes = data.pop("changes", [])
    shown = [style("Dry run: nothing was changed.", "yellow"), *(generic.rows(changes, style) if changes else [])]
    return [*shown, "", *diff(data.pop("diff"), style)] if "diff" in data else shown


@lru_cache(1024)
def _kinds(*components: str) -> str:
    # A script that is not on disk is named by its GUID, which `component get` shows.
    full = (each.partition("(")[0] for each in components if each != "UnityEngine.Transform")
    counts = Counter(inline(each.rpartition(".")[2]) for each in full)
    return ", ".join(kind if count == 1 else f"{kind} x{count}" for kind, count in counts.items())


def _label(node: Data, name: str, style: Style, hidden_children: int) -> str:
    notes = [f"[{kinds}]"] if (kinds := _kinds(*node.get("components", ()))) else []
    if prefab := node.get("prefab"):
        notes.append(f"<{'missing ' if prefab['kind'] == 'missing' else ''}{inline(prefab['source'])}>")
    notes += [] if node.get("activeSelf", True) else ["(inactive)"]
    notes += [f"(+{hidden_children} below)"] if hidden_children else []
    return f"{style(inline(name), 'cyan' if prefab else None)}  {style(' '.join(notes), 'dim')}".rstrip()


def _scene_tree(data: Data, style: Style) -> list[str]:
    nodes = data["nodes"]
    if nodes and not {"depth", "path", "instanceId", "childCount"} <= nodes[0].keys():
        return []
    del data["nodes"]
    scene = data.pop("scene", None)
    title = f"{scene['path'] or 'Untitled'}{' *' if scene['isDirty'] else ''}" if scene else data.pop("prefab_path")
    paths = {node["instanceId"]: node["path"] for node in nodes}
    parents = {node.get("parentInstanceId") for node in nodes}
    rows = []
    for node in nodes:
        above = paths.get(node.get("parentInstanceId"))
        name = node["path"].removeprefix(f"{above}/") if above else node["path"]
        rows.append(
            (node["depth"], _label(node, name, style, 0 if node["instanceId"] in parents else node["childCount"]))
        )
    return [style(inline(title), "bold"), *tree(rows, style)]


def _prefab_tree(data: Data, style: Style) -> list[str]:
    rows, pending = [], [(0, "", data.pop("hierarchy"))]
    while pending:
        depth, above, node = pending.pop()
        children = node.get("children", [])
        rows.append((depth, _label(node, node["path"].removeprefix(above), style, node["childCount"] - len(children))))
        pending += [(depth + 1, f"{node['path']}/", child) for child in reversed(children)]
    if data["totalCount"] == data["returnedCount"]:
        _drop(data, "totalCount", "returnedCount")
    return [style(inline(data.pop("prefab_path")), "bold"), *tree(rows, style)]


def _components(data: Data, style: Style) -> list[str]:
    target = inline(data.pop("target"))
    _drop(data, "component_type", "count")
    shown = []
    for component in data.pop("components"):
        _drop(component, "instanceId", "gameObject", "propertyCount")
        properties = component.pop("properties", [])
        shown.append(style(f"{target}: {inline(component.pop('type'))}", "bold"))
        shown += generic.lines(component, style, "  ")
        table = generic.rows(properties, style) if properties else []
        shown += [f"  {line}" for line in table[0 if any("definedIn" in each for each in properties) else 1 :]]
    return shown


def _properties_set(data: Data, style: Style) -> list[str]:
    _drop(data, "updated_components", *(["component_count"] if data["component_count"] == 1 else []))
    title = f"{inline(data.pop('target'))}: {inline(data.pop('component_type'))}"
    return [style(title, "bold"), *(f"  {line}" for line in generic.rows(data.pop("updated_properties"), style)[1:])]


def _only(key: str, *kept: str) -> View:
    """The list by itself, without the arguments that the result echoes."""

    def view(data: Data, style: Style) -> list[str]:
        items = data.pop(key)
        _drop(data, *(name for name in data if name not in kept))
        return generic.rows(items, style) if items else ["Nothing found."]

    return view


def _message(file: Any, item: Data, severity: str, style: Style) -> str:
    """As compilers print it, which editors and CI turn into a link."""
    place = ":".join(inline(part) for part in (file, item.get("line"), item.get("column")) if part)
    known = ("file", "line", "column", "severity", "message", "source")
    facts = ", ".join(inline(value) for key, value in item.items() if key not in known)
    words = [
        place and f"{place}:",
        style(f"{inline(severity)}:", _SEVERITY_COLOURS.get(severity)),
        inline(item["message"]),
    ]
    return " ".join(filter(None, [*words, facts and style(f"[{facts}]", "dim")]))


def _check(data: Data, style: Style) -> list[str]:
    findings = data.pop("findings")
    is_folded = any("alike" in item for item in findings)
    shown = []
    for item in findings:
        alike = f" And {item.pop('alike')} more like it." if "alike" in item else ""
        shown.append(_message(item.get("file"), item, item["severity"], style) + alike)
    if is_folded:
        shown.append(f"By rule: {inline(data['rules'])}. To list each finding, add --every.")
    counts = ", ".join(f"{severity} {count}" for severity, count in data.pop("counts").items())
    verdict = style("Passed", "green") if data.pop("passed") else style("Failed", "red")
    _drop(data, "rules")
    return [*shown, f"{verdict}: {data.pop('checkedFiles')} files; {counts}."]


def _validate(data: Data, style: Style) -> list[str]:
    shown = [_message(data["path"], item, item["severity"], style) for item in data["diagnostics"]]
    shown = shown or [f"{inline(data['path'])}: no problems found."]
    _drop(data, *(key for key in data if key != "sha256" and not (key == "isCompiling" and data[key])))
    return shown


def _compile(data: Data, style: Style) -> list[str]:
    shown = [
        _message(item.get("file"), item, kind, style) for kind in ("error", "warning") for item in data.pop(f"{kind}s")
    ]
    verdict = style("Compiled", "green") if data.pop("success") else style("Failed", "red")
    return [*shown, f"{verdict}: {data.pop('errorCount')} errors, {data.pop('warningCount')} warnings."]


def _console(data: Data, style: Style) -> list[str]:
    shown = []
    for entry in data.pop("entries"):
        first, *more = block("\n".join(filter(None, (entry["message"], entry.get("stackTrace")))))
        shown.append(f"{style(inline(entry['type']) + ':', _SEVERITY_COLOURS.get(entry['type']))} {first}")
        shown += [f"    {line}" for line in more]
    _drop(data, "requestedCount")
    return shown


def _references(data: Data, style: Style) -> list[str]:
    shown = []
    for result in data.pop("results"):
        uses = result.pop("uses", [])
        file, more = result.pop("file"), result.pop("count") - len(uses)
        shown.append(f"{style(inline(file), 'bold')}  {inline(result) if result else ''}".rstrip())
        shown += [f"  {line}" for line in generic.rows(uses, style)[1:]] if uses else []
        shown += [f"  and {more} more"] if more > 0 else []
    _drop(data, "path", *(["exists"] if data.get("exists") else []))
    return shown or ["Nothing refers to it."]


def _stepped(data: Data, style: Style) -> list[str]:
    entries = [data.pop("entry"), *data.pop("further", ())]
    return [f"{'Undid' if each['undone'] else 'Redid'} {inline(each['label'])}: {_files(each)}" for each in entries]


def _forgotten(data: Data, style: Style) -> list[str]:
    return [
        f"Forgot {inline(each['label'])}, which stays done" for each in (data.pop("entry"), *data.pop("further", ()))
    ]


def _files(entry: Data) -> str:
    files = [file for file in entry["files"] if not (file.endswith(".meta") and file[:-5] in entry["files"])]
    more = entry["fileCount"] - len(entry["files"])
    return ", ".join([*map(inline, files), *([f"and {more} more"] if more else [])]) or "no file"


def _history(data: Data, style: Style) -> list[str]:
    rows = [
        {"call": each["label"], "undone": each["undone"] or "", "time": each["time"], "requestId": each["requestId"]}
        | {"files": _files(each)}
        for each in data.pop("entries")
    ]
    return table(rows, style) if rows else ["Nothing found."]


def _gameobject(data: Data, style: Style) -> list[str]:
    """One line, without what every new object has."""
    summary = data.pop("gameObject")
    title = f"{inline(summary['path'])} in {inline(summary.get('prefabPath') or summary['scenePath'] or 'Untitled')}"
    facts = {key: summary[key] for key in ("instanceId", "position")}
    facts |= {key: summary[key] for key, usual in _USUAL.items() if summary.get(key, usual) != usual}
    _drop(data, "create_mode", "ui", "primitive_type", "prefab_path", "parent", *_empty(data))
    return [f"{style(title, 'bold')}  {inline(facts)}"]


def _prefab_written(data: Data, style: Style) -> list[str]:
    prefab = data.pop("prefab")
    facts = {key: prefab[key] for key in ("asset_type", "node_count", "guid")}
    _drop(data, "prefab_path", "root_name", *_empty(data))
    root = prefab["root"]
    return [f"{style(inline(prefab['path']), 'bold')}  {inline(facts)}", _label(root, root["name"], style, 0)]


def _component_added(data: Data, style: Style) -> list[str]:
    title = f"{inline(data.pop('target'))}: added {', '.join(map(inline, data.pop('added_components')))}"
    _drop(data, "component_type")
    values = data.pop("updated_properties", None)
    return [style(title, "bold"), *(f"  {line}" for line in (generic.rows(values, style)[1:] if values else ()))]


def _script_created(data: Data, style: Style) -> list[str]:
    title = f"{'Overwrote' if data.pop('overwritten') else 'Created'} {inline(data.pop('path'))}"
    _drop(data, "fullPath", "exists", "imported", "script_type", "namespace")
    return [title]


def _query(data: Data, style: Style) -> list[str]:
    """Each field is a column, under its own name unless the row has that already."""
    rows = data.pop("results")
    for row in rows:
        row |= {f"{name} " if name in row else name: value for name, value in row.pop("values", {}).items()}
    return table(rows, style) if rows else ["Nothing found."]


def _info(data: Data, style: Style) -> list[str]:
    """`packages list` has the addresses."""
    for name, version in data["packages"].items():
        data["packages"][name] = "git" if ".git" in str(version) else version
    return []


def _empty(data: Data) -> list[str]:
    return [key for key, value in data.items() if value == []]


def _doctor(data: Data, style: Style) -> list[str]:
    rows = []
    for check in data.pop("checks"):
        rows.append([check["status"], check["name"], inline(check["message"])])
        rows += [["", "", f"Fix: {inline(check['fix'])}"]] if check["fix"] else []
    return [style(line, _SEVERITY_COLOURS.get(row[0])) for row, line in zip(rows, aligned(rows), strict=True)]


def _drop(data: Data, *keys: str) -> None:
    for key in keys:
        data.pop(key, None)


VIEWS: dict[tuple[str, str], View] = {
    ("asset", "references"): _references,
    ("asset", "search"): _only("assets"),
    ("component", "add"): _component_added,
    ("component", "get_info"): _components,
    ("component", "set_property"): _properties_set,
    ("console", "get"): _console,
    ("doctor", ""): _doctor,
    ("editor", "compile"): _compile,
    **{
        ("gameobject", action): _gameobject
        for action in ("create", "delete", "duplicate", "look_at", "modify", "move_relative")
    },
    ("gameobject.find", ""): _only("results"),
    ("history", "forget"): _forgotten,
    ("history", "list"): _history,
    ("history", "redo"): _stepped,
    ("history", "undo"): _stepped,
    ("packages", "list"): _only("packages"),
    ("prefab", "get_hierarchy"): _prefab_tree,
    **{
        ("prefab", action): _prefab_written
        for action in ("create", "create_from_gameobject", "create_variant", "modify_contents")
    },
    ("project.check", ""): _check,
    ("project.info", ""): _info,
    ("project.query", ""): _query,
    ("scene", "get_hierarchy"): _scene_tree,
    ("scene", "get_loaded_scenes"): _only("scenes"),
    ("script.create", ""): _script_created,
    ("script.validate", ""): _validate,
}
