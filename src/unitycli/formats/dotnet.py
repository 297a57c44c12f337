"""Reads which classes a .NET assembly defines. Nothing in it is run."""

import logging

import dnfile
from msgspec import Struct

# dnfile logs what it skips, which would reach the user's terminal.
logging.getLogger("dnfile").addHandler(logging.NullHandler())


class DllClass(Struct, frozen=True):
    """A class that is not nested in another."""

    base: str
    """The full name of its base class; empty if that is generic."""
    abstract: bool


def read_classes(dll: bytes) -> dict[str, DllClass]:
    """The classes by full name. A native library, a Git LFS pointer or a damaged file has none."""
    try:
        rows = dnfile.dnPE(data=dll, fast_load=False, clr_lazy_load=True).net.mdtables.TypeDef.rows
        return {
            _full_name(row): DllClass(_full_name(row.Extends.row), row.Flags.tdAbstract)
            for row in rows
            if row.Flags.tdPublic or row.Flags.tdNotPublic
        }
    except Exception:  # dnfile has no error type of its own for bad input.
        return {}


def _full_name(row: object) -> str:
    parts = (str(getattr(row, column, "")) for column in ("TypeNamespace", "TypeName"))
    return ".".join(filter(None, parts))
