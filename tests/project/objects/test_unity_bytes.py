"""Takes something that Unity wrote out of a real file, makes it again through the tools, and compares the bytes.

`UNITYCLI_FUZZ=20 pytest tests/project/objects/test_unity_bytes.py -s` prints the shares and the reasons.
"""

import random
import re
from collections import Counter
from contextlib import contextmanager

import pytest

from support import unity_links
from support.calls import Caller
from support.fuzz import SCALE
from support.stages import contents, scope, stage_files, tree
from unitycli.backends.chooser import ProjectEditors
from unitycli.engine.object_ids import object_id
from unitycli.errors import ToolError
from unitycli.formats.unityyaml import Reference, UnityFile
from unitycli.port import Call, Effect

CASES = 6 * SCALE
BLOCK = "m_Modification"
OBJECT_ARGUMENTS = {"m_Name": "new_name", "m_IsActive": "set_active", "m_Layer": "layer", "m_TagString": "tag"}
REFUSALS = {
    "not on disk|no asset|No asset|inside|has no '": "refused: the corpus lacks its script, font or model",
    "no property|elements|not a property path|bookkeeping": "refused: no field of that name is known",
    "Nothing to change": "refused: no tool sets that",
}
OWN = re.compile(r"m_(Name|RootOrder|Local\w+\.\w|Anchor\w+\.\w|SizeDelta\.\w|Pivot\.\w)")


@contextmanager
def models(project):
    """The object model only finds the cases. The tools do the work, and the file's old bytes judge it."""
    editors = ProjectEditors(project)
    editor = editors.begin(Call(request_id="cases", label="read", effect=Effect.READ))
    try:
        yield editor.project.objects
    finally:
        editor.rollback()
        editors.close()


class Case:
    def __init__(self, objects, model, link, subject):
        self.model, self.instance, self.subject = model, link, subject
        known = [*model.objects.values(), *(link.source.objects.values() if link.source else ())]
        self.type_name = {each: objects.type_name(each) for each in known}.get

    def call(self, unity, tool, action, **args):
        return unity.call(tool, action=action, **scope(self.model.path), **args)

    def address(self, part):
        kind = self.type_name(part)
        same = [each for each in part.owner.components if self.type_name(each) == kind]
        return {"target": self.model.id_of(part.owner), "component_type": kind, "index": same.index(part)}

    def values(self, unity, part, fields=None):
        """As `get_info` gives them while the original is there, by serialized path."""
        fields = fields or [name for name in part.origin.data if name not in BOOKKEEPING]
        rows = self.call(unity, "component", "get_info", fields=fields, **self.address(part))["components"][0]
        return {name: row["value"] for name, row in zip(fields, rows["properties"], strict=True)}

    def shown(self, unity):
        return None

    def unlist(self, file, name, matches):
        document = file[self.instance.document.file_id]
        rows = document.get((BLOCK, name)) or []
        if rows:
            document.remove_all((BLOCK, name), [at for at, row in enumerate(rows) if matches(row)])


BOOKKEEPING = {
    "m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset", "m_GameObject",
    "serializedVersion", "m_EditorHideFlags", "m_Script", "m_Name", "m_EditorClassIdentifier", "m_Children", "m_Father",
    "m_RootOrder",
}  # fmt: skip


class Override(Case):
    @staticmethod
    def subjects(model, link):
        for source_id, overrides in link.overrides.items():
            member = link.member(source_id)
            if member and member.origin:
                is_root = member.owner is link.root and member in (link.root, link.root.transform)
                paths = (path for path in overrides if not (is_root and OWN.fullmatch(path)) and path != "m_RootOrder")
                # A size is not taken out alone: setting it again makes new elements, in place of the overridden ones.
                yield from ((member, path) for path in paths if not path.endswith(".Array.size"))

    def learn(self, unity):
        member, path = self.subject
        written = self.instance.overrides_of(member)[path]
        if member is member.owner:
            arguments = {OBJECT_ARGUMENTS.get(path, path): written.value}
            return lambda: self.call(unity, "gameobject", "modify", target=self.model.id_of(member), **arguments)
        values = self.values(unity, member, [path])
        return lambda: self.call(unity, "component", "set_property", properties=values, **self.address(member))

    def shown(self, unity):
        return contents(unity, self.model.path, self.model.id_of(self.subject[0].owner), 0)

    def take_out(self, file):
        member, path = self.subject
        self.unlist(
            file, "m_Modifications", lambda row: (row["target"][0], row["propertyPath"]) == (member.source_id, path)
        )


