"""The fields of a controller's objects as Unity writes new ones, and the names by which callers set them."""

from functools import cache

from unitycli.engine.catalog import UnityVersion
from unitycli.formats.unityyaml import NULL, as_read
from unitycli.project.animation.documents import Fields, object_header
from unitycli.project.animation.stored_values import Table

CLIP, CONTROLLER, BEHAVIOUR, TREE, OVERRIDE_CONTROLLER = 74, 91, 114, 206, 221
STATE_TRANSITION, STATE, MACHINE, PLAIN_TRANSITION = 1101, 1102, 1107, 1109
GRAPH_CLASSES = frozenset((CONTROLLER, TREE, STATE_TRANSITION, STATE, MACHINE, PLAIN_TRANSITION))
TYPE_NAMES = {
    CONTROLLER: "AnimatorController",
    TREE: "BlendTree",
    STATE_TRANSITION: "AnimatorStateTransition",
    STATE: "AnimatorState",
    MACHINE: "AnimatorStateMachine",
    PLAIN_TRANSITION: "AnimatorTransition",
}
MOTION = "UnityEngine.Motion"

PARAMETER_TYPES = {"float": 1, "int": 3, "bool": 4, "trigger": 9}
DEFAULT_FIELDS = {"float": "m_DefaultFloat", "int": "m_DefaultInt", "bool": "m_DefaultBool", "trigger": "m_DefaultBool"}
BLEND_TYPES = {"1D": 0, "SimpleDirectional2D": 1, "FreeformDirectional2D": 2, "FreeformCartesian2D": 3, "Direct": 4}
# A state reads each of these only while the field of the same name that ends in `Active` is set.
STATE_PARAMETERS = {
    "speedParameter": ("m_SpeedParameter", "float"),
    "mirrorParameter": ("m_MirrorParameter", "bool"),
    "cycleOffsetParameter": ("m_CycleOffsetParameter", "float"),
    "timeParameter": ("m_TimeParameter", "float"),
}
_INTERRUPTIONS = {"None": 0, "Source": 1, "Destination": 2, "SourceThenDestination": 3, "DestinationThenSource": 4}

POSITION: Table = {"position": ("m_Position", "point")}
NODE_POSITIONS: Table = {
    "anyStatePosition": ("m_AnyStatePosition", "point"),
    "entryPosition": ("m_EntryPosition", "point"),
    "exitPosition": ("m_ExitPosition", "point"),
    "parentPosition": ("m_ParentStateMachinePosition", "point"),
}
TABLES: dict[str, Table] = {
    "parameter": {"type": ("m_Type", PARAMETER_TYPES)},
    "layer": {
        "weight": ("m_DefaultWeight", "float"),
        "blending": ("m_BlendingMode", {"Override": 0, "Additive": 1}),
        "mask": ("m_Mask", "UnityEngine.AvatarMask"),
        "ikPass": ("m_IKPass", "bool"),
        "syncTiming": ("m_SyncedLayerAffectsTiming", "bool"),
    },
    "machine": NODE_POSITIONS,
    "state": {
        "motion": ("m_Motion", MOTION),
        "speed": ("m_Speed", "float"),
        "cycleOffset": ("m_CycleOffset", "float"),
        "mirror": ("m_Mirror", "bool"),
        "footIK": ("m_IKOnFeet", "bool"),
        "writeDefaults": ("m_WriteDefaultValues", "bool"),
        "tag": ("m_Tag", "text"),
    },
    "tree": {
        "type": ("m_BlendType", BLEND_TYPES),
        "parameter": ("m_BlendParameter", "text"),
        "parameterY": ("m_BlendParameterY", "text"),
        "automaticThresholds": ("m_UseAutomaticThresholds", "bool"),
        "minThreshold": ("m_MinThreshold", "float"),
        "maxThreshold": ("m_MaxThreshold", "float"),
        "normalized": ("m_NormalizedBlendValues", "bool"),
        "label": ("m_Name", "text"),
    },
    "motion": {
        "motion": ("m_Motion", MOTION),
        "threshold": ("m_Threshold", "float"),
        **POSITION,
        "speed": ("m_TimeScale", "float"),
        "cycleOffset": ("m_CycleOffset", "float"),
        "parameter": ("m_DirectBlendParameter", "text"),
        "mirror": ("m_Mirror", "bool"),
    },
    "transition": {"solo": ("m_Solo", "bool"), "mute": ("m_Mute", "bool"), "label": ("m_Name", "text")},
}
# Only a transition that leaves a state, or Any State, has these.
TIMING: Table = {
    "hasExitTime": ("m_HasExitTime", "bool"),
    "exitTime": ("m_ExitTime", "float"),
    "duration": ("m_TransitionDuration", "float"),
    "fixedDuration": ("m_HasFixedDuration", "bool"),
    "offset": ("m_TransitionOffset", "float"),
    "interruption": ("m_InterruptionSource", _INTERRUPTIONS),
    "orderedInterruption": ("m_OrderedInterruption", "bool"),
    "toSelf": ("m_CanTransitionToSelf", "bool"),
}


