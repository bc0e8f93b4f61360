"""A self-hosted assistant for banks, in which every fact traces to a dated clause or a record.

The public API is what this module, `counterfoil.extend` and `counterfoil.core` list in `__all__`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from counterfoil.base.errors import CounterfoilError
    from counterfoil.conversations.reply import Reply
    from counterfoil.embedding import Conversation, Counterfoil

__version__ = "0.1.0"
__all__ = ["Conversation", "Counterfoil", "CounterfoilError", "Reply"]

_HOMES = {"CounterfoilError": "base.errors", "Reply": "conversations.reply"}


def __getattr__(name: str) -> object:
    """Imports on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'embedding')}"), name)
