"""Judges the result of a merge with PyYAML. It shares no code and no table with the merge."""

import math
import re
from collections import Counter
from functools import lru_cache

from support.plain_yaml import Reference, load

ABSENT = "(absent)"
_HUNK = re.compile(r"^<{7} .*?\n(.*?)^\|{7} .*?\n.*?^={7}\n(.*?)^>{7} .*?\n", re.MULTILINE | re.DOTALL)
_ROOT_ORDER = re.compile(r"(m_RootOrder: |m_RootOrder\n +value: )-?\d+")
_CACHES = ("m_indirectspecularcolor", "m_localeulerangleshint", "m_currenthash")
_IDENTITIES = [
    ("target", "propertyPath"),
    ("rid",),
    ("m_GUID",),
    ("m_Id",),
    ("m_KeyId",),
    ("guid",),
    ("component",),
    ("addedObject",),
]


def _text(data):
    return data.decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n") + "\n"


def documents(text):
    """FileID -> text."""
    parts = re.split(r"(?m)^(?=--- )", text)[1:]
    found = {int(part.split()[2][1:]): part for part in parts}
    assert len(found) == len(parts), "a fileID stands twice"
    return found


@lru_cache(maxsize=20_000)
def _parsed(document):
    header, _, body = document.partition("\n")
    ((name, fields),) = load(body.encode())[0].items()
    return {"(header)": header, "(class)": name, **fields}


def _leaves(value, path=""):
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _leaves(member, f"{path}.{key}")
    elif isinstance(value, list):
        if type(value) is not list:
            yield path, "(repeated key)"
        for item in value:
            yield from _leaves(item, f"{path}[]")
    else:
        yield path, value


@lru_cache(maxsize=20_000)
def _uses(document):
    """The local fileIDs that a document names, and its own faults."""
    fields = _parsed(document)
    leaves = list(_leaves(fields))
    local = {value.file_id for _, value in leaves if isinstance(value, Reference) and not value.guid} - {0}
    own = {("repeated key", path) for path, value in leaves if value == "(repeated key)"}
    defined = Counter(value for path, value in leaves if path == ".references.RefIds[].rid")
    used = {value for path, value in leaves if path.endswith(".rid") and not value.startswith("-")}
    own |= {("rid", rid) for rid in used if defined[rid] != 1}
    overrides = fields.get("m_Modification", {}).get("m_Modifications") or []
    names = Counter((each["target"][:2], each["propertyPath"]) for each in overrides)
    names += Counter(each["m_Name"] for each in fields.get("m_AnimatorParameters") or [])
    return local, own | {("twice", name) for name, count in names.items() if count > 1}


def faults(texts):
    found = set()
    parsed = {file_id: _parsed(text) for file_id, text in texts.items()}
    for file_id, text in texts.items():
        local, own = _uses(text)
        found |= {("dangling", file_id, each) for each in local - texts.keys()} | {(file_id, each) for each in own}
        fields = parsed[file_id]
        if "stripped" in fields["(header)"]:
            continue
        for child in fields.get("m_Children") or [] if "m_Father" in fields else []:
            its = parsed.get(child.file_id, {})
            if "stripped" in its.get("(header)", ""):
                instance = parsed.get((its.get("m_PrefabInstance") or its["m_PrefabInternal"]).file_id, {})
                father = instance.get("m_Modification", {}).get("m_TransformParent")
            else:
                father = its.get("m_Father")
            if father != Reference(file_id) or fields["m_Children"].count(child) > 1:
                found.add(("child", child.file_id, file_id))
        father = parsed.get(fields.get("m_Father", Reference(0)).file_id, {})
        if "m_Children" in father and Reference(file_id) not in (father["m_Children"] or []):
            found.add(("unlisted child", file_id))
        owner = parsed.get(fields.get("m_GameObject", Reference(0)).file_id, {})
        if "m_Component" in owner and Reference(file_id) not in (value for _, value in _leaves(owner["m_Component"])):
            found.add(("unlisted component", file_id))
        seen, node = set(), file_id
        while node in parsed and node not in seen:
            seen.add(node)
            node = parsed[node].get("m_Father", Reference(0)).file_id
        if node in seen:
            found.add(("cycle", file_id))
    return found


def _shared_root_orders(texts):
    places = Counter()
    for fields in map(_parsed, texts.values()):
        if "m_RootOrder" in fields and fields["m_RootOrder"] != "-1":
            places[fields["m_Father"], fields["m_RootOrder"]] += 1
        for each in fields.get("m_Modification", {}).get("m_Modifications") or []:
            if each["propertyPath"] == "m_RootOrder" and each["value"] != "-1":
                places[fields["m_Modification"]["m_TransformParent"], each["value"]] += 1
    return {("root order", parent) for (parent, _), count in places.items() if count > 1}


