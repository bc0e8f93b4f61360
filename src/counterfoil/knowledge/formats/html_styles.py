"""The styles that a page itself holds, as a wide screen would apply them. Linked style sheets are not fetched."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color3 import parse_color

from counterfoil.base.patterns import regex

Style = dict[str, str]
Colour = tuple[float, float, float, float]

_WANTED = regex(
    r"display|visibility|opacity|color|background(?:-color|-image)?|text-decoration(?:-line)?|font-(?:size|family)|"
    r"vertical-align|position|left|top|text-indent|(?:max-)?height|overflow|content|grid-template-columns"
)
_LONG_NAMES = {"text-decoration-line": "text-decoration", "background-color": "background"}
_ATTRIBUTES = {"color": "color", "bgcolor": "background", "background": "background-image", "face": "font-family"}
_OTHER_MEDIA = regex(r"^\s*(?:only )?print\s*$|max-(?:device-)?width|width\s*<|prefers-|speech")
_ON_A_CLICK = regex(r":(?:checked|target|hover|focus(?:-within|-visible)?)\b")
_ADDED_TEXT = regex(r"::?(?:before|after)$")
# What the usual linked style sheets mean by these names.
_HIDING_CLASS = regex(r"(?:is-|u-)?(?:hidden|hide|invisible)|d-none|display-none")
_SHOWING_CLASS = regex(r"d-(?:sm|md|lg|xl)-(?!none).+|(?:sm|md|lg|xl):(?:block|flex|grid|inline.*|table.*)")
_STRIKING_CLASS = regex(r"(?:.+[-_])?(?:line-?through|strike(?:-?through|-?out)?|struck|(?:old|was)-price)")


class Styles:
    def __init__(self, page: LexborHTMLParser) -> None:
        self._ranked: dict[int, list[tuple[tuple[int, ...], str, str]]] = defaultdict(list)
        self.shown_on_a_click: set[int] = set()
        self._page = page
        for sheet in page.css("style"):
            if not _OTHER_MEDIA.search(sheet.attributes.get("media") or ""):
                for selector, declarations in _rules(tinycss2.parse_stylesheet(sheet.text())):
                    self._apply(selector, declarations)

    def of(self, element: LexborNode) -> Style:
        """Its own, with nothing inherited."""
        attributes = element.attributes
        style = {name: (attributes[old] or "").lower() for old, name in _ATTRIBUTES.items() if old in attributes}
        classes = (attributes.get("class") or "").split()
        is_hidden = any(map(_HIDING_CLASS.fullmatch, classes)) and not any(map(_SHOWING_CLASS.fullmatch, classes))
        if is_hidden or "hidden" in attributes or (element.tag == "dialog" and "open" not in attributes):
            style["display"] = "none"
        if element.tag in ("del", "s", "strike") or any(map(_STRIKING_CLASS.fullmatch, classes)):
            style["text-decoration"] = "line-through"
        own = _declarations(attributes["style"] or "") if "style" in attributes else []
        ranked = [*self._ranked.get(element.mem_id, ()), *(((first, 1), name, value) for first, name, value in own)]
        return style | {name: value for _, name, value in sorted(ranked, key=lambda entry: entry[0])}

    def _apply(self, selector: str, declarations: list[tuple[bool, str, str]]) -> None:
        selector, is_added = _ADDED_TEXT.subn("", selector)
        selector, needs_click = _ON_A_CLICK.subn(":not(html)", selector)
        try:
            elements = self._page.css(selector)
        except SelectolaxError:  # a browser passes over a selector that it doesn't know, too
            return
        if needs_click:
            if any(name in ("display", "visibility", "max-height") and v != "none" for _, name, v in declarations):
                self.shown_on_a_click.update(element.mem_id for element in elements)
            return
        weight = (selector.count("#"), len(re.findall(r"[.\[:]", selector)), len(re.findall(r"(?:^|\s)\w", selector)))
        ranked = [((first, 0, *weight), "added-" * is_added + name, value) for first, name, value in declarations]
        for element in elements:
            self._ranked[element.mem_id] += ranked


def _rules(rules: list[Any]) -> Iterator[tuple[str, list[tuple[bool, str, str]]]]:
    for rule in rules:
        if rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            for selector in re.split(r",(?![^(]*\))", tinycss2.serialize(rule.prelude)):
                yield selector.strip(), declarations
        is_a_group = rule.type == "at-rule" and rule.lower_at_keyword in ("media", "supports", "layer")
        if is_a_group and rule.content and not _OTHER_MEDIA.search(tinycss2.serialize(rule.prelude)):
            yield from _rules(tinycss2.parse_rule_list(rule.content))


def _declarations(source: Any) -> list[tuple[bool, str, str]]:
    """Whether each is important, its name and its value."""
    return [
        (one.important, _LONG_NAMES.get(one.lower_name, one.lower_name), tinycss2.serialize(one.value).strip().lower())
        for one in tinycss2.parse_blocks_contents(source)
        if one.type == "declaration" and _WANTED.fullmatch(one.lower_name)
    ]


def colour_of(value: str) -> Colour | None:
    """Red, green, blue and opacity; or None for a picture, a gradient or a variable."""
    found = parse_color("transparent" if value == "none" else value)
    return (found[0], found[1], found[2], found[3]) if isinstance(found, tuple) else None
