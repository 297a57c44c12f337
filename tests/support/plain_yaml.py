"""Reads Unity's files with PyYAML, as a second opinion on our own parser."""

import re

import yaml

from unitycli.formats.unityyaml import Reference, Repeated

_MARKER = re.compile(r"^--- !u!\d+ &-?\d+( stripped)?", re.MULTILINE)
# libyaml takes no empty key.
_EMPTY_KEY = re.compile(r"^( *(?:- )?):(?= |$)", re.MULTILINE)


def _value(event, events):
    if type(event) is yaml.ScalarEvent:
        return event.value
    items = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        items.append(inner.value if type(inner) is yaml.ScalarEvent else _value(inner, events))
    if type(event) is yaml.SequenceStartEvent:
        return items
    keys, values = items[::2], items[1::2]
    fields = dict(zip(keys, values, strict=True))
    if len(fields) < len(keys):
        for key in (key for key in fields if keys.count(key) > 1):
            fields[key] = Repeated(value for other, value in zip(keys, values, strict=True) if other == key)
    if event.flow_style and "fileID" in fields and fields.keys() <= {"fileID", "guid", "type"}:
        return Reference(int(fields["fileID"]), fields.get("guid", ""), int(fields.get("type", 0)))
    return fields


def load(data):
    """One value for each document, with its type name as the outer key."""
    text = _MARKER.sub("---", data.decode("utf-8-sig").replace("\r\n", "\n"))
    try:
        return _load(text)
    except yaml.YAMLError:
        return _load(_EMPTY_KEY.sub(r"\1'':", text))


def _load(text):
    events = iter(yaml.CBaseLoader(text).get_event, None)
    return [_value(next(events), events) for event in events if type(event) is yaml.DocumentStartEvent]
