"""A page as a browser shows it: nothing struck out or hidden for good, and its icons and raised figures as text."""

import re
from collections import Counter
from itertools import takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.html_covers import Covers
from counterfoil.knowledge.formats.html_doubts import class_of_a_second_price, doubtful_class
from counterfoil.knowledge.formats.html_ink import invisible_texts
from counterfoil.knowledge.formats.html_panels import open_panels
from counterfoil.knowledge.formats.html_parsing import parse_page
from counterfoil.knowledge.formats.html_rank import show_rank
from counterfoil.knowledge.formats.html_styles import ON_A_PHONE, ZERO, Style, Styles
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.linked_sheets import Sheets
from counterfoil.knowledge.formats.symbols import CROSS, TICK, as_drawn, described_sign, named_sign
from counterfoil.knowledge.formats.wording import STAFF_MARKER, ends_with_whole_amount, is_bare_value, raised
from counterfoil.language.currencies import SIGN

UNSEEN = "data-unseen"
"""Set on what is left of an element that nobody can see, to the text that it had."""
COVERED = "data-covered"
"""Likewise for text that a box may cover, to the heading above it."""
DOUBTED = "data-doubted"
"""Likewise for text that an unread sheet may hide or strike out, to its class."""
STRUCK_OUT = "data-struck-out"
UNREAD = "data-unread"
"""Set on a cell that holds only an icon with no name."""
DRAWN = "data-drawn"
"""Set on what held a drawing, a frame or a background picture, to the name of that."""
COLUMNS = "data-columns"
"""Set on an element whose children stand side by side: to their number in a row, or to 0 for all of them."""

_NEVER_TEXT = "script, style, noscript, template, svg, iframe, select, textarea, head"
_KEPT_LEVELS = 30
_NESTING = frozenset(("ul", "ol", "dl", "table", "details"))
_STRUCTURE = _NESTING | {"li", "dd", "tbody", "thead", "tfoot", "tr", "td", "th", "main"}
_INLINE_WRAPPERS = frozenset(("font", "span", "b", "i", "u", "a", "em", "strong", "small", "big", "nobr"))
_OFF_THE_SCREEN = regex(r"-\d{3,}[a-z]+")
_UNIT = regex(rf'"([^"]*(?:[A-Za-z%¢]|{SIGN})[^"]*)"')
_COUNTS_TO = regex(r"data-(?:[\w-]+-)?(?:to|end|target|count|number|final|stop)(?:-value)?|data-value")
_LEFT_OUT = regex(
    r"(?:(?:^|\s|--|is-)(?:cross|no)|(?:\b|_)(?:not[-_](?:included|available)|excluded|unavailable))(?:\s|$)"
)


def shown_page(text: str, limits: Limits, sheets: Sheets) -> tuple[LexborHTMLParser, list[str]]:
    """The page, and the addresses of the sheets that it was read without."""
    limits.check_cells(len(re.findall(r"<t[dh]\b", text, re.IGNORECASE)))
    page = parse_page(text)
    styles = Styles(page, sheets)
    elements = [*page.css("html"), *_elements(page)]
    looks = {element.mem_id: styles.of(element) for element in elements}
    for node in list(invisible_texts(elements, looks, styles)):
        _leave_out(page, node)
    for element in elements:
        _show_marks(element, looks[element.mem_id])
    show_rank(page, elements, looks)
    has_scripts = page.css_first("script") is not None
    hidden = [element for element in elements if _is_hidden(element, looks[element.mem_id], has_scripts=has_scripts)]
    hidden_ids = {element.mem_id for element in hidden}
    shown = [one for one in _elements(page) if one.mem_id in looks]
    for node, heading in Covers(shown, looks, hidden_ids).texts():
        _leave_out(page, node, (COVERED, heading))
    doubts = {
        one.mem_id: name for one in shown if one.mem_id not in hidden_ids and (name := doubtful_class(one, styles))
    }
    hidden += [one for one in shown if one.mem_id in doubts]
    hidden_ids.update(doubts)
    opened = open_panels(page, _elements(page), hidden_ids) | styles.shown_on_a_click
    _mark_pictures(page, looks, hidden_ids)
    for element in page.css(_NEVER_TEXT):
        element.decompose(recursive=False)
    opened |= _said_only_on_phones(page, hidden, looks)
    # A page may hide the whole of itself until its scripts have run.
    whole = len(page.body.text().strip()) if page.body else 0
    for element in hidden:
        if element.mem_id not in opened and not (has_scripts and _is_the_page(element, whole)):
            _leave_out(page, element, (DOUBTED, doubts[element.mem_id]) if element.mem_id in doubts else None)
    _leave_out_lines_with_two_prices(page, styles)
    _flatten(page, limits)
    return page, styles.unread


