"""The catalog, and the files that the tools make, against Unity's own type trees."""

import pytest

from support import type_trees
from unitycli.engine import catalog
from unitycli.engine.catalog.serialized import INTEGERS
from unitycli.formats.unityyaml import UnityFile

OLDEST = (2019, 4)
HEADER = ("m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset", "m_GameObject")
# It inherits the field in C#, and does not save it.
NOT_SAVED = {"VFXRenderer.m_Materials: Unity has no such field"}


def struct_differences(fields, node, path, whole, leading_version=1):
    """With `whole`, the catalog claims to have every field. Otherwise only those that it has are judged."""
    ours = {field.name: field for field in fields}
    version = ours.pop("serializedVersion").default if "serializedVersion" in ours else leading_version
    if whole and version != node.version:
        yield f"{path}: serializedVersion is {node.version}, not {version}"
    unitys = [name for name in node.fields if name not in HEADER and (whole or name in ours)]
    yield from type_trees.key_differences(list(ours), unitys, path)
    for name in ours.keys() & unitys:
        yield from type_differences(ours[name].type, node.fields[name], f"{path}.{name}", whole)


def type_differences(kind, node, path, whole):
    if kind.kind == "struct" and node.fields:
        yield from struct_differences(kind.fields, node, path, whole)
    elif kind.kind == "array" and node.element:
        yield from type_differences(kind.element, node.element, f"{path}[]", whole)
    elif not is_same_type(kind, node):
        yield f"{path}: {node.type}, not {kind.name}"


def is_same_type(kind, node):
    match kind.kind:
        case "reference":
            # The scripting API may take less than the file can hold.
            allowed = catalog.entry(node.type.removeprefix("PPtr<").removesuffix(">"))
            return allowed and allowed.class_id in [each.class_id for each in catalog.lineage(catalog.entry(kind.name))]
        case "int":
            return type_trees.INTEGERS.get(node.type) == INTEGERS[kind.storage]
        case "bool" | "enum":
            return node.type in (kind.kind, *type_trees.INTEGERS)
        case "string":
            return node.type in ("string", "GUID")
        case "struct":
            return node.type == "map" and not kind.fields
    return kind.kind == "unknown" or kind.name == node.type


def engine_classes():
    """Those that Unity saves as its trees say. Import settings have other names in a .meta file."""
    concrete = [entry for entry in catalog.entries() if not entry.assembly and not entry.abstract]
    return [entry for entry in concrete if "AssetImporter" not in [each.name for each in catalog.lineage(entry)]]


def test_every_class_has_the_fields_of_each_release():
    releases, ends = type_trees.releases(OLDEST), set(type_trees.first_and_last_releases(OLDEST))
    wrong, compared = {}, 0
    for entry in engine_classes():
        if not catalog.describe(entry, catalog.LATEST).fields:
            continue
        trees = [type_trees.tree(entry.class_id, version) for version in releases]
        for at, (version, tree) in enumerate(zip(releases, trees, strict=True)):
            # Both ends of each stream, and both sides of every change within one.
            if tree and (version in ends or tree != trees[at - 1] or tree != trees[at + 1]):
                kind = catalog.describe(entry, version)
                compared += 1
                for each in struct_differences(kind.fields, tree, entry.name, kind.creatable, kind.leading_version):
                    wrong.setdefault(each, version)
    assert compared > 3000
    assert {each: version for each, version in wrong.items() if each not in NOT_SAVED} == {}


def test_every_class_has_unitys_id():
    releases = type_trees.first_and_last_releases(OLDEST)
    for entry in engine_classes():
        assert entry.name in {type_trees.class_name(entry.class_id, version) for version in releases}


def set_version(project, version):
    (project / "ProjectSettings/ProjectVersion.txt").write_text(f"m_EditorVersion: {'.'.join(map(str, version))}f1\n")


