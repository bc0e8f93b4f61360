"""Warnings about what a file holds that was not read."""

from collections.abc import Sequence


def unread_pictures(places: Sequence[str]) -> list[str]:
    """Each place is a picture's name or page."""
    cure = "If they hold terms or ticks, add those as text."
    return [f"Text in pictures is not read: {_listed(places)}. {cure}"] if places else []


def unread_sheets(names: Sequence[str]) -> list[str]:
    """Each is named, since a check of the site looks here for those that a version was read without."""
    risk = "Text that they hide or strike out may be quoted: check the clauses, or put the sheets with the page."
    return [f"Linked style sheets could not be read: {_listed(names, len(names))}. {risk}"] if names else []


def maybe_covered(headings: Sequence[str]) -> list[str]:
    places = [f'under "{heading[:80]}"' if heading else "at the top" for heading in headings]
    cure = "Text under it may have been read: delete that text."
    return [f"A filled shape lies over the page {_listed(places)}. {cure}"] if places else []


def _listed(places: Sequence[str], most: int = 8) -> str:
    named = list(dict.fromkeys(places))
    return ", ".join(named[:most]) + (f" and {len(named) - most} more" if len(named) > most else "")


def unseen_text(texts: Sequence[str]) -> list[str]:
    """It quotes nothing: text is hidden for a reason, and more people see a warning than the file's source."""
    count = sum(any(map(str.isdigit, text)) or len(text.split()) > 5 for text in texts)
    places = "1 place" if count == 1 else f"{count} places"
    return (
        [f"Text that a reader can't see was left out, in {places}. If it is meant, make it visible."] if count else []
    )
