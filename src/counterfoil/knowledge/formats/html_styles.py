"""A page's styles, its own and those of its linked sheets, as a wide screen would apply them."""

import re
from collections import defaultdict
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color3 import parse_color

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.linked_sheets import COMMENT, IMPORT, Sheets, screens_of, screens_of_link

Style = dict[str, str]
Colour = tuple[float, float, float, float]

ZERO = regex(r"0*\.?0+[a-z%]*")
WHITE = (1.0, 1.0, 1.0, 1.0)
ON_A_PHONE = "narrow-display"
"""In a style, what `display` is on a narrow screen."""

_WANTED = regex(
    r"display|visibility|opacity|color|background(?:-color|-image)?|text-decoration(?:-line)?|font-(?:size|family|weight)|"
    r"vertical-align|position|left|top|text-indent|(?:max-)?height|overflow|content|grid-template-columns|"
    r"clip-path|text-transform|float|right|bottom|inset|width|z-index|transform|box-shadow|"
    r"border(?:-radius|-left|-top|-bottom|(?:-left)?-width)?|(?:padding|margin)(?:-(?:top|right|bottom|left))?|--.+"
)
_FOR_EACH_SIDE = {"inset": "", "padding": "padding-", "margin": "margin-"}
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "em": 16, "rem": 16}
_LONG_NAMES = {"text-decoration-line": "text-decoration", "background-color": "background"}
_ATTRIBUTES = {"color": "color", "bgcolor": "background", "background": "background-image", "face": "font-family"}
_ON_A_CLICK = regex(r":(?:checked|target|hover|focus(?:-within|-visible)?)\b")
_STATE = regex(
    r"\.(?:is-)?(?:open(?:ed)?|expanded|active|show|in|visible|selected|current)(?![\w\\-])|"
    r"\[aria-(?:expanded|selected)=\W?true\W?\]"
)
_TAKES_TURNS = regex(r"open|expanded|carousel|slide|reveal|animat")
_PLAIN_RULE = regex(r"""(?<=[{}])([^{}@;"']+)\{[^{}"']*\}""")
_CLASS = regex(r"\.((?:[\w-]|\\[^\da-fA-F])++)(?!\\)")
_ADDED_TEXT = regex(r"::?(?:before|after)$")
# What the usual linked style sheets mean by these names.
_HIDING_CLASS = regex(r"(?:is-|u-)?(?:hidden|hide|invisible)|d-none|display-none")
_SHOWING_CLASS = regex(r"d-(?:sm|md|lg|xl)-(?!none).+|(?:sm|md|lg|xl):(?:block|flex|grid|inline.*|table.*)")
_STRIKING_CLASS = regex(r"(?:.+[-_])?(?:line-?through|strike(?:-?through|-?out)?|struck|(?:old|was)-price)")


