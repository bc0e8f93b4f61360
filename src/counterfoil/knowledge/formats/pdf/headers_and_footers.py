"""Running heads, feet and page numbers."""

import re
from collections import defaultdict

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.pdf.page import Line, Page, Phrase, into_lines
from counterfoil.knowledge.formats.wording import is_value

_PAGE_NUMBER = regex(r"(?:page\s*)?[-–]?\s*\d{1,3}\s*[-–]?(?:\s*(?:of|/)\s*\d{1,3})?", re.IGNORECASE)
_MARGIN = 0.12
_MOST_LINES, _TITLE_LINES = 4, 2


def without_headers_and_footers(pages: list[Page], phrases: list[list[Phrase]]) -> list[list[Phrase]]:
    """They stand in the margin, apart from the text, and at the same height on other pages.

    In a document of two pages a running head stands only once. It is known by saying the title again.
    """
    title = {word for line in into_lines(phrases[0])[:_TITLE_LINES] for word in _words(line.text)} if phrases else set()
    margins = [in_the_margins(page, into_lines(found)) for page, found in zip(pages, phrases, strict=True)]
    places: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for page, lines in zip(pages, margins, strict=True):
        for phrase in (phrase for line in lines for phrase in line.phrases):
            places[_pattern(phrase)].append((page.number, phrase.box.y))

    def repeats(phrase: Phrase) -> int:
        return len({number for number, y in places.get(_pattern(phrase), []) if abs(y - phrase.box.y) < 6})

    def is_header_or_footer(phrase: Phrase, line: Line, is_first_page: bool) -> bool:
        is_alone = len(line.phrases) == 1 or not phrase.text.isdigit()
        is_repeated = repeats(phrase) >= max(2, min(len(pages) * 0.4, 4))
        is_the_title = not is_first_page and len(pages) == 2 and set() < _words(phrase.text) - {"continued"} <= title
        return is_repeated or is_the_title or bool(is_alone and _PAGE_NUMBER.fullmatch(phrase.text))

    kept: list[list[Phrase]] = []
    for found, lines in zip(phrases, margins, strict=True):
        headers_and_footers = {
            id(phrase) for line in lines for phrase in line.phrases if is_header_or_footer(phrase, line, not kept)
        }
        # On a full page the text may come right up to it.
        kept.append([phrase for phrase in found if id(phrase) not in headers_and_footers and repeats(phrase) < 4])
    return kept


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _pattern(phrase: Phrase) -> str:
    text = phrase.text.casefold()
    return text if is_value(text) and not text.isdigit() else re.sub(r"\d+", "0", text)


def in_the_margins(page: Page, lines: list[Line]) -> list[Line]:
    head = [line for line in lines[:_MOST_LINES] if line.box.y < page.box.height * _MARGIN]
    foot = [line for line in lines[::-1][:_MOST_LINES] if line.box.y > page.box.height * (1 - _MARGIN)]
    numbers = [line for line in foot[:1] if line.text.isdigit() and line.box.y > page.box.height * 0.93]
    return _set_apart(head, lines) + (_set_apart(foot, lines[::-1]) or numbers)


def _set_apart(outer: list[Line], lines: list[Line]) -> list[Line]:
    """The outer lines as far as the last clear gap. A table's repeated header, or a repeated footnote, is text."""
    count = 0
    for index, line in enumerate(outer):
        following = lines[index + 1] if index + 1 < len(lines) else None
        is_row = len(line.phrases) > 1 and any(is_value(p.text) and not p.text.isdigit() for p in line.phrases[1:])
        if is_row or line.text.startswith(("\ufdd0", "*", "†")) or (following and _heads_columns(line, following)):
            break
        if following is None or -line.box.shared_height(following.box) > 0.7 * line.style.size:
            count = index + 1
    return outer[:count]


def _heads_columns(line: Line, following: Line) -> bool:
    return (
        len(line.phrases) == len(following.phrases) > 1
        and 0 < following.box.top - line.box.bottom < 2 * line.style.size
        and any(is_value(phrase.text) for phrase in following.phrases[1:])
    )
