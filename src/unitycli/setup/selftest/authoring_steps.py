"""The steps that change scenes, assets and scripts in Edit Mode."""

import difflib
import re
import struct
from functools import partial
from typing import Any

from unitycli.setup.selftest.trial import FOLDER, OWN_TOOL, Failed, Trial, expect, refusal

_LABEL = "Größe: \"1\" # 日本語, 'and' a line that is long enough for Unity to fold it when it saves the scene"
_ALL_CHANGES = 100_000
_DECIMAL = re.compile(r"\d+\.\d+(?:e-?\d+)?")
_BROKEN = "class SelfTestFresh\n{\n    int x = Missing;\n}\n"
_GOOD = 'class SelfTestFresh { [UnityEditor.MenuItem("Tools/SelfTest")] static void Run() { } }\n'


def _build_level(trial: Trial, name: str) -> list[str]:
    """Makes a material, a prefab, a variant and a scene that uses them, and gives their paths."""
    material, prefab, variant, scene = (
        f"{FOLDER}/{name}{ending}" for ending in (".mat", ".prefab", "Variant.prefab", ".unity")
    )
    trial.asset.create(material, asset_type="Material", properties={"color": [1, 0.5, 0, 1]})
    trial.new_scene(name)
    trial.gameobject.create("Crate", primitive_type="Cube")
    trial.component.add("Crate", "Rigidbody", properties={"mass": 2})
    trial.component.set_property("Crate", "MeshRenderer", properties={"sharedMaterial": material})
    trial.call("prefab", action="create_from_gameobject", target="Crate", prefab_path=prefab)
    trial.call("prefab", action="create_variant", prefab_path=variant, base=prefab)
    trial.gameobject.create("Hero", position=[1, 2, 3], components_to_add=["SelfTestProbe"])
    trial.gameobject.create("Heavy", prefab_path=variant, parent="Hero")
    trial.component.set_property("Hero/Heavy", "Rigidbody", properties={"mass": 7})
    trial.component.set_property("Hero", "SelfTestProbe", properties={"friend": "Hero/Heavy", "label": _LABEL})
    trial.scene.save()
    return [material, prefab, variant, scene]


def _check_level(trial: Trial) -> None:
    expect("The position", trial.value("Hero", "Transform", "position"), {"x": 1, "y": 2, "z": 3})
    expect("The overridden mass", trial.value("Hero/Heavy", "Rigidbody", "mass"), 7)
    expect("The reference", (trial.value("Hero", "SelfTestProbe", "friend") or {}).get("path"), "Hero/Heavy")
    expect("The text", trial.value("Hero", "SelfTestProbe", "label"), _LABEL)


def write_files(trial: Trial) -> None:
    paths = _build_level(trial, "OnFiles")
    _check_level(trial)
    trial.written = {path: (trial.root / path).read_text("utf-8") for path in paths}


def resave(trial: Trial) -> str:
    """Unity reads what was written without it and saves it again. The layout may differ, and no value."""
    trial.scene.load(f"{FOLDER}/OnFiles.unity", dirty="discard")
    _check_level(trial)
    identical, altered = 0, []
    for path, ours in trial.written.items():
        trial.call(OWN_TOOL, resave=path)
        unitys = (trial.root / path).read_text("utf-8")
        if unitys == ours:
            identical += 1
            continue
        lines = difflib.unified_diff(ours.splitlines(), unitys.splitlines(), path, "Unity's", n=1, lineterm="")
        trial.evidence.append("\n".join(lines))
        compared = trial.call("project.diff", path=path, old_text=ours, new_text=unitys, page_size=_ALL_CHANGES)
        altered += [change for change in compared["changes"] if not _is_of_layout(change)]
    if altered:
        trial.evidence.insert(0, "\n".join(map(str, altered)))
        raise Failed(f"Unity saved something else than was written. Changes: {len(altered)}, first {altered[0]}")
    _check_level(trial)
    return f"{identical} of {len(trial.written)} files are identical, and no value has changed"


