"""Compiles a regular expression when it is first used. A call uses few of them, and each takes a while."""

import re
from typing import Any, AnyStr, cast


class _Pattern:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        method = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, method)
        return method


def lazy_regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Returns a stand-in for `re.compile(source, flags)`. Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _Pattern(source, flags))