def _mark_pictures(page: LexborHTMLParser, looks: dict[int, Style], hidden_ids: set[int]) -> None:
    for cell in page.css("td:has(svg, img, i[class])"):
        if not cell.text().strip() and cell.prev and not cell.css_first("a, button, [width='1'], [height='1']"):
            cell.attrs[UNREAD] = ""
    for holder in page.css(":has(> svg text)"):
        holder.attrs[DRAWN] = "a drawing"
    for frame in page.css(":is(iframe[src], object, embed, canvas):not([width='0'], [width='1'])"):
        if frame.parent and frame.mem_id not in hidden_ids:
            frame.parent.attrs[DRAWN] = "a frame"
    for box in page.css("div, section, figure"):
        if "url(" in looks.get(box.mem_id, {}).get("background-image", "") and not box.text().strip():
            box.attrs[DRAWN] = "a background picture"


def _leave_out_lines_with_two_prices(page: LexborHTMLParser, styles: Styles) -> None:
    inline = [one for one in _elements(page) if one.tag in _INLINE_WRAPPERS] if styles.unread else []
    for line, name in [(one.parent, name) for one in inline if (name := class_of_a_second_price(one, styles))]:
        while line and line.tag in _INLINE_WRAPPERS:
            line = line.parent
        for part in list(line.iter(include_text=True)) if line else ():
            if part.is_text_node or part.tag in _INLINE_WRAPPERS:
                _leave_out(page, part, (DOUBTED, name))


def _said_only_on_phones(page: LexborHTMLParser, hidden: list[LexborNode], looks: dict[int, Style]) -> set[int]:
    """What only a narrow screen shows is meant too, unless it repeats the rest of the page."""

    def words(element: LexborNode) -> Counter[str]:
        return Counter(re.findall(r"\w+(?:[.,]\d+)*", element.text(separator=" ").lower()))

    narrow = {
        element.mem_id: words(element)
        for element in hidden
        if (style := looks[element.mem_id]).get("display") == "none" and style.get(ON_A_PHONE) != "none"
    }
    rest = words(page.body) if narrow and page.body else Counter[str]()
    for own in narrow.values():
        rest.subtract(own)
    return {mem_id for mem_id, own in narrow.items() if any(rest[word] <= 0 for word in own)}


def _elements(page: LexborHTMLParser) -> list[LexborNode]:
    """Not by a selector, which would climb from each element to the body."""
    return [node for node in page.body.traverse() if node.is_element_node] if page.body else []


def _is_hidden(element: LexborNode, style: Style, *, has_scripts: bool) -> bool:
    if not style or element.tag in ("html", "body"):
        return False
    if style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse"):
        return True
    zeros = {name for name, value in style.items() if ZERO.fullmatch(value)}
    is_shut = bool(zeros & {"height", "max-height", "width"}) and style.get("overflow") == "hidden"
    is_away = style.get("clip-path") == "inset(100%)" or any(
        _OFF_THE_SCREEN.fullmatch(style.get(name, "")) for name in ("left", "top", "text-indent")
    )
    # Scripts fade text in, children set their own size, and a cell's icon has its words off the screen.
    return (
        is_shut
        or (("opacity" in zeros or bool(re.search(r"scale[xy]?\(0\)", style.get("transform", "")))) and not has_scripts)
        or ("font-size" in zeros and next(element.iter(), None) is None)
        or (is_away and not _is_within(element, ("td", "th")))
    )


def _is_the_page(element: LexborNode, length: int) -> bool:
    return element.css_first("main, h1") is not None and len(element.text().strip()) > 0.8 * length


def _leave_out(page: LexborHTMLParser, element: LexborNode, why: tuple[str, str] | None = None) -> None:
    """`why` is the attribute and value for its trace, unless it is plainly unseen."""
    text = " ".join(element.text(separator=" ").split())
    if STAFF_MARKER.fullmatch(text):  # it counts, though nobody sees it
        return
    if text:
        trace = page.create_node("wbr")
        name, value = why or (UNSEEN, text)
        trace.attrs[name] = value[:200]
        element.insert_before(trace)
    element.decompose(recursive=False)


