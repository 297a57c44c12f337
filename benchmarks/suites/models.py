"""Scenes of model instances, beside the last release, which shows each instance as one node."""

from functools import partial

from benchmarks.projects import settle
from benchmarks.released import RELEASE, both_versions
from benchmarks.report import heading, ms, row
from benchmarks.timing import expecting, interleaved
from support.fbx import bone, box, fbx, put_model
from support.unity_text import instance, put

_ROOT, _ROOT_TRANSFORM = 919132149155446097, -8679921383154817045
# What Unity overrides on the root of every instance.
_POSE = [
    *(f"m_Local{field}.{axis}" for field in ("Position", "Rotation", "EulerAnglesHint") for axis in "xyz"),
    "m_LocalRotation.w",
]
# For each scene: the top nodes of its models, how many models there are, and how many instances.
_SCENES = {
    "Props": ([box("Prop", *(box(f"Part{n}") for n in range(3)))], 100, 2_000),
    "Crowd": ([box("Body"), bone("Hips", *(bone(f"Bone{n}") for n in range(70)))], 3, 200),
}


def run(projects, report, options):
    with both_versions(projects, "example") as versions:
        for version in versions.values():
            for name, contents in _SCENES.items():
                _write_scene(version.project.root, name, *contents)
        settle()
        heading("reading a scene of models without a bridge, ms", "old", "new", "ratio")
        for name in _SCENES:
            contenders = {
                label: partial(_read, version.cli(no_bridge=True), name) for label, version in versions.items()
            }
            old, new = (sample.seconds for sample in interleaved(5, contenders).values())
            row(name, ms(old), ms(new), f"{new / old:.2f}")
            report.target(f"a scene of models over {RELEASE}, {name}", new / old, "<=", 1.5)


def _write_scene(root, name, tops, models, instances):
    for number in range(models):
        put_model(root, f"Assets/{name}{number}.fbx", fbx(tops))
    documents = []
    for number in range(instances):
        overrides = [(_ROOT, "m_Name", f"Object {number}"), (_ROOT_TRANSFORM, "m_RootOrder", number)]
        overrides += [(_ROOT_TRANSFORM, path, 1) for path in _POSE]
        documents.append(instance(number + 1, f"Assets/{name}{number % models}.fbx", overrides=overrides))
    put(root, f"Assets/{name}.unity", *documents)


def _read(cli, scene):
    return expecting("Object 7", cli.call("gameobject.find", search_term="Object 7", scene=f"Assets/{scene}.unity"))