def _by_identity(items, names):
    seen, keyed = Counter(), {}
    for item in items:
        key = " ".join(str(item[name]) for name in names)
        seen[key] += 1
        keyed[f"{key} {seen[key]}"] = item
    return keyed


def _is_near(one, other):
    try:
        return math.isclose(float(one), float(other), abs_tol=1e-4)
    except (TypeError, ValueError):
        return False


def lost(base, ours, theirs, result, path=""):
    """Yields the places where the result is not what the two sides made of the base."""
    if ours in (base, theirs) or theirs == base:
        if result == (theirs if ours == base else ours):
            return
        if not isinstance(result, dict | list) or ABSENT in (ours, theirs):
            if not (_is_near(result, theirs if ours == base else ours) or _CACHES[1] in path.lower()):
                yield path
            return
    if any(name in path.lower() for name in _CACHES):
        return
    kind = dict if isinstance(result, dict) else list
    if all(isinstance(each, kind) for each in (ours, theirs, result)):
        base = base if isinstance(base, kind) else kind()
        if kind is list:
            yield from _lost_in_list(base, ours, theirs, result, path)
            return
        versions = base, ours, theirs, result
        # A field that was respelt, from `_options` to `Options`, is still one field.
        folded = [{key.lstrip("_").lower(): value for key, value in each.items()} for each in versions]
        if list(map(len, folded)) == list(map(len, versions)):
            versions = folded
        for key in {key for each in versions for key in each}:
            yield from lost(*(each.get(key, ABSENT) for each in versions), f"{path}.{key}")
    elif ".scriptingdefinesymbols." in path.lower():
        old, mine, yours, merged = (set(each.split(";")) - {"", ABSENT} for each in (base, ours, theirs, result))
        if merged != (mine & yours) | ((mine | yours) - old):
            yield path
    elif not any(
        result == one and (_is_near(one, other) or _is_near(base, other))
        for one, other in ((ours, theirs), (theirs, ours))
    ):
        yield path


def _lost_in_list(base, ours, theirs, result, path):
    lists = base, ours, theirs, result
    items = [item for each in lists for item in each]
    for names in _IDENTITIES:
        if all(isinstance(item, dict) and item.keys() >= set(names) for item in items):
            yield from lost(*(_by_identity(each, names) for each in lists), path)
            return
    if path.lower().endswith((".m_children", ".m_roots")):
        shared = [each for each in base if each in ours and each in theirs]
        old, mine, yours, merged = ([each for each in side if each in shared] for side in lists)
        if merged != (yours if mine == old else mine):
            yield f"{path} (order)"
    # Each value occurs as much more or less often as the side that changed its number wants.
    counts = [Counter(_leaves(each)) for each in lists]
    for leaf in {*counts[0], *counts[1], *counts[2], *counts[3]}:
        old, mine, yours, merged = (each[leaf] for each in counts)
        changes = mine - old, yours - old
        fitting = {sum(changes)} | ({max(changes, key=abs)} if changes[0] * changes[1] > 0 else set())
        if not min(fitting) <= merged - old <= max(fitting):
            yield f"{path}{leaf[0]} = {leaf[1]}"


def taking(side, text):
    """Takes "ours" or "theirs" in every hunk."""
    return _HUNK.sub(r"\1" if side == "ours" else r"\2", text)


def objections(base, ours, theirs, result, is_clean):
    """Lists what is wrong with a result. In one with conflicts, it judges all but the documents that have markers."""
    text = _text(result)
    if is_clean == bool(_HUNK.search(text)):
        return ["the markers and the verdict disagree"]
    old, mine, yours = sides = [documents(_text(each)) for each in (base, ours, theirs)]
    picks = [documents(taking(side, text)) for side in ("ours", "theirs")]
    found = []
    for pick in picks[: 1 if is_clean else 2]:
        for find in (faults, _shared_root_orders) if is_clean else (faults,):
            if new := find(pick):
                found += [f"new fault {each}" for each in new - find(mine) - find(yours)]
    for file_id in {*old, *mine, *yours, *picks[0]}:
        if picks[0].get(file_id) != picks[1].get(file_id):
            continue
        # An index among siblings is derived, and judged above.
        texts = [_ROOT_ORDER.sub(r"\g<1>0", each.get(file_id, "")) for each in (*sides, picks[0])]
        before, one, other, merged = texts
        if len({each.get(file_id) for each in sides}) < 3:
            if merged != (other if one == before else one):
                found.append(f"&{file_id} did not keep its bytes")
            continue
        found += [f"&{file_id}{path}" for path in lost(*(_parsed(each) if each else ABSENT for each in texts))]
        written = {*one.splitlines(), *other.splitlines()}
        blends = re.compile(r"Position: \{|m_SizeDelta: \{|\w;\w|: \[\]$")
        found += [
            f"&{file_id} respelt {line}"
            for line in merged.splitlines()
            if line not in written and not blends.search(line)
        ]
    return found