def _show_marks(element: LexborNode, style: Style) -> None:
    if "line-through" in style.get("text-decoration", "") or _is_ruled_through(element, style):
        for part in element.css("td, th") if element.tag == "tr" else [element]:
            part.attrs[STRUCK_OUT] = "yes" if part.text().strip() else ""
            _set_text(part, "")
    elif sign := _icon(element, style):
        element.insert_before(f" {sign} ")
        element.decompose(recursive=False)
    elif (holder := element.parent) and _are_boxed_cents(element, holder):
        holder.insert_before(raised(element.text().strip()))
        _set_text(element, "")
    elif text := raised(element.text()) if _is_raised(element, style) else _counted_up_to(element):
        _set_text(element, text)
    elif sign := _added_sign(element, style):
        element.first_child.insert_before(f"{sign} ") if element.first_child else element.insert_child(sign)
    elif "font-family" in style:
        for node in [node for node in element.iter(include_text=True) if node.is_text_node]:
            if (drawn := as_drawn(node.text(), style["font-family"].split(",")[0].strip("\"'"))) != node.text():
                node.replace_with(drawn)
    _show_units(element, style)
    if style.get("position") == "absolute":
        element.insert_before(" ")
    if style.get("display") in ("flex", "table-row", "grid"):
        tracks = re.sub(r"minmax\(.*?\)", "1fr", style.get("grid-template-columns", ""))
        repeated = re.match(r"repeat\((\d+)", tracks)
        element.attrs[COLUMNS] = repeated[1] if repeated else str(0 if "(" in tracks else len(tracks.split()))


def _is_ruled_through(element: LexborNode, style: Style) -> bool:
    """By a line that the style draws across the middle of a price."""
    is_across = style.get("added-position") == "absolute" and re.match(r"[45]\d%", style.get("added-top", ""))
    is_wide = style.get("added-width", "").startswith(("100%", "11")) or {"added-left", "added-right"} <= style.keys()
    return bool(is_across) and is_wide and is_bare_value(element.text())


def _show_units(element: LexborNode, style: Style) -> None:
    """A style may put "$" before a figure, or "a month" after it."""
    if "added-content" not in style or style.keys() & {"added-font-family", "added-opacity", "added-visibility"}:
        return
    before, after = (
        found[1] if (found := _UNIT.fullmatch(style.get(side, ""))) else "" for side in ("before", "after")
    )
    if (before or after) and element.first_child and is_bare_value(element.text()):
        element.first_child.insert_before(before)
        element.insert_child(after)


def _set_text(element: LexborNode, text: str) -> None:
    """The element itself stays, since a cell holds its column's place."""
    for child in list(element.iter(include_text=True)):
        child.decompose(recursive=False)
    if text:
        element.insert_child(text)


def _is_raised(element: LexborNode, style: Style) -> bool:
    """By its style. Cents count as raised if they are only smaller."""
    if element.tag not in ("span", "small", "font", "i", "em", "b") or next(element.iter(), None) is not None:
        return False
    if style.get("vertical-align") == "super":
        return True
    is_set_apart = element.tag == "small" or bool(element.attributes.keys() & {"class", "style", "size"})
    if not is_set_apart or not re.fullmatch(r"\d\d", element.text()) or element.prev is None:
        return False
    earlier = element.prev.prev.text() if element.prev.prev else ""
    return ends_with_whole_amount(earlier + element.prev.text())


def _are_boxed_cents(element: LexborNode, holder: LexborNode) -> bool:
    """Only a name tells them from a number in the next column."""
    if not re.search("cents|fraction|decimal", element.attributes.get("class") or "") or not holder.parent:
        return False
    before = takewhile(lambda node: node.mem_id != holder.mem_id, holder.parent.iter(include_text=True))
    amount, cents = " ".join("".join(node.text() for node in before).split()), element.text().strip()
    return bool(re.fullmatch(r"\d\d", cents)) and holder.text().split()[0] == cents and ends_with_whole_amount(amount)


