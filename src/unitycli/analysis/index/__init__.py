"""Keeps what was worked out from each of the project's files, until something that it was worked out from changes.

It knows no kind of use and no rule. Those are `Derivation`s, which `analysis.uses` and `analysis.checks` define.
"""

from unitycli.analysis.index.derivation import (
    Derivation,
    FileFacts,
    Lookup,
    Outline,
    Reads,
    ending,
    on_demand,
    unity_yaml,
)
from unitycli.analysis.index.project_index import ProjectIndex

__all__ = ["Derivation", "FileFacts", "Lookup", "Outline", "ProjectIndex", "Reads", "ending", "on_demand", "unity_yaml"]
