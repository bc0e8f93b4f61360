"""Tabs and accordions: which hidden parts of a page something opens, and under what label."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.html_keys import MOST_TABS, paired_by_keys, parent_id
from counterfoil.knowledge.formats.wording import is_question

LABEL = "data-panel-label"
"""Set on each panel. It is empty where the label stays in its place, or says nothing."""

_POINTING = regex(r"aria-controls|on\w+|popovertarget|data-.*(?:target|tab|toggle|pane|href|open|modal).*")
_PANE = regex(
    r"tabs?[-_]*(?:pane|content|body)(?!l?[-_]*(?:label|title|head))|"
    r"(?:accordion|collaps|faq).*(?:panel|content|body|answer)"
)
_TITLE = regex(r"(?:accordion|collaps|faq|toggle|expand).*(?:title|head|toggle|trigger|button|btn|label|question)")
_FOLDING = regex(r"accordion|collaps|toggle|expand|faq")
_SAYS_NOTHING = regex(
    r"[\W\d]*|(?:(?:read|show|see|view|learn|find out|click|more|less|all|full|the|details?|here|next|previous|close|"
    r"open|expand|hide|toggle|menu|info)\W*)+",
    re.IGNORECASE,
)
_CONTROLS = "button, a, label, [role=tab], [role=button], [aria-expanded], [onclick]"
_SWITCHES = f"{_CONTROLS}, option, [slot], [class*=tab] > li, [class*=tab]:not(:has(*))"
_TABS = ("[role=tab]", "button", "label", "li", "a", "option", "[slot]", "[onclick]", "[class*=tab]:not(:has(*))")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LONGEST_LABEL = 250


def open_panels(page: LexborHTMLParser, elements: list[LexborNode], hidden: set[int]) -> set[int]:
    """Moves each label to its panel. Gives the elements that can be opened, by their `mem_id` as in `hidden`."""
    scripts = " ".join(text for script in page.css("script") if "click" in (text := script.text()))
    scripted = set(re.findall(r"[\"'#]([\w-]+)[\"']", scripts))
    pointed = _pointed_at(elements)
    switched = hidden | {element.mem_id for element in elements if _is_switched(element)}
    taken = {control.mem_id for controls in pointed.values() for control in controls}
    keyed = _keyed([element for element in elements if element.mem_id not in taken], hidden, scripted)
    for panel, tab in paired_by_keys(elements, keyed, switched | {one.mem_id for one in elements if _is_pane(one)}):
        pointed.setdefault(panel.mem_id, [tab])
    opened = set(pointed) | {
        element.mem_id
        for element in elements
        if element.id in scripted or _is_switched(element) or element.attributes.get("hidden") == "until-found"
    }
    tab_sets = {parent_id(one) for one in elements if one.mem_id in switched and one.mem_id in pointed}
    panels: list[tuple[LexborNode, LexborNode]] = []
    unnamed: dict[int, list[LexborNode]] = defaultdict(list)
    alike: dict[int, LexborNode] = {}
    for element in elements:
        is_pane, is_hidden = _is_pane(element), element.mem_id in hidden
        if controls := pointed.get(element.mem_id):
            is_in_a_set = is_pane or is_a_dialog(element) or parent_id(element) in tab_sets
            if is_in_a_set or any("aria-controls" in c.attributes for c in controls):
                panels.append(
                    (element, min(controls, key=lambda c: (not _label(c), c.attributes.get("role") != "tab")))
                )
        elif (title := _before(element)) and (
            _opens_next(title, element, is_hidden=is_hidden) or _is_folded_item(title, element, hidden)
        ):
            panels.append((element, title))
        elif parent_id(element) in tab_sets:
            continue
        elif is_pane:
            unnamed[parent_id(element)].append(element)
        elif is_hidden or _is_switched(element) or re.search(r"\bpanel?\b", _names(element)):
            alike.setdefault(parent_id(element), element)
    panels += _paired_by_order(unnamed.values(), [one for parent, one in alike.items() if parent not in unnamed])
    opened.update(panel.mem_id for panel, _ in panels)
    opened.update(_opened_with_no_tab(unnamed, opened))
    for panel, control, label in [(panel, control, _label(control)) for panel, control in panels]:
        _move_label(panel, control, label)
        _drop_twins(panel, pointed.get(panel.mem_id, []), label)
    return opened


def _opened_with_no_tab(sets: dict[int, list[LexborNode]], opened: set[int]) -> Iterator[int]:
    for parent, panes in sets.items():
        if not panes[1:] and (parent in opened or _FOLDING.search(_names(panes[0]))):
            yield panes[0].mem_id
        for pane, label in _labelled_by_themselves(panes):
            pane.attrs[LABEL] = label
            yield pane.mem_id


def _paired_by_order(
    named_sets: Iterable[list[LexborNode]], others: list[LexborNode]
) -> Iterator[tuple[LexborNode, LexborNode]]:
    """Each panel with its tab. Each of `others` may be one of a set that nothing names as panels."""
    for panes in named_sets:
        yield from zip(panes, _tabs_before(panes), strict=False)
    for panes in map(_run_with, others):
        if _switch_between(tabs := _tabs_before(panes), panes):
            yield from zip(panes, tabs, strict=True)


def is_a_dialog(element: LexborNode) -> bool:
    names = f"{element.tag} {element.id} {element.attributes.get('role')} {_names(element)}"
    return bool(re.search("dialog|modal|popup|lightbox", names, re.IGNORECASE))


def _pointed_at(elements: list[LexborNode]) -> dict[int, list[LexborNode]]:
    """The controls that name each element."""
    by_id = {element.id: element for element in elements if element.id}
    by_key: dict[str, LexborNode] = {}
    used: set[str] = set()  # the next set of tabs may have the same keys
    controls: dict[int, list[LexborNode]] = defaultdict(list)
    for element in elements:
        for name, value in element.attributes.items():
            is_link = name == "href" and (value or "").startswith(("#", "javascript:"))
            if not value:
                continue
            if name == "aria-labelledby" and value in by_id and _is_control(by_id[value]):
                controls[element.mem_id].append(by_id[value])
            elif is_link or _POINTING.fullmatch(name) or (name, element.tag) == ("value", "option"):
                targets = [by_id[word] for word in re.findall(r"[\w:-]+", value) if word in by_id]
                for target in (target for target in targets if target.mem_id != element.mem_id):
                    controls[target.mem_id].append(element)
                # A tab and its panel may share a key, as in data-tab="gold".
                if name.startswith("data-") and not targets and _is_control(element):
                    by_key[value] = element if value in used else by_key.get(value, element)
                    used.discard(value)
                elif name.startswith("data-") and value in by_key:
                    controls[element.mem_id].append(by_key[value])
                    used.add(value)
    return controls


def _keyed(elements: list[LexborNode], hidden: set[int], scripted: set[str]) -> Iterator[tuple[LexborNode, str]]:
    """Whatever may be a tab, with each attribute by which a script may know it."""
    on_panels = {name for element in elements if element.mem_id in hidden for name in element.attributes}
    for element in elements:
        names = [
            name
            for name, value in element.attributes.items()
            if "click" in name
            or (name.startswith("data-") and (_is_control(element) or name in on_panels))
            or (name, element.tag) == ("value", "option")
            or (name == "id" and value in scripted)
            or (name == "href" and (value or "").startswith("javascript:"))
        ]
        is_brief = bool(names) and not element.css_first("p, table, ul") and _label(element)
        if is_brief and element.mem_id not in hidden and all(map(_stays_on_the_page, element.css("a"))):
            yield from ((element, name) for name in names)


def _labelled_by_themselves(panes: list[LexborNode]) -> list[tuple[LexborNode, str]]:
    """Where the page has no tabs, a script makes them from a name that each panel carries."""
    above = _before(panes[0]) or (panes[0].parent and _before(panes[0].parent))
    if len(panes) < 2 or (above and any(map(_label, above.css(_SWITCHES)))):
        return []
    for name in (name for name in panes[0].attributes if name.endswith(("title", "label", "heading"))):
        labels = [pane.attributes.get(name) or "" for pane in panes]
        if all(labels) and len({*labels}) == len(panes):
            return list(zip(panes, labels, strict=True))
    return []


def _is_pane(element: LexborNode) -> bool:
    return element.attributes.get("role") == "tabpanel" or bool(_PANE.search(_names(element)))


def _is_switched(element: LexborNode) -> bool:
    """By a script framework."""
    return any(re.fullmatch(r"(?:x|v|ng)-(?:show|cloak|if)", name) for name in element.attributes)


def _opens_next(title: LexborNode, panel: LexborNode, *, is_hidden: bool) -> bool:
    """Whether an accordion's title stands over its panel, with no id to tie them."""
    if not (is_hidden or _TITLE.search(_names(title))) or _TITLE.search(_names(panel)):
        return False
    text = _text(title)
    if not text or len(text) > _LONGEST_LABEL or title.css_first("[aria-controls], [role=tab]"):
        return False
    if _TITLE.search(_names(title)) or title.css_first("[aria-expanded]"):
        return True
    controls = [one for one in title.css(_CONTROLS) if _stays_on_the_page(one)]
    is_control = len(controls) == 1 and _text(controls[0]) == text
    is_folding = bool(_FOLDING.search(" ".join(_names(one) for one in (title, panel, panel.parent) if one)))
    if is_control and (title.tag in ("label", "dt") or title.css_first(", ".join((*_HEADINGS, "[onclick]")))):
        return True
    # A question may have a shown answer after the hidden one, and a button may be "Apply now".
    following = next(_siblings(panel, "next"), None)
    repeats = following is not None and following.tag == title.tag and _names(following) == _names(title)
    if is_control:
        return is_folding or is_question(text) or not _label(title) or repeats or _follows_a_panel(title)
    return (is_folding or is_question(text)) and not text.endswith(".") and (following is None or repeats)


