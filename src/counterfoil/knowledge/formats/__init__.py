"""Files become clean clauses."""

from counterfoil.knowledge.formats.limits import MAX_FILE_BYTES, Limits
from counterfoil.knowledge.formats.parsed import ClauseKind, ParsedClause, ParsedDocument
from counterfoil.knowledge.formats.reading import EXTENSIONS, read_document

__all__ = ["EXTENSIONS", "MAX_FILE_BYTES", "ClauseKind", "Limits", "ParsedClause", "ParsedDocument", "read_document"]
