"""Draws a controller as a Mermaid flowchart, with a box around each layer and sub-machine."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

from unitycli.project import ControllerGraph


def _label(*lines: str) -> str:
    """Quotes text, with a code for each character that Mermaid or HTML could take for its own."""
    escaped = (re.sub(r"[^\w .,:/!=+-]", lambda found: f"#{ord(found[0])};", line) for line in lines if line)
    return '"' + "<br>".join(escaped) + '"'


def flowchart(graph: ControllerGraph, layer: str | None) -> str:
    parts = [part for part in graph.parts if part.kind != "parameter" and layer in (None, part.layer.name)]
    ids = {part: f"n{at}" for at, part in enumerate(parts)}
    nodes: dict[str, dict[str, str]] = defaultdict(dict)  # by the id of the box that they are in
    edges = []

    def node(box: str, name: str) -> str:
        own = box + name.replace(" ", "")
        nodes[box][own] = f"{own}([{_label(name)}])"
        return own

    for part in parts:
        values = graph.properties(part)
        if (
            part.kind in ("layer", "machine")
            and (default := graph.at(graph.machine(part).get("m_DefaultState"))) in ids
        ):
            edges.append(f"{node(ids[part], 'Entry')} --> {ids[default]}")
        if part.parent is None:
            continue
        box = ids[part.parent]
        if part.kind == "state":
            motion = (
                "blend tree"
                if graph.get("tree", part.name, part.layer)
                else PurePosixPath(values.get("motion") or "").name
            )
            nodes[box][ids[part]] = f"{ids[part]}[{_label(part.name, motion)}]"
        elif part.kind == "machine":
            nodes[box][ids[part]] = ""
        elif part.kind == "transition":
            start = graph.start_node(part)
            machine = part.parent if start else part.parent.parent or part.parent
            destination = graph.destination(part.fields)
            end = ids.get(destination) if destination else None
            label = _label(values.get("when", ""), f"exit time {values['exitTime']}" if "exitTime" in values else "")
            arrow = "-->" if label == '""' else f"-->|{label}|"
            edges.append(f"{node(box, start) if start else box} {arrow} {end or node(ids[machine], 'Exit')}")
    names = {id: part.name for part, id in ids.items()}

    def drawn(box: str) -> list[str]:
        inside = [line for id, text in nodes[box].items() for line in ([text] if text else drawn(id))]
        return [f"subgraph {box}[{_label(names[box])}]", *(f"  {line}" for line in inside), "end"]

    boxes = [line for part in parts if part.kind == "layer" for line in drawn(ids[part])]
    return "\n".join(["flowchart LR", *(f"  {line}" for line in (*boxes, *edges))]) + "\n"
