"""Lists the kinds of use. `references`, `dependencies` and `check` go through this table, and know none by name."""

from unitycli.analysis.uses import guids
from unitycli.analysis.uses.kind import Kind

_ALL: tuple[Kind, ...] = (guids.GUID,)

KINDS = {kind.name: kind for kind in _ALL}
