"""The catalog's own consistency, and its agreement with what Unity wrote in real projects."""

from collections import Counter, defaultdict

import pytest

from unitycli.engine import catalog
from unitycli.formats.unityyaml import UnityFile, UnreadableAsset, parse_property_path
from unitycli.project.schema.values.raw import default_of

VERSIONS = [(2019, 4), (2021, 3, 45), (2022, 3, 52), (6000, 0, 0), (6000, 0, 70), (6000, 2), (6000, 4), catalog.LATEST]
PROJECTS = {"mrtk-2021.3": (2021, 3, 45), "discover-2022.3": (2022, 3, 52), "explorer-6000.4": (6000, 4, 0)}
HEADER = {"m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset", "m_GameObject"}
SAMPLES = 40


def described(name, version):
    return catalog.describe(catalog.entry(name), version)


@pytest.mark.parametrize("version", VERSIONS)
def test_every_class_has_distinct_names_defaults_and_aliases_that_lead_somewhere(version):
    for entry in catalog.entries():
        kind = catalog.describe(entry, version)
        names = [field.name for field in kind.fields]
        aliases = [alias for field in kind.fields for alias in field.aliases]
        assert len(set(names)) == len(names), entry.name
        assert kind.is_a("UnityEngine.Object")
        assert all(default_of(field) is not None for field in kind.fields), entry.name
        assert len(set(aliases)) == len(aliases), entry.name
        for path in kind.nested_aliases.values():
            steps = parse_property_path(path)
            known = {field.name: field.type for field in (*kind.other_fields, *kind.fields)}[steps[0]]
            for step in steps[1:] if steps[-1] != "size" else ():
                known = known.element if isinstance(step, int) else {f.name: f.type for f in known.fields}[step]


def test_it_can_write_the_components_that_people_add_most():
    creatable = [kind for entry in catalog.entries() if (kind := catalog.describe(entry, (2022, 3))).creatable]
    assert len([kind for kind in creatable if kind.is_component and not kind.guid]) >= 60
    assert len([kind for kind in creatable if kind.guid]) >= 40


@pytest.mark.parametrize(
    ("name", "version", "alias", "field"),
    [
        ("Camera", (2022, 3), "fieldOfView", "field of view"),
        ("Rigidbody", (2022, 3), "drag", "m_Drag"),
        ("Rigidbody", (6000, 0, 50), "linearDamping", "m_Drag"),
        ("Rigidbody", (6000, 1), "linearDamping", "m_LinearDamping"),
        ("Rigidbody2D", (6000, 0, 11), "drag", "m_LinearDamping"),
        ("Rigidbody", (2022, 3), "linearDamping", None),
    ],
)
def test_scripting_names_follow_the_version(name, version, alias, field):
    assert next((each.name for each in described(name, version).fields if alias in each.aliases), None) == field


def test_classes_are_found_by_id_guid_and_name():
    assert catalog.engine_class(195).full_name == "UnityEngine.AI.NavMeshAgent"
    assert catalog.engine_class(114).name == "MonoBehaviour"
    assert catalog.package_script("fe87c0e1cc204ed48ad3b37840f39efc").full_name == "UnityEngine.UI.Image"
    assert catalog.entry("Game.Image") is None
    assert described("TextMeshPro", (2022, 3)).package == "com.unity.textmeshpro"
    assert described("TextMeshPro", (6000, 0)).package == "com.unity.ugui"
    keys = catalog.value_type("KeyCode", catalog.LATEST).members
    assert (keys["A"], keys["Delete"], keys["F15"], keys["Mouse0"], keys["Joystick8Button19"]) == (
        97,
        127,
        296,
        323,
        509,
    )


@pytest.fixture(scope="module", params=PROJECTS)
def written(request, corpus):
    """Each of the catalog's classes that a real project uses, with samples from its scenes and prefabs."""
    samples = defaultdict(list)
    for path in sorted(
        path for suffix in ("unity", "prefab") for path in (corpus / request.param).rglob(f"*.{suffix}")
    ):
        try:
            documents = UnityFile.parse(path.read_bytes(), path.name).documents
        except UnreadableAsset:
            continue
        in_this_file = set()
        for document in documents:
            if document.stripped:
                continue
            script = document.field("m_Script") if document.class_id == 114 else None
            entry = catalog.package_script(script.guid) if script else catalog.entry(document.type_name)
            if entry and not script:
                assert entry.class_id == document.class_id
            if entry and entry not in in_this_file and len(samples[entry]) < SAMPLES:
                in_this_file.add(entry)
                samples[entry].append(document.read())
    version = PROJECTS[request.param]
    kinds = ((catalog.describe(entry, version), found) for entry, found in samples.items())
    return [(kind, found) for kind, found in kinds if kind.creatable]


def test_fields_are_those_that_unity_wrote_in_the_same_order(written):
    def matches(kind, samples):
        ours = ["serializedVersion"] * (kind.leading_version > 1) + [field.name for field in kind.fields]
        return any([key for key in data if key not in HEADER] == ours for data in samples)

    others = [(kind, samples) for kind, samples in written if not matches(kind, samples)]
    assert len(written) > 30
    assert len(others) <= 4
    # All objects of these classes were last saved by an earlier Editor.
    for kind, samples in others:
        assert any(matches(described(kind.name, version), samples) for version in VERSIONS), kind.name


def test_defaults_are_values_that_unity_wrote(written):
    """Where nearly every object of a class has the same value, that is the default."""
    differing, compared = set(), 0
    for kind, samples in written:
        for field in kind.fields if len(samples) >= 15 else ():
            values = Counter(repr(data[field.name]) for data in samples if field.name in data)
            if values and field.name != "m_Script" and values.most_common(1)[0][1] >= 0.95 * len(samples):
                compared += 1
                if repr(default_of(field)) not in values:
                    differing.add(f"{kind.name}.{field.name}")
    assert compared > 100
    # A new scene's light is not made from the defaults.
    assert differing <= {"Light.m_Type", "Light.m_Color"}