def _is_folded_item(title: LexborNode, panel: LexborNode, hidden: set[int]) -> bool:
    """One of several like items, each a heading over a hidden body."""
    item = panel.parent
    if panel.mem_id not in hidden or title.tag not in _HEADINGS or item is None or next(_siblings(panel, "next"), None):
        return False
    others = [
        other
        for way in ("prev", "next")
        if (other := next(_siblings(item, way), None)) and _names(other) == _names(item)
    ]
    return any(part.mem_id in hidden and _names(part) == _names(panel) for other in others for part in other.iter())


def _run_with(pane: LexborNode) -> list[LexborNode]:
    """It and its neighbours of the same tag, whatever their names, back to a strip of controls."""

    def is_alike(other: LexborNode) -> bool:
        said_by_controls = sum(len(_text(control)) for control in other.css(_SWITCHES))
        return other.tag == pane.tag and said_by_controls < 0.8 * len(_text(other))

    before, after = (list(takewhile(is_alike, islice(_siblings(pane, way), MOST_TABS))) for way in ("prev", "next"))
    return [*reversed(before), pane, *after]


def _switch_between(tabs: list[LexborNode], panes: list[LexborNode]) -> bool:
    """With no name to say so, tabs are controls that lead to no other page, and stand just above their panels."""
    above = _before(panes[0]) or (panes[0].parent and _before(panes[0].parent))
    links = [link for tab in tabs for link in tab.css("a")]
    are_controls = all(_label(tab) and tab.css_first(_SWITCHES) for tab in tabs)
    is_just_above = bool(tabs and above and _text(above).endswith(_text(tabs[-1])))
    return is_just_above and are_controls and all(map(_stays_on_the_page, links))


