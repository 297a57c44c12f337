"""Uses of an Animator parameter by the transitions, blend trees and states of its own controller."""

from collections.abc import Iterable, Iterator

from unitycli.analysis.index import Lookup, ending
from unitycli.analysis.uses.kind import Kind, Problem, Target, Use
from unitycli.analysis.uses.shared import as_judged, judged
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import Document, PropertyPath, UnityFile, as_int, as_list, as_text

_CONTROLLER, _BLEND_TREE, _STATE = 91, 206, 1102
_TRANSITIONS = (1101, 1109)
_DIRECT_BLENDING = 4
_LOCAL_REFERENCE = lazy_regex(rb"\{fileID: (-?\d{1,20})\}")
_STATE_PARAMETERS = ("m_SpeedParameter", "m_MirrorParameter", "m_CycleOffsetParameter", "m_TimeParameter")


def _reached(file: UnityFile, controller: Document) -> list[Document]:
    """Lists the objects that a controller leads to. Unity leaves those of deleted states behind in the file."""
    found, seen = [controller], {controller.file_id}
    for document in found:
        for file_id in map(int, _LOCAL_REFERENCE.findall(document.raw)):
            if file_id not in seen and (other := file.get(file_id)):
                seen.add(file_id)
                found.append(other)
    return found


def _places(document: Document) -> list[PropertyPath]:
    """Lists where a document names the parameters that it really reads."""
    if document.class_id in _TRANSITIONS:
        return [("m_Conditions", at, "m_ConditionEvent") for at in range(len(as_list(document.field("m_Conditions"))))]
    if document.class_id == _STATE:
        return [(name,) for name in _STATE_PARAMETERS if document.field(f"{name}Active") == "1"]
    if document.class_id != _BLEND_TREE:
        return []
    blending = as_int(document.field("m_BlendType"))
    if blending == _DIRECT_BLENDING:
        return [("m_Childs", at, "m_DirectBlendParameter") for at in range(len(as_list(document.field("m_Childs"))))]
    return [("m_BlendParameter",), ("m_BlendParameterY",)] if blending else [("m_BlendParameter",)]


def _derive(lookup: Lookup, path: str) -> Iterator[Use]:
    file = lookup.project.workspace.parsed(path).file
    for controller in (each for each in file if each.class_id == _CONTROLLER):
        listed = as_list(controller.field("m_AnimatorParameters"))
        declared = {as_text(each.get("m_Name")) for each in listed if isinstance(each, dict)}
        for document in _reached(file, controller):
            for at in _places(document):
                name = as_text(document.get(at))
                message = f"The controller has no parameter '{name}'. Add it, or choose another."
                problem = None if name in declared else Problem("warning", "missing_parameter", message)
                yield judged(Use(name, 0, document.file_id, at), problem)


def _keys(lookup: Lookup, target: Target) -> Iterable[str]:
    return [target.name] if target.sort == "parameter" else ()


PARAMETER = Kind(name="parameter", derives_from=ending(".controller"), derive=_derive, keys=_keys, resolve=as_judged)
