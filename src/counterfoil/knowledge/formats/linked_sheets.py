"""Gathers the style sheets that a page links to, for a reader that has neither disk nor network."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from urllib.parse import urljoin

from counterfoil.base.errors import Invalid, TooLarge
from counterfoil.base.patterns import regex
from counterfoil.base.text_files import decode

Sheets = Mapping[str, str]
"""The text of each, by its address as the page writes it."""

MOST_SHEETS = 30
SHEET_BYTES = 3_000_000

IMPORT = regex(r"""@import\s*(?:url\(\s*)?(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'();]+))\s*\)?""", re.IGNORECASE)
COMMENT = regex(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_NEVER = regex(r"^\s*(?:only )?(?:print|speech)|^\s*not screen|prefers-(?!.*no-preference)|forced-colors")
_NARROW = regex(r"max-(?:device-)?width|width\s*<|portrait|not all and \(min-width")
_WIDE = regex(r"min-(?:device-)?width|width\s*>")
SCREENS = frozenset(("wide", "narrow"))


def screens_of(media: str) -> frozenset[str]:
    """Those on which a list of media queries holds."""
    found: set[str] = set()
    for query in media.lower().split(","):
        if not _NEVER.search(query):
            found |= {"narrow"} if _NARROW.search(query) else {"wide"} if _WIDE.search(query) else SCREENS
    return frozenset(found)


def screens_of_link(attributes: Mapping[str, str | None]) -> frozenset[str]:
    """None, unless it brings a sheet. One that loads late sets its own `rel` or `media` once it has."""
    kinds, on_load = (attributes.get("rel") or "").lower().split(), attributes.get("onload") or ""
    is_a_sheet = ("stylesheet" in kinds and "alternate" not in kinds) or "stylesheet" in on_load
    if not is_a_sheet or "disabled" in attributes or not attributes.get("href"):
        return frozenset()
    return SCREENS if "media" in on_load else screens_of(attributes.get("media") or "")


def gather_sheets(page: bytes, address: str, load: Callable[[str, str], bytes | None]) -> Sheets:
    """With those that they import. `load` takes an address, whole and as written, and may give None."""
    from counterfoil.knowledge.formats.html_parsing import parse_page  # slow to load, and no turn needs it

    try:
        tree = parse_page(decode(page))
    except (Invalid, TooLarge):  # its reader says so
        return {}
    if (base := tree.css_first("base[href]")) and not address.startswith("file:"):
        address = _joined(address, base.attributes["href"] or "")
    linked = [link.attributes["href"] or "" for link in tree.css("link") if screens_of_link(link.attributes)]
    imported = IMPORT.findall(COMMENT.sub("", " ".join(style.text() for style in tree.css("style"))))
    wanted = list(dict.fromkeys([*linked, *map("".join, imported)]))
    sheets: dict[str, str] = {}
    for count, written in enumerate(wanted):  # it grows
        whole = _joined(address, written)
        if count < MOST_SHEETS and (data := load(whole, written)) is not None:
            with suppress(Invalid):  # one that is not text counts as unread
                sheets[written] = _with_whole_imports(COMMENT.sub("", decode(data)), whole)
                more = map("".join, IMPORT.findall(sheets[written])[:MOST_SHEETS])
                wanted += [one for one in more if one not in wanted]
    return sheets


def lasting_address(address: str) -> str:
    """Without the query, which changes with each release of a site."""
    return address.strip().partition("?")[0]


def sheet_name(address: str) -> str:
    return '"' + lasting_address(address).rstrip("/").rpartition("/")[2][:60] + '"'


def _with_whole_imports(sheet: str, address: str) -> str:
    return IMPORT.sub(lambda found: f'@import "{_joined(address, "".join(found.groups("")))}" ', sheet)


def _joined(base: str, address: str) -> str:
    with suppress(ValueError):
        return urljoin(base, address.strip())
    return address
