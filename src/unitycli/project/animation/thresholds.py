"""Keeps the thresholds of a 1D blend tree as Unity needs them: rising, and even where they are automatic."""

import math

from unitycli.formats.unityyaml import as_int, format_float
from unitycli.project.animation.documents import Fields, records
from unitycli.project.animation.stored_values import number_in


def _threshold(motion: Fields) -> float:
    return number_in(motion.get("m_Threshold"))


def settle_thresholds(tree: Fields, placed: list[Fields]) -> None:
    """`placed` are the motions that were given a threshold. One that is off the even spread ends that spread."""
    motions = records(tree, "m_Childs")
    if as_int(tree.get("m_BlendType")) or not motions:
        return
    if tree.get("m_UseAutomaticThresholds") == "1":
        low, high = number_in(tree.get("m_MinThreshold")), number_in(tree.get("m_MaxThreshold"))
        even = [(motion, low + (high - low) * at / max(len(motions) - 1, 1)) for at, motion in enumerate(motions)]
        moved = [(motion, value) for motion, value in even if not math.isclose(_threshold(motion), value, abs_tol=1e-6)]
        if not any(motion is each for motion, _ in moved for each in placed):
            for motion, value in moved:
                motion["m_Threshold"] = format_float(value)
            return
        tree["m_UseAutomaticThresholds"] = "0"
    tree["m_Childs"] = motions = sorted(motions, key=_threshold)
    tree["m_MinThreshold"], tree["m_MaxThreshold"] = (format_float(_threshold(motions[at])) for at in (0, -1))