def point(x: float, y: float) -> Fields:
    return {"x": x, "y": y, "z": 0}


@cache
def _layouts(version: UnityVersion) -> dict[int | str, Fields]:
    # The change to 6 came to the 2019 stream late, and missed 2020.1.
    graph_version = 6 if version >= (2020, 2) or (2019, 4, 31) <= version < (2020,) else 5
    evaluates_on_start = version >= (6000, 4)
    transition = {
        **object_header("", hidden=True),
        "m_Conditions": [], "m_DstStateMachine": NULL, "m_DstState": NULL, "m_Solo": 0, "m_Mute": 0, "m_IsExit": 0,
    }  # fmt: skip
    layouts: dict[int | str, Fields] = {
        CONTROLLER: {
            **object_header("", hidden=False),
            "serializedVersion": 6 if evaluates_on_start else 5, "m_AnimatorParameters": [], "m_AnimatorLayers": [],
            **({"m_EvaluateTransitionsOnStart": 0} if evaluates_on_start else {}),
        },
        "parameter": {
            "m_Name": "", "m_Type": 1, "m_DefaultFloat": 0, "m_DefaultInt": 0, "m_DefaultBool": 0, "m_Controller": NULL,
        },
        "layer": {
            "serializedVersion": 5, "m_Name": "", "m_StateMachine": NULL, "m_Mask": NULL, "m_Motions": [],
            "m_Behaviours": [], "m_BlendingMode": 0, "m_SyncedLayerIndex": -1, "m_DefaultWeight": 0, "m_IKPass": 0,
            "m_SyncedLayerAffectsTiming": 0, "m_Controller": NULL,
        },
        MACHINE: {
            "serializedVersion": 7 if evaluates_on_start else graph_version, **object_header("", hidden=True),
            "m_ChildStates": [], "m_ChildStateMachines": [], "m_AnyStateTransitions": [], "m_EntryTransitions": [],
            "m_StateMachineTransitions": {}, "m_StateMachineBehaviours": [], "m_AnyStatePosition": point(50, 20),
            "m_EntryPosition": point(50, 120), "m_ExitPosition": point(800, 120),
            "m_ParentStateMachinePosition": point(800, 20), "m_DefaultState": NULL,
        },
        STATE: {
            "serializedVersion": graph_version, **object_header("", hidden=True),
            "m_Speed": 1, "m_CycleOffset": 0, "m_Transitions": [], "m_StateMachineBehaviours": [],
            "m_Position": point(50, 50), "m_IKOnFeet": 0, "m_WriteDefaultValues": 1, "m_Mirror": 0,
            **{f"{field}Active": 0 for field, _ in STATE_PARAMETERS.values()},
            "m_Motion": NULL, "m_Tag": "", **{field: "" for field, _ in STATE_PARAMETERS.values()},
        },
        TREE: {
            **object_header("Blend Tree", hidden=True),
            "m_Childs": [], "m_BlendParameter": "Blend", "m_BlendParameterY": "Blend", "m_MinThreshold": 0,
            "m_MaxThreshold": 1, "m_UseAutomaticThresholds": 1, "m_NormalizedBlendValues": 0, "m_BlendType": 0,
        },
        "motion": {
            "serializedVersion": 2, "m_Motion": NULL, "m_Threshold": 0, "m_Position": {"x": 0, "y": 0},
            "m_TimeScale": 1, "m_CycleOffset": 0, "m_DirectBlendParameter": "Blend", "m_Mirror": 0,
        },
        PLAIN_TRANSITION: {**transition, "serializedVersion": 1},
        STATE_TRANSITION: {
            **transition,
            "serializedVersion": 3, "m_TransitionDuration": 0.25, "m_TransitionOffset": 0, "m_ExitTime": 0.75,
            "m_HasExitTime": 0, "m_HasFixedDuration": 1, "m_InterruptionSource": 0, "m_OrderedInterruption": 1,
            "m_CanTransitionToSelf": 1,
        },
    }  # fmt: skip
    return {sort: as_read(fields) for sort, fields in layouts.items()}


def defaults(sort: int | str, version: UnityVersion) -> Fields:
    """The fields of a new object of a class, or of a new `parameter`, `layer` or `motion`. Do not change them."""
    return _layouts(version)[sort]
