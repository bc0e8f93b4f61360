"""Tabs that a script ties to their panels, by a word or a number that the markup gives to both."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborNode

MOST_TABS = 20
_FARTHEST = 60  # elements, from the last tab to the first panel


def paired_by_keys(
    elements: list[LexborNode], keyed: Iterable[tuple[LexborNode, str]], switched: set[int]
) -> Iterator[tuple[LexborNode, LexborNode]]:
    """Each panel with its tab. `keyed` has each possible tab with an attribute that may hold its key.

    Every tab of a strip must find a panel of its own, side by side, and one of those must be `switched`. A heading
    in between shows that they are no tabs.
    """
    places = {element.mem_id: place for place, element in enumerate(elements)}
    sets = {parent_id(element) for element in elements if element.mem_id in switched}
    panes = [element for element in elements if parent_id(element) in sets]
    strips: dict[tuple[int, str], list[LexborNode]] = defaultdict(list)
    for tab, name in keyed:
        is_wrapped = tab.parent is not None and tab.parent.tag == "li"
        strips[parent_id(tab.parent if tab.parent and is_wrapped else tab), name].append(tab)
    for (_, name), tabs in strips.items():
        if not 1 < len(tabs) <= MOST_TABS:
            continue
        last = places[tabs[-1].mem_id]
        start = bisect_right(panes, last, key=lambda pane: places[pane.mem_id])
        near = [(pane, _keys_of_a_pane(pane)) for pane in panes[start : start + 2 * MOST_TABS]]
        own = _unshared([_keys(tab.attributes[name] or "") for tab in tabs])
        found = [pane for keys in own for pane in [pane for pane, others in near if keys & others][:1]]
        ids = {pane.mem_id for pane in found}
        is_a_set = len(ids) == len(tabs) and len({*map(parent_id, found)}) == 1 and ids & switched
        between = elements[last : min(places[one] for one in ids)] if is_a_set else []
        if 0 < len(between) < _FARTHEST and not any(element.tag in ("h1", "h2", "h3") for element in between):
            yield from zip(found, tabs, strict=True)


def parent_id(element: LexborNode) -> int:
    return element.parent.mem_id if element.parent else 0


def _keys(value: str) -> set[str]:
    """Both "planGold" and "plan-gold" hold "gold", and "tab2" holds "2". A random "3f2a" holds only itself."""
    words = re.findall(r"[a-z\d]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", value).lower())
    return {*words, *(number for word in words if (number := word.lstrip("abcdefghijklmnopqrstuvwxyz")).isdigit())}


def _keys_of_a_pane(pane: LexborNode) -> set[str]:
    """A number in a class is a width or a margin."""
    named = [value or "" for name, value in pane.attributes.items() if name not in ("class", "style")]
    return _keys(" ".join(named)) | {key for key in _keys(pane.attributes.get("class") or "") if not key.isdigit()}


def _unshared(keys: list[set[str]]) -> list[set[str]]:
    counts = Counter(key for own in keys for key in own)
    return [{key for key in own if counts[key] == 1} for own in keys]
