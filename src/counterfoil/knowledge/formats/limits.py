"""How much one file may ask of the server."""

from dataclasses import dataclass

MAX_FILE_BYTES = 25_000_000


@dataclass(frozen=True, slots=True)
class Limits:
    file_bytes: int = MAX_FILE_BYTES
    text_bytes: int = 5_000_000
    """For Markdown, text and CSV, which are read in the caller's process."""
    unpacked_bytes: int = 100_000_000
    cells: int = 500_000
    pages: int = 500
    scanned_pages: int = 10
    seconds: float = 180
    memory_bytes: int = 3_000_000_000
