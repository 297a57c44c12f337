"""Finds what is broken in a project. What the files cannot show is reported as unknown, never as broken."""

from unitycli.analysis.checks.findings import SEVERITIES, Finding, present
from unitycli.analysis.checks.rules import FINDINGS
from unitycli.analysis.checks.run import ProjectCheck

__all__ = ["FINDINGS", "SEVERITIES", "Finding", "ProjectCheck", "present"]
