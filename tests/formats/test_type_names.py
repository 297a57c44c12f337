"""The quick search for the types that a script declares."""

import pytest

from unitycli.formats.type_names import declared_type_names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "source", ["// The mode's enum\nenum Mode {}", "record struct Mode();", "delegate void Mode();", "class @Mode {}"]
)
def test_no_declaration_is_missed(source, encoding):
    assert "Mode" in declared_type_names(source.encode(encoding))
