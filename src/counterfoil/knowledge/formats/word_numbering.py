"""Word stores no clause numbers, only the rules for counting them."""

import re
from typing import Any

from counterfoil.knowledge.formats.symbols import as_drawn

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


def setting(elements: list[Any], path: str) -> str | None:
    """The value in the first element that has this path; "" if it is there with no value."""
    qualified = "/".join(W + step for step in path.split("/"))
    found = (element.find(qualified) for element in elements)
    return next((str(element.get(f"{W}val", "")) for element in found if element is not None), None)


def attribute(chain: list[Any], path: str, name: str) -> str:
    found = (element.find("/".join(W + step for step in path.split("/"))) for element in chain)
    return next((str(one.get(W + name)) for one in found if one is not None and one.get(W + name)), "")


class Numbering:
    def __init__(self, root: Any) -> None:
        parts = [] if root is None else list(root)
        self._schemes = {part.get(f"{W}abstractNumId"): part for part in parts if part.tag == f"{W}abstractNum"}
        self._lists = {part.get(f"{W}numId"): part for part in parts if part.tag == f"{W}num"}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._started: set[str | None] = set()

    def bullet(self, list_id: str | None, depth: int) -> str:
        """The sign that an item's bullet draws."""
        instance = self._lists.get(list_id)
        scheme = None if instance is None else self._schemes.get(setting([instance], "abstractNumId"))
        level = None if scheme is None else scheme.find(f"{W}lvl[@{W}ilvl='{depth}']")
        if level is None:
            return ""
        font = level.find(f"{W}rPr/{W}rFonts")
        return as_drawn(setting([level], "lvlText") or "", "" if font is None else font.get(f"{W}ascii", ""))

    def next_label(self, list_id: str | None, depth: int) -> str | None:
        """Such as "4.2" or "(b)". It is "" for a bullet, and None outside a list."""
        instance = self._lists.get(list_id)
        scheme = None if instance is None else setting([instance], "abstractNumId")
        if instance is None or scheme not in self._schemes:
            return None
        levels = {int(level.get(f"{W}ilvl")): [level] for level in self._schemes[scheme].findall(f"{W}lvl")}
        if setting(levels.get(depth, []), "numFmt") in (None, "bullet", "none"):
            return ""
        counts = {level: count for level, count in self._counts.get(scheme, {}).items() if level <= depth}
        restart = None if list_id in self._started else setting([instance], "lvlOverride/startOverride")
        first = int(setting(levels[depth], "start") or 1)
        counts[depth] = int(restart) if restart else counts.get(depth, first - 1) + 1
        self._counts[scheme] = counts
        self._started.add(list_id)

        def spell(found: re.Match[str]) -> str:
            level = int(found[1]) - 1
            return _spelled(counts.get(level, 1), setting(levels.get(level, []), "numFmt") or "")

        return re.sub(r"%(\d)", spell, setting(levels[depth], "lvlText") or "")


def _spelled(count: int, style: str) -> str:
    text = "" if style.endswith("Roman") else str(count)
    if style.endswith("Letter"):
        text = chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    for size, letters in _ROMAN if style.endswith("Roman") else ():
        text, count = text + letters * (count // size), count % size
    return text.upper() if style.startswith("upper") else text
