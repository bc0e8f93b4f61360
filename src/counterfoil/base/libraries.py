"""Libraries that are slow to load, and that most turns do without. Each is imported at its first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["fasttext", "httpx2", "jwt", "phonenumbers"]


class _Deferred:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._name), name)


if TYPE_CHECKING:
    import fasttext
    import httpx2
    import jwt
    import phonenumbers
else:
    fasttext, httpx2, jwt, phonenumbers = map(_Deferred, __all__)