def test_new_files_are_what_each_release_writes(project, unity):
    around_scene_roots = [(2022, 3, 4), (2022, 3, 5), (2023, 1, 3), (2023, 1, 4)]
    wrong = {}
    for number, version in enumerate([*type_trees.first_and_last_releases(OLDEST), *around_scene_roots]):
        set_version(project, version)
        paths = scene, prefab, material = [f"Assets/New{number}.{ending}" for ending in ("unity", "prefab", "mat")]
        commands = [
            ("asset", {"action": "create", "path": material, "asset_type": "Material"}),
            ("prefab", {"action": "create", "prefab_path": prefab}),
            ("scene", {"action": "create", "path": scene}),
            ("gameobject", {"action": "create", "name": "Cube", "primitive_type": "Cube"}),
            ("component", {"action": "add", "target": "Main Camera", "component_type": "FlareLayer"}),
        ]
        # Unity 2022.1 had a form of instances of its own, and reads the older one.
        if version[:2] != (2022, 1):
            commands.append(("gameobject", {"action": "create", "name": "Instance", "prefab_path": prefab}))
        for tool, args in commands:
            unity.call(tool, **args)
        documents = [each for path in paths for each in UnityFile.parse((project / path).read_bytes(), path).documents]
        for document in documents:
            if not document.stripped:
                wrong |= dict.fromkeys(type_trees.disagreements(document, version), version)
        has_roots = any(each.type_name == "SceneRoots" for each in documents)
        assert has_roots == bool(type_trees.tree(1660057539, version)), version
    assert wrong == {}


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("  m_Layer: 0\n", "", "GameObject.m_Layer: missing"),
        ("  m_Layer: 0\n", "  m_Layer: 0\n  m_Colour: 0\n", "GameObject.m_Colour: Unity has no such field"),
        ("m_Layer: 0", "m_Layer: -1", "GameObject.m_Layer: '-1' is no unsigned int"),
        ("serializedVersion: 6", "serializedVersion: 5", "GameObject: serializedVersion is 6, not 5"),
        ("  m_Layer: 0\n  m_Name: Crate\n", "  m_Name: Crate\n  m_Layer: 0\n", "GameObject: the order is"),
    ],
)
def test_the_oracle_notices_each_kind_of_fault(project, old, new, found):
    text = (project / "Assets/Prefabs/Crate.prefab").read_text("utf-8")
    document = UnityFile.parse(text.replace(old, new, 1).encode(), "Crate.prefab").documents[0]
    (only,) = type_trees.disagreements(document, "2022.3.52f1")
    assert only.startswith(found)


NEW_ASSETS = {
    "physicMaterial": "PhysicsMaterial",
    "physicsMaterial2D": "PhysicsMaterial2D",
    "renderTexture": "RenderTexture",
    "spriteatlas": "SpriteAtlas",
    "spriteatlasv2": "SpriteAtlas",
}


@pytest.mark.parametrize("version", [(2021, 3, 45), (2022, 3, 52), (6000, 0, 50), (6000, 5, 0)])
def test_everyday_assets_and_components_are_what_unity_writes(project, unity, version):
    set_version(project, version)
    unity.call("packages", action="add_package", package="com.unity.modules.video@1.0.0")
    paths = ["Assets/All.prefab"]
    constraints = [f"{each}Constraint" for each in ("Aim", "LookAt", "Parent", "Position", "Rotation", "Scale")]
    components = ["CompositeCollider2D", "VideoPlayer", *constraints]
    unity.call("prefab", action="create", prefab_path=paths[0], components_to_add=components)
    for ending, kind in NEW_ASSETS.items():
        if ending != "spriteatlasv2" or version >= (2022, 1):
            paths.append(f"Assets/New.{ending}")
            unity.call("asset", action="create", path=paths[-1], asset_type=kind)
    documents = [each for path in paths for each in UnityFile.parse((project / path).read_bytes(), path).documents]
    assert len(documents) >= 15
    # The trees do not show the version that a hash has in YAML.
    wrong = [each for document in documents for each in type_trees.disagreements(document, version)]
    assert [each for each in wrong if "m_ImageContentsHash: serializedVersion" not in each] == []