def _is_of_layout(change: dict[str, Any]) -> bool:
    """Whether a change is only a field that one side does not write, or the same float with other digits."""
    if change["change"] != "changed" or "property" not in change:
        return False
    if "from" not in change or "to" not in change:
        return True
    return _with_float32(change["from"]) == _with_float32(change["to"])


def _with_float32(text: str) -> str:
    return _DECIMAL.sub(lambda number: struct.pack("f", float(number[0])).hex(), text)


def author(trial: Trial) -> None:
    scene = _build_level(trial, "Live")[-1]
    trial.new_scene("Between")
    trial.scene.load(scene)
    _check_level(trial)


def undo(trial: Trial) -> None:
    trial.new_scene("Undo")
    trial.gameobject.create("Ball", components_to_add=["Rigidbody"])
    trial.component.set_property("Ball", "Rigidbody", properties={"mass": 5})
    trial.history.undo()
    expect("The mass after undo", trial.value("Ball", "Rigidbody", "mass"), 1)
    trial.history.redo()
    expect("The mass after redo", trial.value("Ball", "Rigidbody", "mass"), 5)
    material = f"{FOLDER}/Undo.mat"
    trial.asset.create(material, asset_type="Material")
    trial.history.undo()
    expect("Whether the undone asset exists", (trial.root / material).exists(), False)


def roll_back(trial: Trial) -> None:
    trial.new_scene("Rollback")
    before, material = trial.names(), f"{FOLDER}/Rollback.mat"

    def fail_at_the_end() -> None:
        with trial.transaction() as together:
            together.gameobject.create("Gone")
            together.asset.create(material, asset_type="Material")
            together.gameobject.delete("No such object")

    refusal("not_found", fail_at_the_end)
    expect("The scene after the rollback", trial.names(), before)
    expect("Whether the batch's asset exists", (trial.root / material).exists(), False)


def compile_good(trial: Trial) -> None:
    """The script is written from outside, as an agent's editor does."""
    with trial.own_folder("Fresh") as folder:
        (folder / "Editor").mkdir(parents=True)
        (folder / "Editor" / "SelfTestFresh.cs").write_text(_GOOD, "utf-8")
        expect("Whether the scripts were loaded anew", trial.editor.compile()["reloaded"], True)
        trial.editor.menu_item("Tools/SelfTest")


def compile_broken(trial: Trial) -> None:
    with trial.own_folder("Fresh") as folder:
        script = folder / "Editor" / "SelfTestFresh.cs"
        script.write_text(_BROKEN, "utf-8")
        for attempt in ("first", "second"):
            errors = refusal("work_failed", trial.editor.compile)["errors"]
            found = [(error.get("code"), error.get("line")) for error in errors]
            expect(f"The {attempt} compile's errors", found, [("CS0103", 3)])
        refusal("not_allowed", partial(trial.editor.play, wait=True))
        script.write_text(_GOOD, "utf-8")
        trial.editor.compile()


def console(trial: Trial) -> None:
    text = "SelfTest: logged on purpose"
    cursor = trial.call("console", action="get")["nextCursor"]
    trial.call(OWN_TOOL, log=text)
    new = trial.call("console", action="get", cursor=cursor, containing=text)
    expect("The new entries", sorted(entry["type"] for entry in new["entries"]), ["error", "log", "log", "warning"])
    again = trial.call("console", action="get", cursor=new["nextCursor"], containing=text)
    expect("What is new after that", again["entries"], [])
    trial.console.clear()
    expect("The errors after clearing", trial.console.get(types="error")["entries"], [])


def run_code(trial: Trial) -> None:
    result = trial.call("code.execute", code="return typeof(SelfTestProbe).Name + 6 * 7;")
    expect("The code's result", result["output"], "SelfTestProbe42")


def run_tests(trial: Trial) -> None:
    with trial.own_folder("Tests"):
        trial.copy_fixture("Tests")
        run = partial(trial.tests.run, "EditMode", assembly_names="SelfTestCases", dirty="save")
        found = {each["name"].rpartition(".")[2]: each["status"] for each in refusal("work_failed", run)["results"]}
        expect("The outcome", found, {"TakesLong": "Passed", "IsReportedAsFailed": "Failed"})