class Removal(Case):
    @staticmethod
    def subjects(model, link):
        found = (link.source and link.source.get(source_id) for source_id in link.removed_ids(link.read()))
        return [each for each in found if each and link.member((each.parent if each is each.owner else each.owner).key)]

    def learn(self, unity):
        gone, link = self.subject, self.instance
        owner = object_id(self.model.guid, link.key_of(gone.owner.key))
        if gone is gone.owner:
            return lambda: self.call(unity, "gameobject", "delete", target=owner)
        kind = self.type_name(gone)
        return lambda: self.call(unity, "component", "remove", target=owner, component_type=kind, index=0)

    def take_out(self, file):
        for name in ("m_RemovedComponents", "m_RemovedGameObjects"):
            self.unlist(file, name, lambda row: row.file_id == self.subject.key)


class AddedComponent(Case):
    @staticmethod
    def subjects(model, link):
        last = (each.components[-1] for each in link.stripped if each is each.owner)
        return [each for each in last if not each.instance and not each.mount and is_unused(model, each)]

    def learn(self, unity):
        values, address = self.values(unity, self.subject), self.address(self.subject) | {"index": None}
        return lambda: self.call(unity, "component", "add", properties=values, **address)

    def take_out(self, file):
        file.remove(self.subject.key)
        self.unlist(file, "m_AddedComponents", lambda row: row["addedObject"].file_id == self.subject.key)


def is_unused(model, *entities):
    """Nothing but the hierarchy points at them, so they can be taken out alone."""
    hierarchy = re.compile(rb"(- component|\n  m_GameObject|addedObject|m_Father): \{fileID: -?\d+\}")
    texts = (each.raw for each in model.file if each.class_id not in (1, 4, 224, unity_links.SCENE_ROOTS))
    text = hierarchy.sub(b"", b"".join(texts))
    return not any(b"{fileID: %d}" % each.file_id in text for each in entities)


def is_last_leaf(model, target):
    is_last = (target.parent or model.is_scene) and target is model.children_of(target.parent)[-1]
    return is_last and not target.mount and is_unused(model, *(part for part in target.parts() if part.document))


class AddedChild(Case):
    @staticmethod
    def subjects(model, link):
        children = (child for each in link.stripped if each is each.owner.transform for child in each.owner.children)
        return [each for each in children if not each.instance and not each.children and is_last_leaf(model, each)]

    def learn(self, unity):
        child = self.subject
        parts = [(self.type_name(part), self.values(unity, part)) for part in child.components]
        arguments = {"name": child.name, "layer": child.layer, "tag": child.tag, "set_active": child.active}

        def make():
            place = {"parent": self.model.id_of(child.parent), "local_position": [0, 0, 0]}
            made = self.call(unity, "gameobject", "create", **place, **arguments)["gameObject"]["instanceId"]
            for kind, values in parts:
                action = "set_property" if kind == "UnityEngine.Transform" else "add"
                self.call(unity, "component", action, target=made, component_type=kind, properties=values)

        return make

    def take_out(self, file):
        for part in self.subject.parts():
            file.remove(part.key)
        self.unlist(file, "m_AddedGameObjects", lambda row: row["addedObject"].file_id == self.subject.transform.key)


class Instance(Case):
    @staticmethod
    def subjects(model, link):
        root, lists = link.root, [rows for name, rows in link.read().items() if name.startswith(("m_Add", "m_Rem"))]
        is_bare = link.source and link.overrides.keys() == {root.source_id, root.transform.source_id} and not any(lists)
        is_bare = is_bare and all(OWN.fullmatch(path) for each in link.overrides.values() for path in each)
        is_alone = link.stripped in ([], [root.transform]) and all(each.instance is link for each in root.children)
        return (
            [root]
            if is_bare and is_alone and not (root.parent and root.parent.instance) and is_last_leaf(model, root)
            else []
        )

    def learn(self, unity):
        root = self.subject
        paths = [path for path in self.instance.overrides_of(root.transform) if path != "m_RootOrder"]
        values, kind = self.values(unity, root.transform, paths), self.type_name(root.transform)
        arguments = {"name": root.name, "parent": root.parent and self.model.id_of(root.parent)}

        def make():
            source = {"prefab_path": self.instance.source_path, "local_position": [0, 0, 0]}
            made = self.call(unity, "gameobject", "create", **source, **arguments)["gameObject"]["instanceId"]
            self.call(unity, "component", "set_property", target=made, component_type=kind, properties=values)

        return make

    def shown(self, unity):
        parent = self.subject.parent and self.model.id_of(self.subject.parent)
        last = tree(unity, self.model.path, root=parent, depth=1 if parent else 0)[-1]
        return contents(unity, self.model.path, last["instanceId"], 0)

    def take_out(self, file):
        root, instance_id = self.subject, self.instance.document.file_id
        file.remove(instance_id)
        if root.parent:
            listed = file[root.parent.transform.key].get("m_Children")
            file[root.parent.transform.key].remove(("m_Children", len(listed) - 1))
        elif self.model.scene_roots:
            roots = file[self.model.scene_roots.file_id]
            roots.remove(("m_Roots", roots.get("m_Roots").index(Reference(instance_id))))