def _counted_up_to(element: LexborNode) -> str:
    """A script may run a figure up from the nought that the page is saved with."""
    ends = [value or "" for name, value in element.attributes.items() if _COUNTS_TO.fullmatch(name)]
    is_nought = bool(ends) and element.tag != "td" and element.text().strip() in ("0", "0.0", "0.00")
    return next((end for end in ends if is_nought and is_bare_value(end)), "")


def _icon(element: LexborNode, style: Style) -> str:
    """What a small picture stands for."""
    if element.tag not in ("img", "svg", "i", "span", "em", "mat-icon", "ion-icon"):
        return ""
    if element.tag != "svg" and any(
        part.tag != "svg" and next(part.iter(), None) is not None for part in element.iter()
    ):
        return ""
    attributes = element.attributes
    names = " ".join(attributes.get(name) or "" for name in ("class", "data-icon", "name", "data-feather"))
    text = "" if element.tag == "svg" else element.text().strip()
    is_ligature = "material-" in names or element.tag == "mat-icon"
    label = next(filter(None, map(attributes.get, ("alt", "aria-label", "title"))), "")
    if (text and not is_ligature and attributes.get("role") != "img") or element.css("img, svg")[1:]:
        return ""
    for part in element.css("title, use"):
        label, names = label or part.text(), " ".join([names, *filter(None, part.attributes.values())])
    source = attributes.get("src") or ""
    sign = named_sign(f"{names} {text} {'' if source.startswith('data:') else source.rpartition('/')[2]}")
    if _is_within(element, ("button", "a", "summary", "h1", "h2", "h3", "h4")):
        return " " if is_ligature else ""
    holder = element.parent
    while holder and holder.tag in _INLINE_WRAPPERS:
        holder = holder.parent
    is_alone = holder is not None and holder.text().strip() == element.text().strip()
    says_yes_or_no = bool(named_sign(label)) or label.lower() in ("available", "unavailable")
    if label and is_alone and (_is_within(element, ("td", "th")) or (says_yes_or_no and len(label.split()) <= 3)):
        return described_sign(label)
    is_brief = len(label.split()) <= 2 and len(re.findall(r"[a-z]+", source.rpartition("/")[2], re.IGNORECASE)) <= 4
    found = (named_sign(label) or sign) if is_brief or source.startswith("data:") else ""
    return found or _added_sign(element, style) or (" " if is_ligature else "")


def _added_sign(element: LexborNode, style: Style) -> str:
    """A tick or cross that a style puts before the element, or that an item's or an empty cell's attributes name."""
    if (sign := as_drawn(style.get("added-content", "").strip("\"' ").replace("×", CROSS), "")) in (TICK, CROSS):
        return "" if _is_within(element, ("button", "a", "summary")) or element.tag == "button" else sign
    names = element.attributes.get("class") or ""
    if element.tag == "li":
        return CROSS if _LEFT_OUT.search(names) and not element.css_first("img, svg, i") else ""
    if element.tag != "td" or element.text().strip():
        return ""
    label = element.attributes.get("aria-label") or element.attributes.get("title")
    return described_sign(label) if label else "" if element.css_first("img, svg, i, span") else named_sign(names)


def _is_within(element: LexborNode, tags: tuple[str, ...]) -> bool:
    parent = element.parent
    for _ in range(4):
        if parent is None or parent.tag in tags:
            return parent is not None
        parent = parent.parent
    return False


def _flatten(page: LexborHTMLParser, limits: Limits) -> None:
    """Tags that old pages never close nest without end. Those in the middle of such a chain are taken away."""
    elements = _elements(page)
    parents = [element.parent.mem_id if element.parent else 0 for element in elements]
    heights: dict[int, int] = {}
    for element, parent in zip(elements[::-1], parents[::-1], strict=True):
        heights[parent] = max(heights.get(parent, 0), heights.get(element.mem_id, 0) + 1)
    depths: dict[int, tuple[int, int]] = {}
    for element, parent in zip(elements, parents, strict=True):
        depth, nesting = depths.get(parent, (0, 0))
        depths[element.mem_id] = depth + 1, nesting + (element.tag in _NESTING)
        limits.check_nesting(depths[element.mem_id][1])
        if min(depth, heights.get(element.mem_id, 0)) > _KEPT_LEVELS and element.tag not in _STRUCTURE:
            if element.tag not in _INLINE_WRAPPERS:
                element.insert_before(page.create_node("hr"))
            element.unwrap()
