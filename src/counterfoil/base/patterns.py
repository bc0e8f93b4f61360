"""Compiling every pattern would be a quarter of a start, and one message needs few of them."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Compiled at its first use. Call its own methods: `re.search(this, …)` won't take it."""
    return cast(re.Pattern[str], _Deferred(pattern, flags))
