"""The operations that unityflow has too, each as a whole process. Its `refs` is in the suite `references`."""

from contextlib import closing
from functools import partial
from typing import NamedTuple

from benchmarks.fronts import Api, Cli
from benchmarks.projects import EXPLORER, chosen, settle
from benchmarks.report import Skipped, heading, mb, ms, row
from benchmarks.timing import Sample, expecting, interleaved, process
from support.unity_text import game_object, put

OTHER, PART, NEW = "Assets/BenchOther.unity", "Assets/BenchPart.prefab", "Assets/BenchNew.prefab"
# The peer is stopped then, so that its time and our ratios are lower bounds.
PEER_SECONDS = 30
SPOT = '{"x": 1234.5, "y": 0, "z": 0}'


class Operation(NamedTuple):
    name: str
    ours: list[str]
    theirs: list[str]
    shows: tuple[str, str] = ("", "")  # in our output, and in theirs
    counts: bytes = b""  # a text whose count in `file` changes
    file: str = ""  # default: the scene


def operations(scene, target):
    within, edit, name = ["--scene", scene], ["set", scene, "--path"], target.rpartition("/")[2]
    return [
        Operation(
            "hierarchy", ["scene", "tree", scene, "--page-size", "1000000"], ["hierarchy", scene], shows=(name, name)
        ),
        Operation(
            "inspect",
            ["component", "get", target, *within],
            ["inspect", scene, target],
            shows=("Transform", "Transform"),
        ),
        Operation(
            "set a property",
            ["component", "set", target, "Transform", f"localPosition={SPOT}", *within],
            [*edit, f"{target}/Transform/m_LocalPosition", "--value", SPOT],
            counts=b": 1234.5",
        ),
        Operation(
            "add a component",
            ["component", "add", target, "Rigidbody", *within],
            [*edit, target, "--add-component", "Rigidbody"],
            counts=b"\nRigidbody:",
        ),
        Operation(
            "remove a component",
            ["component", "remove", target, "SphereCollider", *within],
            [*edit, target, "--remove-component", "SphereCollider"],
            counts=b"\nSphereCollider:",
        ),
        Operation(
            "add an object",
            ["gameobject", "create", "Added", "--parent", target, *within],
            [*edit, target, "--add-object", "Added"],
            counts=b"m_Name: Added",
        ),
        Operation(
            "remove an object",
            ["gameobject", "delete", "Spare", *within],
            [*edit, target, "--remove-object", "Spare"],
            counts=b"m_Name: Spare",
        ),
        Operation(
            "add a prefab instance",
            ["gameobject", "create", "BenchPart", "--prefab-path", PART, "--parent", target, *within],
            [*edit, target, "--add-object", f"@{PART}"],
            counts=b"\nPrefabInstance:",
        ),
        Operation("create a prefab", ["prefab", "create", NEW], ["create", NEW], counts=b"m_Name: BenchNew", file=NEW),
        Operation("diff", ["diff", scene, OTHER], ["diff", scene, OTHER], shows=("4321", "4321")),
        Operation("validate", ["check", scene], ["validate", scene], shows=("1 file", scene.rpartition("/")[2])),
    ]


def run(projects, report, options):
    if not options.unityflow:
        raise Skipped("unityflow is not on PATH; give --unityflow")
    for name in chosen(options.on, [EXPLORER]):
        with projects.fresh(name) as project, closing(Api(project.root)) as api:
            _prepare(project, api)
            heading(f"{name}, ms", "unityflow", "warm", "no bridge", "x warm", "x no br.", "MB peer", "MB no br.")
            for operation in operations(project.scene, project.target):
                if options.only in operation.name:
                    _compare(project, api, operation, options.unityflow, report)


def _prepare(project, api):
    put(project.root, PART, game_object(10, "BenchPart"))
    api.call("gameobject", action="create", name="Spare", parent=project.target, scene=project.scene)
    api.call("component", action="add", target=project.target, component_type="SphereCollider", scene=project.scene)
    api.call("asset", action="copy", path=project.scene, destination=OTHER)
    api.call("gameobject", action="modify", target=project.target, local_position=[4321, 0, 0], scene=OTHER)
    settle()


def _compare(project, api, operation, unityflow, report):
    file = project.root / (operation.file or project.scene)
    original = file.read_bytes() if file.exists() else b""

    def checked(command, words, shows):
        # A warm bridge has read the scene; putting the file back has made it forget that.
        api.call("scene", action="get_hierarchy", scene=project.scene, page_size=1)
        # Both exit with a code of their own when they find faults.
        try:
            sample = command(*words, codes=(0, 1, 3) if operation.name == "validate" else (0,))
            if sample.answer is not None:
                expecting(shows, sample)
                added = file.read_bytes().count(operation.counts) - original.count(operation.counts)
                assert not operation.counts or abs(added) == 1, words
        finally:
            if operation.counts:
                _put_back(file, original)
        return sample

    failures = []

    def theirs():
        command = partial(process, project.root, unityflow, limit=PEER_SECONDS)
        try:
            return checked(command, operation.theirs, operation.shows[1])
        except AssertionError as error:
            failures.append(str(error).splitlines()[0][-100:])
            return Sample(0)

    contenders = {
        "peer": theirs,
        "warm": partial(checked, Cli(project.root).run, operation.ours, operation.shows[0]),
        "off": partial(checked, Cli(project.root, no_bridge=True).run, operation.ours, operation.shows[0]),
    }
    peer, warm, off = interleaved(5, contenders, patience=5).values()
    label = f"{operation.name}, {project.name}"
    if failures:
        row(operation.name, "fails", ms(warm.seconds), ms(off.seconds))
        report.skip(label, f"unityflow fails: {failures[0]}")
        return
    ratios = peer.seconds / warm.seconds, peer.seconds / off.seconds
    above = ">" * (peer.seconds >= PEER_SECONDS)
    times = above + ms(peer.seconds), ms(warm.seconds), ms(off.seconds)
    row(operation.name, *times, *(f"{above}{ratio:.1f}" for ratio in ratios), mb(peer.peak), mb(off.peak))
    report.target(f"times faster than unityflow, warm: {label}", ratios[0], ">=", 10)
    report.target(f"times faster than unityflow, --no-bridge: {label}", ratios[1], ">=", 2)


def _put_back(file, original):
    if original:
        file.write_bytes(original)
    else:
        file.unlink(missing_ok=True)
        file.with_name(f"{file.name}.meta").unlink(missing_ok=True)
