"""Makes real clips and controllers again from what `show` says of them, and compares the bytes apart from ids.

In `tests`, `python -m support.remaking PROJECT...` prints each kind of difference with its count.
It writes to the projects.
"""

import math
import re
import sys
from collections import Counter
from pathlib import Path

from support.calls import Caller
from unitycli.errors import ToolError
from unitycli.formats.unityyaml import Reference, UnityFile, parse_float, walk

TOOLS = {".anim": "clip", ".controller": "animator", ".overrideController": "animator"}
# Fields that only some versions of Unity write. A file keeps the layout of the version that saved it last.
LAYOUT = {
    "serializedVersion", "flags", "isIntCurve", "isSerializeReferenceCurve", "m_EvaluateTransitionsOnStart",
    "m_PrefabParentObject", "m_PrefabInternal", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset",
    "m_GenerateMotionCurves", "m_TimeParameter", "m_TimeParameterActive", "weightedMode", "inWeight", "outWeight",
}  # fmt: skip
CURVE_LISTS = ("m_FloatCurves", "m_EditorCurves", "m_PositionCurves", "m_EulerCurves", "m_ScaleCurves")


def remake(unity, path, copy):
    tool = TOOLS[Path(path).suffix]
    if tool == "clip":
        shown = unity.call(tool, action="show", path=path, page_size=1000)
        args = {name: shown[name] for name in ("settings", "curves", "events")}
        while shown["hasMore"]:
            shown = unity.call(tool, action="show", path=path, page_size=1000, cursor=shown["nextCursor"])
            args["curves"] += shown["curves"]
    else:
        args = {"parts": unity.call(tool, action="show", path=path, view="full")["parts"]}
    # What the original lacks, such as a sprite that is not in the corpus, the copy lacks too.
    unity.call(tool, action="create", path=copy, allow_errors=True, **args)


def objects(file):
    """The documents that the main one leads to, in the order in which it does."""
    found = [next(each for each in file if each.file_id == each.class_id * 100_000)]
    for document in found:
        for _, value in walk(document.data):
            other = file.get(value.file_id) if isinstance(value, Reference) and not value.guid else None
            if other and other not in found:
                found.append(other)
    return found


def without_ids(documents):
    numbers = {str(each.file_id).encode(): b"%d" % at for at, each in enumerate(documents, 1)}
    text = b"".join(each.raw for each in documents).replace(b"\r\n", b"\n")
    return re.sub(rb"(&|fileID: )(-?\d+)(?=[\n}])", lambda found: found[1] + numbers.get(found[2], found[2]), text)


def differences(original, copy):
    """Names each kind of difference. One that starts with `MEANING` is none of those that are known to be harmless."""
    files = [UnityFile.parse(each.read_bytes()) for each in (original, copy)]
    old, new = map(objects, files)
    kinds = {"objects that nothing leads to"} if len(old) < len(files[0]) else set()
    if without_ids(old) == without_ids(new):
        return kinds
    if [each.class_id for each in old] != [each.class_id for each in new]:
        return {"MEANING: other objects"}
    ids = {Reference(was.file_id): Reference(now.file_id) for was, now in zip(old, new, strict=True)}
    found = {
        kind for was, now in zip(old, new, strict=True) for kind in _compare(was.data, now.data, (), ids, was.data)
    }
    return kinds | (found or {"line breaks and quotes"})


def _curve_name(curve):
    return curve["path"], curve.get("attribute", ""), curve.get("classID"), curve.get("script")


