"""Warnings about what a file holds that was not read, or not surely."""

from collections.abc import Sequence

from counterfoil.knowledge.formats.blocks import Block, Table
from counterfoil.knowledge.formats.footnotes import plain


def unread_pictures(places: Sequence[str]) -> list[str]:
    """Each place is a picture's name or page."""
    cure = "If they hold terms or ticks, add those as text."
    return [f"Text in pictures is not read: {_listed(places)}. {cure}"] if places else []


def turned_text(places: Sequence[str]) -> list[str]:
    cure = "If it holds terms, add the document as Word, HTML or Excel."
    return [f"Text that stands sideways or aslant was left out: {_listed(places)}. {cure}"] if places else []


def unplaced_lines(blocks: Sequence[Block]) -> list[str]:
    rows = [row for block in blocks if isinstance(block, Table) for row in block.rows if row.is_stray]
    places = [f'"{plain(row.cells[0])[:60]}"' + (f" on page {row.page}" if row.page else "") for row in rows]
    cure = "Check the clauses, or put rules or space between the rows."
    return [f"It is not clear which price a line belongs to: {_listed(places)}. {cure}"] if places else []


def unread_sheets(names: Sequence[str]) -> list[str]:
    cure = "Check the clauses, or save the page with its sheets and add that folder."
    return [f"Linked style sheets could not be read: {_listed(names)}. {cure}"] if names else []


def maybe_hidden(classes: Sequence[str]) -> list[str]:
    names = _listed([f'"{name[:60]}"' for name in classes])
    return [f"Text that an unread sheet may hide or strike out was left out, by its class: {names}."] if classes else []


def maybe_covered(headings: Sequence[str]) -> list[str]:
    places = _listed([f'under "{heading[:80]}"' if heading else "at the top" for heading in headings])
    cure = "If it is meant, move the shape, or print to PDF and add that."
    return [f"Text {places} was left out, since a filled shape may cover it. {cure}"] if headings else []


def _listed(places: Sequence[str]) -> str:
    named = list(dict.fromkeys(places))
    return ", ".join(named[:8]) + (f" and {len(named) - 8} more" if len(named) > 8 else "")


def unseen_text(texts: Sequence[str]) -> list[str]:
    """It quotes nothing: text is hidden for a reason, and more people see a warning than the file's source."""
    count = sum(any(map(str.isdigit, text)) or len(text.split()) > 5 for text in texts)
    places = "1 place" if count == 1 else f"{count} places"
    return (
        [f"Text that a reader can't see was left out, in {places}. If it is meant, make it visible."] if count else []
    )
