"""Files become clean clauses."""

from pathlib import PurePath

from counterfoil.knowledge.formats.blocks import Heading
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.markdown import read_markdown
from counterfoil.knowledge.formats.parsed import ClauseKind, ParsedClause, ParsedDocument

__all__ = ["EXTENSIONS", "MAX_FILE_BYTES", "ClauseKind", "ParsedClause", "ParsedDocument", "read_document"]

EXTENSIONS = frozenset({".md", ".markdown", ".txt", ".csv", ".tsv", ".html", ".htm", ".pdf", ".docx", ".xlsx"})
MAX_FILE_BYTES = 25_000_000


def read_document(name: str, data: bytes) -> ParsedDocument:
    content = read_markdown(data)
    first = next((block.text for block in content.blocks[:1] if isinstance(block, Heading)), None)
    return ParsedDocument(content.title or first or PurePath(name).stem, make_clauses(content.blocks))
