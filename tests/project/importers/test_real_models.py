"""Compares what is worked out of real models with what Unity's Editors saved about them."""

import math
import re
import shutil
from contextlib import ExitStack, closing

import pytest

from unitycli.formats.unityyaml import UnityFile, value_at
from unitycli.project import Project, ProjectCaches

PROJECTS = ("mappers-peak-2020.1.3f1", "mrtk3-2021.3.45f2", "ubiq-2022.3.56f1")
POSE = ("m_LocalPosition", "m_LocalRotation", "m_LocalScale")


@pytest.fixture(scope="module")
def projects(art, tmp_path_factory):
    """Each project, with the paths of its models by GUID, and those of its scenes and prefabs."""
    with ExitStack() as stack:
        found = []
        for name in PROJECTS:
            root = shutil.copytree(
                art / name, tmp_path_factory.mktemp("art") / name, ignore=shutil.ignore_patterns("Library", "*.png")
            )
            project = Project(stack.enter_context(closing(ProjectCaches(root))), [])
            paths = [file.relative_to(root).as_posix() for file in root.rglob("*.*")]
            models = {project.database.guid_of(path): path for path in paths if path.lower().endswith((".fbx", ".obj"))}
            found.append(
                (
                    project,
                    models,
                    [path for path in paths if path.endswith((".unity", ".prefab", ".controller", ".asset"))],
                )
            )
        yield found


def numbers(vector):
    return [float(each) for each in vector.values()]


def is_near(one, other):
    """A quaternion is the same rotation as its negative."""
    signs = (1, -1) if len(one) == 4 else (1,)
    pairs = list(zip(one, other, strict=True))
    return any(all(math.isclose(a, sign * b, rel_tol=1e-3, abs_tol=1e-3) for a, b in pairs) for sign in signs)


def references(project, models, path):
    found = re.findall(rb"fileID: (-?\d+),\s+guid: (\w+)", project.workspace.read(path))
    return {(models[guid.decode()], int(file_id)) for file_id, guid in found if guid.decode() in models}


def test_the_ids_that_files_refer_to_are_those_of_the_models(projects):
    resolved, unknown = 0, []
    for project, models, users in projects:
        for model, file_id in set().union(*(references(project, models, path) for path in users)):
            if project.hierarchy(model).get(file_id) or file_id in {
                ref.file_id for ref in project.assets.objects(model)
            }:
                resolved += 1
            elif file_id != 100100000:
                unknown.append(model.rpartition("/")[2])
    # The table of this model keeps the ids of nodes that it has lost.
    assert (resolved, unknown) == (209, ["CoffeeCup.fbx"] * 5)


def test_poses_are_those_of_unpacked_copies(projects):
    """A copy is a plain object that has a node's name and its parent's, in a file that uses a mesh of the model."""
    agree = []
    for project, models, users in projects:
        for path in (each for each in users if each.endswith((".unity", ".prefab"))):
            used = {model for model, _ in references(project, models, path)}
            nodes = {}
            for model in map(project.hierarchy, used):
                for node in model.walk()[1:]:
                    nodes.setdefault((node.parent.name, node.name), []).append(model.data(node.transform, POSE))
            for copy in project.hierarchy(path).walk() if nodes else ():
                if copy.instance is None and copy.parent and (poses := nodes.get((copy.parent.name, copy.name))):
                    saved = copy.transform.origin.read()
                    agree.append(
                        any(
                            all(is_near(numbers(value), numbers(saved[name])) for name, value in pose.items())
                            for pose in poses
                        )
                    )
    assert len(agree) > 50 and sum(agree) >= 0.93 * len(agree)


def test_positions_and_scales_are_those_of_stored_skeletons(projects):
    agree = []
    for project, models, _ in projects:
        for path in models.values():
            importer = UnityFile.parse_meta(project.workspace.read(f"{path}.meta")).main.field("ModelImporter")
            model = project.hierarchy(path)
            nodes = {node.name: model.data(node.transform, POSE) for node in model.walk()[1:]}
            for entry in value_at(importer, ("humanDescription", "skeleton")) or ():
                if pose := nodes.get(entry["name"]):
                    pairs = (("position", "m_LocalPosition"), ("scale", "m_LocalScale"))
                    agree.append(all(is_near(numbers(entry[key]), numbers(pose[name])) for key, name in pairs))
    assert len(agree) > 50 and sum(agree) >= 0.98 * len(agree)


def test_bounds_are_those_of_most_box_colliders(projects):
    """People resize the others."""
    agree = {}
    for project, models, users in projects:
        for path in (
            each for each in users if each.endswith((".unity", ".prefab")) and references(project, models, each)
        ):
            hierarchy = project.hierarchy(path)
            for owner in hierarchy.walk():
                parts = {each.type_name: each for each in owner.components}
                if "MeshFilter" in parts and "BoxCollider" in parts and parts["BoxCollider"].instance is None:
                    mesh, box = hierarchy.data(parts["MeshFilter"]).get("m_Mesh"), hierarchy.data(parts["BoxCollider"])
                    if (
                        mesh
                        and mesh.guid in models
                        and (bounds := project.models.bounds(models[mesh.guid], mesh.file_id))
                    ):
                        fits = is_near(bounds.center, numbers(box["m_Center"])) and is_near(
                            bounds.size, numbers(box["m_Size"])
                        )
                        agree[mesh] = fits or agree.get(mesh, False)
    assert sum(agree.values()) > len(agree) / 2
