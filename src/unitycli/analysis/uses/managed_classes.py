"""Uses of a class by the objects in [SerializeReference] fields, which name it with its namespace and assembly."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from unitycli.analysis.index import Lookup, unity_yaml
from unitycli.analysis.uses.assemblies import PREDEFINED, assemblies_on_disk
from unitycli.analysis.uses.classes import BASE_KIND, MOVED_FROM, declarations_of, types_in
from unitycli.analysis.uses.kind import Kind, Problem, Resolution, Severity, SourceFile, Target, Use
from unitycli.analysis.uses.shared import NOTHING, broken, is_own, located
from unitycli.formats.csharp import Attribute
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import read_scalar
from unitycli.formats.unityyaml.managed_references import TABLE

_ENTRY = lazy_regex(rb"\{class: ('[^']*'|[^,\s]+),\s+ns:\s*([^,\s]*),\s+asm:\s+([^}\r\n]+)\}")
_OVERRIDE = lazy_regex(rb"managedReferences\[-?\d+\]'?\r?\n +value: ([^\r\n]+(?:\r?\n {8}[^\r\n]+)*)")
_GENERIC = lazy_regex(r"\[.*|`\d+")
_LIBRARIES = ("Unity.", "UnityEngine", "UnityEditor", "mscorlib", "System")
_END_OF_OLD_TABLE = "FAKE_ASM"
_MOVED_FROM_PARAMETERS = ("autoUpdateAPI", "sourceNamespace", "sourceAssembly", "sourceClassName")


def _use(place: Use, assembly: str, spelling: str) -> Use:
    return replace(place, key=_GENERIC.sub("", spelling).replace("/", "."), detail=(assembly,))


def _find(file: SourceFile) -> Iterator[Use]:
    for match, _, place in located(file.data, _ENTRY.finditer(file.data), TABLE):
        name, namespace, assembly = (read_scalar(part.decode(errors="replace")) for part in match.groups())
        if assembly != _END_OF_OLD_TABLE:
            yield _use(place, assembly, f"{namespace}.{name}".removeprefix("."))
    for match, _, place in located(file.data, _OVERRIDE.finditer(file.data), TABLE):
        assembly, _space, spelling = _GENERIC.sub("", read_scalar(match[1].decode(errors="replace"))).rpartition(" ")
        if assembly:
            yield _use(place, assembly, spelling)


def _keys(lookup: Lookup, target: Target) -> Iterable[str]:
    if target.sort == "class":
        return [target.name, *(each.full_name for _, each in declarations_of(lookup, target.name))]
    names = [each.full_name for each in types_in(lookup, target.name)] if target.sort == "asset" else []
    moved = lookup.shared(_moved_classes) if names else {}
    return [*names, *(name for (_, name), script in moved.items() if script == target.name)]


def _moved_from(attribute: Attribute) -> dict[str, str]:
    """Gives the arguments of [MovedFrom] by name. Its short form has only the namespace."""
    is_short = len(attribute.arguments) == 1 and isinstance(attribute.arguments[0].value, str)
    positions = _MOVED_FROM_PARAMETERS[1:] if is_short else _MOVED_FROM_PARAMETERS
    given = zip(attribute.arguments, positions, strict=False)
    return {each.name or position: each.value for each, position in given if isinstance(each.value, str)}


def _moved_classes(lookup: Lookup) -> dict[tuple[str, str], str]:
    """Gives the script of each class that has [MovedFrom], by the assembly and the full name that it had."""
    types, found = lookup.project.types, {}
    for path in lookup.definers(BASE_KIND, MOVED_FROM):
        for part in types.sources.in_file(path):
            declared = part.declaration
            for old in (_moved_from(each) for each in declared.attributes if each.name == "MovedFrom"):
                name = old.get("sourceClassName", ".".join((*declared.outer, declared.name))).replace("/", ".")
                full_name = f"{old.get('sourceNamespace', declared.namespace)}.{name}".removeprefix(".")
                found[old.get("sourceAssembly") or types.assemblies.of(path).name, full_name] = path
    return found


def _lacks_sources(lookup: Lookup) -> bool:
    """Says whether some script has only its .meta file, and so may have declared any class."""
    return not all(map(lookup.project.workspace.exists, lookup.project.database.files(".cs")))


def _resolve(lookup: Lookup, path: str, use: Use) -> Resolution:
    types, assembly = lookup.project.types, use.detail[0]
    scripts = [script for script, each in declarations_of(lookup, use.key) if each.full_name == use.key]
    if fitting := [script for script in scripts if types.assemblies.of(script).name == assembly]:
        return Resolution(tuple(fitting))
    if moved := lookup.shared(_moved_classes).get((assembly, use.key)):
        return Resolution((moved,))
    definition = lookup.shared(assemblies_on_disk).get(assembly)
    is_ours = is_own(lookup, definition) if definition else assembly.startswith(PREDEFINED)
    if not is_ours and (definition or assembly.startswith(_LIBRARIES)):
        return NOTHING
    # An override may belong to an object that its prefab no longer has.
    severity: Severity = "error" if use.path == (TABLE,) else "warning"
    what = f"It holds a {use.key} of the assembly {assembly}"
    if scripts:
        now = types.assemblies.of(scripts[0]).name
        message = f"{what}, but that class is now in {now}. Move it back, or give it [MovedFrom]."
        return Resolution(tuple(scripts), Problem(severity, "missing_class", message))
    if not is_ours or lookup.shared(_lacks_sources) or types.parts_named(use.key, [], thorough=False):
        return broken("unknown", "missing_class", f"{what}, whose source was not found.")
    message = f"{what}, which no script declares. Restore the class, or give its successor [MovedFrom]."
    return broken(severity, "missing_class", message)


MANAGED_CLASS = Kind(name="managed class", reads=unity_yaml, find=_find, keys=_keys, resolve=_resolve)
