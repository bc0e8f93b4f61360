"""Files become clean clauses."""

from counterfoil.knowledge.formats.limits import MAX_FILE_BYTES, Limits
from counterfoil.knowledge.formats.linked_sheets import Sheets
from counterfoil.knowledge.formats.parsed import ClauseKind, Link, NoText, ParsedClause, ParsedDocument

__all__ = [
    "MAX_FILE_BYTES",
    "ClauseKind",
    "Limits",
    "Link",
    "NoText",
    "ParsedClause",
    "ParsedDocument",
    "Sheets",
    "read_document",
]


def read_document(name: str, data: bytes, limits: Limits | None = None, sheets: Sheets | None = None) -> ParsedDocument:
    """Raises Invalid or TooLarge, with the file's name, the cause and the cure."""
    from counterfoil.knowledge.formats.reading import read_file  # the readers are slow to load, and no turn needs one

    return read_file(name, data, limits or Limits(), sheets or {})
