"""What the names of one live object's properties mean, and by which route the Editor reaches each."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from unitycli.backends.live.adapters.class_lookup import nearest_known
from unitycli.engine import catalog
from unitycli.engine.catalog.members import backed_property, bookkeeping_property, hidden_script_key, pick
from unitycli.engine.class_ids import MONO_BEHAVIOUR
from unitycli.engine.computed_members import COMPUTED_MEMBERS, MATERIAL_MEMBERS, STATIC_MEMBER_PATHS
from unitycli.engine.values import ValueType
from unitycli.errors import ToolError
from unitycli.formats.unityyaml import PropertyPath, parse_property_path

# Reading one of these makes a copy that would be saved into the scene.
_SHARED = {
    "material": "sharedMaterial",
    "materials": "sharedMaterials",
    "mesh": "sharedMesh",
    "fontMaterial": "fontSharedMaterial",
    "fontMaterials": "fontSharedMaterials",
}


class Slot(NamedTuple):
    shown: str
    route: Literal["field", "member", "shader"]
    key: str
    path: PropertyPath = ()  # of the serialized data that it is or stands for, if that is known
    writable: bool = True
    is_field: bool = False

    def serialized(self) -> "Slot":
        return self._replace(route="field", key=str(self.path[0]), writable=True)


class Slots:
    def __init__(self, names: dict[str, Any], version: catalog.UnityVersion, *, playing: bool) -> None:
        classes: list[str] = names["classes"]
        self.asset: str = names.get("asset", "")
        self._owner = classes[0].rpartition(".")[2]
        self._members = {name: (can_set, is_field) for name, can_set, is_field in names["members"]}
        described = nearest_known(classes, version)
        self._known = {field.name: field for field in (*described.other_fields, *described.fields)}
        is_script = described.class_id == MONO_BEHAVIOUR
        hidden = {
            *catalog.BOOKKEEPING,
            *([hidden_script_key(is_component=described.is_component)] if is_script else []),
        }
        self._fields = [name for name in names["fields"] if name not in hidden]
        self._by_name: dict[str, Slot] = {}
        self.listed = [self._add_field(name, is_script) for name in self._fields]
        self.listed += self._add_nested({**described.nested_aliases, **STATIC_MEMBER_PATHS})
        shader = [Slot(name, "shader", name, (name,)) for name in dict.fromkeys(names["shader"])]
        self.listed += shader
        self._by_name |= {slot.key: slot for slot in shader}
        self._add_members(playing)
        extra = [name for each in classes for name in COMPUTED_MEMBERS.get(each, ())]
        extra += [
            name for name, member in MATERIAL_MEMBERS.items() if set(member.getter_needs).intersection(names["shader"])
        ]
        self.listed += [self._by_name[name] for name in extra if name in self._members]

    def _add_field(self, name: str, is_script: bool) -> Slot:
        known, backing = self._known.get(name), backed_property(name)
        aliases = known.aliases if known else (backing,) if backing else ()
        slot = Slot(next(iter(aliases), name), "field", name, (name,), is_field=is_script and not (known or backing))
        self._by_name[name] = slot
        self._by_name |= {alias: self._through_setter(slot, alias) for alias in aliases}
        return slot

    def _add_nested(self, aliases: dict[str, str]) -> Iterator[Slot]:
        for alias, text in aliases.items():
            path = parse_property_path(text)
            if path[0] in self._fields:
                slot = Slot(alias, "field", str(path[0]), path)
                self._by_name[alias] = self._through_setter(slot, alias)
                yield slot

    def _add_members(self, playing: bool) -> None:
        for name in self._members.keys() - self._by_name.keys():
            key = self._safe(name)
            can_set, is_field = self._members[key]
            # A field that is not serialized would lose its value at the next reload, and a parent has its own action.
            writable = can_set and (playing or not is_field) and (name, self._owner[-9:]) != ("parent", "Transform")
            self._by_name[name] = Slot(name, "member", key, (), writable, is_field)

    def _safe(self, name: str) -> str:
        return _SHARED[name] if _SHARED.get(name) in self._members else name

    def _through_setter(self, slot: Slot, alias: str) -> Slot:
        key = self._safe(alias)
        return slot._replace(route="member", key=key) if self._members.get(key) == (True, False) else slot

    def known_type(self, slot: Slot) -> ValueType | None:
        """What the catalog says of the value that the slot's route gives."""
        field = self._known.get(str(slot.path[0])) if slot.path else None
        kind = catalog.port_type(field.type) if field else None
        for step in slot.path[1:] if slot.route == "member" else ():
            kind = kind and (kind.element if isinstance(step, int) else kind.fields.get(step))
        return kind

    def find(self, name: str) -> Slot:
        if name in self._by_name:
            return self._by_name[name]
        shown = pick(name, ((known, slot.shown) for known, slot in self._by_name.items()))
        if shown is None:
            raise self._unknown(name)
        return next(
            slot for known, slot in self._by_name.items() if slot.shown == shown and known.casefold() == name.casefold()
        )

    def _unknown(self, name: str) -> ToolError:
        if name in catalog.BOOKKEEPING:
            return bookkeeping_property(name)
        return catalog.unknown_property(name, self._owner, self._by_name, self._fields)