class Styles:
    def __init__(self, page: LexborHTMLParser, sheets: Sheets) -> None:
        self._ranked: dict[int, list[tuple[tuple[int, ...], str, str]]] = defaultdict(list)
        self.shown_on_a_click: set[int] = set()
        self.unread: list[str] = []
        """The addresses of linked sheets that were not given."""
        self._styled: set[str] = set()
        self._page = page
        self._sheets = sheets
        self._linked: set[tuple[str, frozenset[str]]] = set()
        self._classes = {name for one in page.css("[class]") for name in (one.attributes["class"] or "").split()}
        self._has_scripts = page.css_first("script") is not None
        for sheet in page.css("style, link"):
            if sheet.tag == "style":
                self._read(sheet.text(), screens_of(sheet.attributes.get("media") or ""))
            else:
                self._link(sheet.attributes.get("href") or "", screens_of_link(sheet.attributes))

    def of(self, element: LexborNode) -> Style:
        """Its own, with nothing inherited."""
        attributes = element.attributes
        style = {name: (attributes[old] or "").lower() for old, name in _ATTRIBUTES.items() if old in attributes}
        classes = (attributes.get("class") or "").split()
        is_hidden = any(map(_HIDING_CLASS.fullmatch, classes)) and not any(map(_SHOWING_CLASS.fullmatch, classes))
        if is_hidden or "hidden" in attributes or (element.tag == "dialog" and "open" not in attributes):
            style["display"] = style[ON_A_PHONE] = "none"
        if element.tag in ("del", "s", "strike") or any(map(_STRIKING_CLASS.fullmatch, classes)):
            style["text-decoration"] = "line-through"
        own = _declarations(attributes["style"] or "") if "style" in attributes else []
        own += [(first, ON_A_PHONE, value) for first, name, value in own if name == "display"]
        ranked = [*self._ranked.get(element.mem_id, ()), *(((first, 1), name, value) for first, name, value in own)]
        return style | {name: value for _, name, value in sorted(ranked, key=lambda entry: entry[0])}

    @property
    def has_no_linked_sheet_read(self) -> bool:
        """Though it links to some."""
        return bool(self.unread) and not self._linked

    def unknown_classes(self, element: LexborNode) -> list[str]:
        """Those that only an unread sheet could have a rule for."""
        names = (element.attributes.get("class") or "").split() if self.unread else []
        return [name for name in names if name not in self._styled]

    def _link(self, address: str, screens: frozenset[str]) -> None:
        if screens and address not in self._sheets:
            self.unread.append(address)
        elif screens and (address, screens) not in self._linked:
            self._linked.add((address, screens))
            self._read(self._sheets[address], screens)

    def _read(self, sheet: str, screens: frozenset[str]) -> None:
        """Most of a framework's rules are for classes that the page lacks. They go before the slow parsing."""
        text = _PLAIN_RULE.sub(lambda rule: rule[0] if self._selectors(rule[1]) else "", COMMENT.sub("", sheet))
        self._follow(tinycss2.parse_stylesheet(text), screens)

    def _selectors(self, text: str) -> list[str]:
        """Those of a list that could match."""
        return [
            selector.strip()
            for selector in re.split(r",(?![^(]*\))", text)
            if self._classes.issuperset(
                name.replace("\\", "") for name in _CLASS.findall(_STATE.sub("", re.sub(r"[(\[].*[)\]]", "", selector)))
            )
        ]

    def _follow(self, rules: list[Any], screens: frozenset[str]) -> None:
        for rule in (rule for rule in rules if screens and rule.type in ("qualified-rule", "at-rule")):
            prelude = tinycss2.serialize(rule.prelude)
            if rule.type == "qualified-rule":
                selectors = self._selectors(prelude)
                self._styled.update(name.replace("\\", "") for name in _CLASS.findall(" ".join(selectors)))
                if selectors and (declarations := _declarations(rule.content)):
                    for selector in selectors:
                        self._apply(selector, declarations, screens)
            elif found := IMPORT.match(text := f"@{rule.lower_at_keyword} {prelude}"):
                self._link("".join(found.groups("")), screens & screens_of(text[found.end() :]))
            elif rule.lower_at_keyword in ("media", "supports", "layer") and rule.content:
                self._follow(tinycss2.parse_rule_list(rule.content), screens & screens_of(prelude))

    def _apply(self, selector: str, declarations: list[tuple[bool, str, str]], screens: frozenset[str]) -> None:
        side, switch = "after" if selector.endswith("after") else "before", re.search(r"#([\w-]+):checked", selector)
        selector, is_added = _ADDED_TEXT.subn("", selector)
        selector, needs_click = _ON_A_CLICK.subn(":not(html)", selector)
        shows = not is_added and any(
            name in ("display", "visibility", "max-height", "height") and value not in ("none", "hidden", "0")
            for _, name, value in declarations
        )
        if shows and (needs_click or (self._has_scripts and _is_switched(selector))):
            self.shown_on_a_click.update(one.mem_id for one in self._matching(_STATE.sub(":not(html)", selector)))
        for label in self._matching(f'label[for="{switch[1]}"]')[:1] if shows and switch else ():
            label.attrs["id"] = label.id or f"label-{label.mem_id}"
            for panel in self._matching(selector):
                panel.attrs["aria-labelledby"] = label.id
        if needs_click:
            return
        own = [(first, ON_A_PHONE, v) for first, name, v in declarations if name == "display" and "narrow" in screens]
        own += declarations if "wide" in screens else []
        bare = re.sub(r"\\.|:not|:where\(.*?\)", "", selector)
        weight = (bare.count("#"), len(re.findall(r"[.\[:]", bare)), len(re.findall(r"(?:^|[\s>+~])\w", bare)))
        ranked = [((first, 0, *weight), "added-" * is_added + name, value) for first, name, value in own]
        ranked += [(rank, side, value) for rank, name, value in ranked if name == "added-content"]
        for element in self._matching(selector) if ranked else ():
            self._ranked[element.mem_id] += ranked

    def _matching(self, selector: str) -> list[LexborNode]:
        try:
            return self._page.css(selector)
        except SelectolaxError:  # a browser passes over a selector that it doesn't know, too
            return []


def _is_switched(selector: str) -> bool:
    """By a state that scripts set, as in `.item.active .answer`. A bare `.offer.active` may never come again."""
    *above, subject = re.split(r"[\s>+~]+", selector)
    is_switched = any(map(_STATE.search, above)) or (_STATE.search(subject) and _TAKES_TURNS.search(selector))
    is_specific = "." in _STATE.sub("", subject) or re.search(r"(?:carousel|slide)[\w-]*\s*>", selector)
    return bool(is_switched and is_specific) and ":not(." not in selector


def _declarations(source: Any) -> list[tuple[bool, str, str]]:
    """Whether each is important, its name and its value."""
    return [
        (one.important, name, value)
        for one in tinycss2.parse_blocks_contents(source)
        if one.type == "declaration" and _WANTED.fullmatch(one.lower_name)
        for name, value in _spelled_out(one.lower_name, tinycss2.serialize(one.value).strip())
    ]


def _spelled_out(name: str, value: str) -> list[tuple[str, str]]:
    value = value if name == "content" else value.lower()
    if name in _FOR_EACH_SIDE and (given := value.split()):
        sizes = [*given, given[1]] if len(given) == 3 else given * 4
        sides = zip(("top", "right", "bottom", "left"), sizes, strict=False)
        return [(_FOR_EACH_SIDE[name] + side, size) for side, size in sides]
    if name == "background":
        return [(name, value), ("background-image", value if re.search(r"(?:url|gradient)\(", value) else "none")]
    return [(_LONG_NAMES.get(name, name), value)]


def pixels(value: str) -> float | None:
    """None for a length that depends on the layout."""
    found = re.fullmatch(r"(-?\d*\.?\d+)(px|pt|r?em|)", value)
    return float(found[1]) * _PIXELS[found[2]] if found else 0 if ZERO.fullmatch(value) else None


def colour_of(value: str) -> Colour | None:
    """Red, green, blue and opacity; or None for a picture, a gradient or a variable."""
    found = parse_color("transparent" if value == "none" else value)
    return (found[0], found[1], found[2], found[3]) if isinstance(found, tuple) else None
