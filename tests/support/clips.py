"""Writes a small animation clip, and a controller that plays it."""

import uuid
import zlib

from support.tampering import put

_YAML = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


def clip_text(*paths):
    curves = "".join(
        f"  - curve:\n      m_Curve: []\n    attribute: m_IsActive\n    path: {path}\n    classID: 1\n"
        "    script: {fileID: 0}\n"
        for path in paths
    )
    bindings = "".join(f"    - serializedVersion: 2\n      path: {zlib.crc32(path.encode())}\n" for path in paths)
    return (
        f"{_YAML}--- !u!74 &7400000\nAnimationClip:\n  m_Name: Open\n  m_FloatCurves:\n{curves}"
        f"  m_ClipBindingConstant:\n    genericBindings:\n{bindings}  m_EditorCurves:\n{curves}  m_Events: []\n"
    )


def add_controller(project, folder, *paths):
    """Returns the paths of the controller and of its clip, which animates the objects at `paths`."""
    controller, clip, guid = f"{folder}/Door.controller", f"{folder}/Open.anim", uuid.uuid4().hex
    put(project, clip, clip_text(*paths), guid)
    state = f"--- !u!1102 &2\nAnimatorState:\n  m_Motion: {{fileID: 7400000, guid: {guid}, type: 2}}\n"
    put(
        project,
        controller,
        f"{_YAML}--- !u!91 &9100000\nAnimatorController:\n  m_Name: Door\n{state}",
        uuid.uuid4().hex,
    )
    return controller, clip