def _compare(was, now, path, ids, top, holder=None):
    name = next((step for step in reversed(path) if isinstance(step, str)), "")
    if (isinstance(was, Reference) and ids.get(was, was) == now) or was == now:
        return
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            if key in LAYOUT and (key not in was or key not in now):
                yield "layout of another version"
            else:
                yield from _compare(was.get(key), now.get(key), (*path, key), ids, top, was)
    elif name == "m_EditorCurves" and len(path) == 1 and len(was) < len(now):
        yield "curves that the Animation window's list lacked"
        listed = [_curve_name(each) for each in was]
        yield from _compare(was, [each for each in now if _curve_name(each) in listed], path, ids, top, holder)
    elif kind := _harmless(name, path, was, now, top, holder):
        yield kind
    elif isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        if name in CURVE_LISTS and list(map(_curve_name, was)) != list(map(_curve_name, now)):
            yield "order of curves"
            was, now = (sorted(each, key=_curve_name) for each in (was, now))
        for at, pair in enumerate(zip(was, now, strict=True)):
            yield from _compare(*pair, (*path, at), ids, top, holder)
    else:
        yield "MEANING: " + ".".join(step for step in path if isinstance(step, str))


def _harmless(name, path, was, now, top, holder):
    numbers = parse_float(was), parse_float(now)
    if name == "serializedVersion":
        return "layout of another version"
    if None not in numbers and math.isclose(*numbers, rel_tol=2e-5, abs_tol=1e-6):
        return "last digits of a number"
    if name == "genericBindings" and len(path) == 2:
        if not was:
            return "table of bindings that the original leaves empty"
        sides = [
            [
                [each.get(key) for key in ("path", "attribute", "script", "typeID", "customType", "isPPtrCurve")]
                for each in side
            ]
            for side in (was, now)
        ]
        if sides[0] != sides[1] and sorted(sides[0]) == sorted(sides[1]):
            return "order of bindings"
    if "inWeight" in path or "outWeight" in path:
        return "weight of an unweighted tangent" if holder.get("weightedMode", "0") == "0" else ""
    if name == "flags" and (was, now) == ("16", "0"):
        return "flag for a curve of unknown type"
    if name == "m_EulerEditorCurves":
        return "angles that only the Animation window shows"
    if name == "m_Name" and len(path) == 1 and ("m_ChildStates" in top or top.get("m_ObjectHideFlags") == "0"):
        return "name of the asset or of a layer's machine"
    if path == ("m_ObjectHideFlags",) or (name == "m_Controller" and len(path) > 1) or path == ("m_Position", path[-1]):
        return "Editor bookkeeping"
    if name.endswith("Parameter") and holder.get(f"{name}Active") == "0":
        return "value that has no effect"
    if name == "m_EventTreshold" and holder["m_ConditionMode"] in ("1", "2"):
        return "value that has no effect"
    if name in ("m_MinThreshold", "m_MaxThreshold") and holder["m_UseAutomaticThresholds"] == "0":
        return "value that has no effect"
    if name == "m_Clips" and [each for each in was if each["m_OverrideClip"].file_id] == now:
        return "value that has no effect"
    if name == "m_StateMachineTransitions" and len(path) == 1 and not now and not any(each["second"] for each in was):
        return "value that has no effect"
    return ""


def survey(unity, root, largest=math.inf):
    """Gives the kinds of difference for each clip and controller of a project; for one that is refused, the error."""
    found = {}
    paths = sorted(
        each for suffix in TOOLS for each in root.glob(f"[AP]*/**/*{suffix}") if each.stat().st_size <= largest
    )
    for at, original in enumerate(each for each in paths if each.read_bytes().startswith(b"%YAML")):
        path, copy = original.relative_to(root).as_posix(), f"Assets/Remade/{at}/{original.name}"
        try:
            remake(unity, path, copy)
            found[path] = differences(original, root / copy)
        except ToolError as error:
            found[path] = {f"refused: {error.message[:160]}"}
    return found


if __name__ == "__main__":
    totals, examples = Counter(), {}
    for root in map(Path, sys.argv[1:]):
        with Caller(root) as unity:
            for path, kinds in survey(unity, root).items():
                for kind in ("all", *(kinds or ["equal"])):
                    totals[Path(path).suffix, kind] += 1
                    examples[Path(path).suffix, kind] = root / path
    for key, count in sorted(totals.items()):
        print(count, *key, examples[key] if key[1].startswith(("MEANING", "refused")) else "")
