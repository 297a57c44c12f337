"""Writes large scenes and projects as text, from a seed and without UnityCli."""

import random
from collections import defaultdict

from support.unity_text import game_object, guid_of, instance, put, stripped_transform

SCENE = "Assets/Generated.unity"

_COMMON = """  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {fileID: 0}
  m_PrefabInstance: {fileID: 0}
  m_PrefabAsset: {fileID: 0}"""


def _items(transforms):
    return "".join(f"\n  - {{fileID: {each}}}" for each in transforms) or " []"


def _scene_roots(transforms):
    return f"--- !u!1660057539 &{2**63 - 1}\nSceneRoots:\n  m_ObjectHideFlags: 0\n  m_Roots:{_items(transforms)}\n"


def _object(file_id, name, father, children, position):
    """A GameObject, a Transform and a MeshFilter with every field that Unity 2022.3 writes: about 1.1 KB."""
    return f"""--- !u!1 &{file_id}
GameObject:
{_COMMON}
  serializedVersion: 6
  m_Component:
  - component: {{fileID: {file_id + 1}}}
  - component: {{fileID: {file_id + 2}}}
  m_Layer: 0
  m_Name: {name}
  m_TagString: Untagged
  m_Icon: {{fileID: 0}}
  m_NavMeshLayer: 0
  m_StaticEditorFlags: 0
  m_IsActive: 1
--- !u!4 &{file_id + 1}
Transform:
{_COMMON}
  m_GameObject: {{fileID: {file_id}}}
  serializedVersion: 2
  m_LocalRotation: {{x: 0, y: 0, z: 0, w: 1}}
  m_LocalPosition: {{x: {position[0]:.5g}, y: 0, z: {position[1]:.5g}}}
  m_LocalScale: {{x: 1, y: 1, z: 1}}
  m_ConstrainProportionsScale: 0
  m_Children:{_items(children)}
  m_Father: {{fileID: {father}}}
  m_LocalEulerAnglesHint: {{x: 0, y: 0, z: 0}}
--- !u!33 &{file_id + 2}
MeshFilter:
{_COMMON}
  m_GameObject: {{fileID: {file_id}}}
  m_Mesh: {{fileID: 10202, guid: 0000000000000000e000000000000000, type: 0}}
"""


def _hierarchy(root, count, parent_of):
    """`Object 0` and so on. As in Unity's files, the order of the documents has nothing to do with the hierarchy."""
    chance = random.Random(count)
    ids = [3 * number for number in chance.sample(range(1, 2**31 // 3), count)]
    fathers = [0 if (parent := parent_of(number)) is None else ids[parent] + 1 for number in range(count)]
    children = defaultdict(list)
    for file_id, father in zip(ids, fathers, strict=True):
        children[father].append(file_id + 1)
    objects = (
        _object(ids[n], f"Object {n}", fathers[n], children[ids[n] + 1], [chance.uniform(-99, 99) for _ in "xz"])
        for n in sorted(range(count), key=ids.__getitem__)
    )
    put(root, SCENE, *objects, _scene_roots(children[0]))


def objects(root, count):
    """Trees of 100 objects and three levels."""
    _hierarchy(root, count, lambda n: n - n % 10 if n % 10 else n - n % 100 if n % 100 else None)


def chain(root, count):
    _hierarchy(root, count, lambda n: n - 1 if n else None)


def instances(root, count):
    """Instances of a prefab that holds an instance of a prefab that holds an instance."""
    put(root, "Assets/Level0.prefab", game_object(10, "Level0"))
    for level in (1, 2):
        source, nested = f"Assets/Level{level - 1}.prefab", 1000 * level
        documents = instance(nested, source, parent=11), stripped_transform(nested ^ 11, nested, source, 11)
        put(root, f"Assets/Level{level}.prefab", game_object(10, f"Level{level}", children=[nested ^ 11]), *documents)
    pose = [f"m_Local{part}.{axis}" for part in ("Position", "EulerAnglesHint") for axis in "xyz"]
    ids = range(10**6, 10**6 + 10_000 * count, 10_000)
    placed = (
        instance(file_id, "Assets/Level2.prefab", 0, [(10, "m_Name", f"Object {n}"), *((11, path, n) for path in pose)])
        for n, file_id in enumerate(ids)
    )
    put(root, SCENE, *placed, _scene_roots(ids))


def files(root, count):
    """A scene of 1,000 objects among that many files: prefabs, variants and scripts with their .meta, 40 a folder."""
    objects(root, 1000)
    for number in range(count // 42):
        folder = f"Assets/Area{number // 50}/Part{number}"
        for path in (folder.rpartition("/")[0], folder):
            (root / path).mkdir(exist_ok=True)
            _meta(root, path, "folderAsset: yes\n")
        for each in range(7):
            base, name = f"{folder}/Base{each}.prefab", f"Behaviour{number}x{each}"
            put(root, base, game_object(10, f"Base{each}"))
            put(root, f"{folder}/Variant{each}.prefab", instance(1000, base))
            (root / folder / f"{name}.cs").write_text(f"class {name} : UnityEngine.MonoBehaviour {{ }}\n", "utf-8")
            _meta(root, f"{folder}/{name}.cs")


def levels(root, count):
    """That many files: props of 5 to 60 objects, and one in ten a level of 400 objects and 40 props with overrides."""
    chance, props = random.Random(count), []
    (root / "Assets/World").mkdir()
    _meta(root, "Assets/World", "folderAsset: yes\n")
    for number in range(count):
        is_level = number % 10 == 9
        ids = range(3, 3 * (401 if is_level else chance.randint(6, 61)), 3)
        children = defaultdict(list)
        fathers = [0, *(chance.choice(ids[:at]) + 1 for at in range(1, len(ids)))]
        for file_id, father in zip(ids, fathers, strict=True):
            children[father].append(file_id + 1)
        documents = [
            _object(
                each, f"Object {chance.randrange(5000)}", father, children[each + 1], [chance.random() for _ in "xz"]
            )
            for each, father in zip(ids, fathers, strict=True)
        ]
        for at in range(40 if is_level else 0):
            scale = [(4, f"m_LocalScale.{axis}", chance.randint(1, 3)) for axis in "xyz"]
            documents.append(instance(10**6 + 10_000 * at, chance.choice(props), 0, scale))
        path = f"Assets/World/{'Level' if is_level else 'Prop'}{number}.{'unity' if is_level else 'prefab'}"
        put(root, path, *documents)
        props += [] if is_level else [path]
    objects(root, 1000)


def _meta(root, path, rest=""):
    (root / f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid_of(path)}\n{rest}", "utf-8")