def _stays_on_the_page(control: LexborNode) -> bool:
    return (control.attributes.get("href") or "#").startswith(("#", "javascript:"))


def _follows_a_panel(title: LexborNode) -> bool:
    earlier = _before(panel) if (panel := _before(title)) else None
    return earlier is not None and earlier.tag == title.tag and _names(earlier) == _names(title)


def _tabs_before(panes: list[LexborNode]) -> list[LexborNode]:
    """Tabs that go with their panels only by being as many, and in the same order."""
    for start in (panes[0], panes[0].parent) if len(panes) > 1 else ():
        before = list(_siblings(start, "prev"))[::-1] if start else []
        for strip in (before[-1:], before):
            for kind in _TABS:
                if len(tabs := [tab for part in strip for tab in part.css(kind)]) == len(panes):
                    return tabs
    return []


def _move_label(panel: LexborNode, control: LexborNode, label: str) -> None:
    above = _before(panel)
    heading = above.css_first(", ".join(_HEADINGS)) if above and _text(above) == _text(control) else None
    panel.attrs[LABEL] = "" if heading else label
    is_in_a_sentence = control.parent is not None and bool(control.parent.text(deep=False).strip())
    if not heading and not is_in_a_sentence and len(_text(control)) <= _LONGEST_LABEL and not control.css_first("sup"):
        control.decompose(recursive=False)


def _drop_twins(panel: LexborNode, controls: list[LexborNode], label: str) -> None:
    """A panel may have one tab for wide screens, and one for narrow, which may stand inside it."""
    inner = [part for part in islice(filter(_text, panel.iter()), 1) if "tab" in _names(part)]
    tabs = [one for one in controls if one.attributes.get("role") == "tab"] + inner
    for tab in (one for one in tabs if label and _label(one) == label):
        if tab.parent and tab.parent.tag not in _HEADINGS and not tab.css_first(", ".join((*_HEADINGS, "sup"))):
            tab.decompose(recursive=False)


def _label(control: LexborNode) -> str:
    text = _text(control).strip("+−›▸▾▼ ")
    return "" if len(text) > _LONGEST_LABEL or _SAYS_NOTHING.fullmatch(text) else text


def _is_control(element: LexborNode) -> bool:
    is_tab = element.attributes.get("role") == "tab" or "aria-expanded" in element.attributes
    return is_tab or element.tag in ("button", "a", "li", "label")


def _text(element: LexborNode) -> str:
    return " ".join(element.text().split())


def _names(element: LexborNode) -> str:
    return (element.attributes.get("class") or "").lower()


def _before(element: LexborNode) -> LexborNode | None:
    return next(_siblings(element, "prev"), None)


def _siblings(element: LexborNode, way: str) -> Iterator[LexborNode]:
    while element := getattr(element, way):
        if element.is_element_node and element.tag not in ("input", "script", "style"):
            yield element