def without_unused_stripped(file, before):
    """Unity writes a stripped document only while something points at it."""

    def unused(data):
        found = unity_links.documents(data)
        pointed = b"".join(each.text for each in found.values() if not each.stripped)
        return {key for key, each in found.items() if each.stripped and b"{fileID: %d}" % key not in pointed}

    for key in unused(file.to_bytes()) - unused(before):
        file.remove(key)
        for other in file:
            if other.stripped and other.field("m_GameObject") == Reference(key):
                other.set("m_GameObject", Reference(0))
    return file.to_bytes()


def with_old_ids(made, original, reduced):
    """The texts of the documents, once each new id is replaced by that of the like document that was taken out."""
    kept = unity_links.documents(reduced)

    def new_in(data):
        found = [each for key, each in unity_links.documents(data).items() if key not in kept]
        return sorted(found, key=lambda each: (each.class_id, each.stripped, str(each.fields.get("m_Script"))))

    for new, old in zip(new_in(made), new_in(original), strict=False):
        made = re.sub(rb"(&|\{fileID: )%d\b" % new.file_id, rb"\g<1>%d" % old.file_id, made)
    return texts(made)


def texts(data):
    return {key: each.text for key, each in unity_links.documents(data).items()}


OVERRIDE = re.compile(rb"    - target: .*\n(?:      .*\n|\n|'.*\n)*")


def without_rows_absent_from(text, other):
    return OVERRIDE.sub(lambda row: row[0] if row[0] in other else b"", text)


# Each takes the text of a document and that of its counterpart, and removes one kind of difference.
ALLOWANCES = {
    "same": lambda text, _: text,
    "the sign of a zero": lambda text, _: re.sub(rb": -0(?=[,}\n])", b": 0", text),
    "an older Unity wrote no class name": lambda text, _: re.sub(rb"(m_EditorClassIdentifier: ).*", rb"\1", text),
    "an insertIndex that Unity had not updated": lambda text, _: re.sub(rb"insertIndex: .*", b"", text),
    "overrides that change nothing": without_rows_absent_from,
    "a stripped document that nothing uses": lambda text, other: text if other or b" stripped\n" not in text else b"",
    "the order of the removed or added objects": lambda text, _: b"".join(sorted(text.splitlines(keepends=True))),
}


def verdict(original, reduced, made):
    """Allows for one known kind of difference after another, and names the one that makes the files equal."""
    wanted, got = texts(original), with_old_ids(made, original, reduced)
    pairs = [(wanted.get(key, b""), got.get(key, b"")) for key in {*wanted, *got}]
    for name, allow in ALLOWANCES.items():
        pairs = [(allow(unity, ours), allow(ours, unity)) for unity, ours in pairs if unity != ours]
        if all(unity == ours for unity, ours in pairs):
            return name
    return f"unexplained: {[set(unity.splitlines()) ^ set(ours.splitlines()) for unity, ours in pairs]}"


def cases(project, kind):
    chance, found = random.Random(0), []
    files = [(path, file) for path, file in stage_files(project).items() if file.stat().st_size < 250_000]
    chance.shuffle(files)
    with models(project) as objects:
        for path, file in files:
            if len(found) < CASES and b"!u!1001" in file.read_bytes():
                model = objects.hierarchy(path)
                own = [(link, subject) for link in model.instances.values() for subject in kind.subjects(model, link)]
                for link, subject in chance.sample(own, min(len(own), 1 + SCALE // 5)):
                    found.append((file, kind(objects, model, link, subject)))
        return found[:CASES]


def judged(unity, file, case):
    original, is_scene = file.read_bytes(), file.suffix == ".unity"
    make, parsed = case.learn(unity), UnityFile.parse(original)
    shown = case.shown(unity)
    case.take_out(parsed)
    reduced = without_unused_stripped(parsed, original)
    file.write_bytes(reduced)
    make()
    made = file.read_bytes()
    assert unity_links.faults(made, is_scene) <= unity_links.faults(original, is_scene)
    # Whatever is allowed for in the bytes, the values must be the same.
    assert case.shown(unity) == shown
    return verdict(original, reduced, made)


@pytest.mark.parametrize("kind", [Override, Removal, AddedComponent, AddedChild, Instance])
def test_what_the_tools_write_is_what_unity_wrote(real_project, kind):
    verdicts = Counter()
    with Caller(real_project) as unity:
        for file, case in cases(real_project, kind):
            original = file.read_bytes()
            try:
                verdicts[judged(unity, file, case)] += 1
            except ToolError as error:
                known = (why for words, why in REFUSALS.items() if re.search(words, error.message))
                verdicts[next(known, f"unexplained: {error.message}")] += 1
            finally:
                file.write_bytes(original)
    print(real_project.name, kind.__name__, dict(verdicts.most_common()))
    assert sum(count for name, count in verdicts.items() if "unexplained" in name) <= verdicts.total() // 25
    assert verdicts["same"] or kind not in (Override, AddedComponent)
