"""Web pages, without the site around them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from html import unescape
from itertools import groupby
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode as Node

from counterfoil.base.patterns import regex
from counterfoil.base.text_files import decode
from counterfoil.knowledge.formats.addresses import addresses_in
from counterfoil.knowledge.formats.blocks import (
    PICTURE,
    STRUCK,
    Block,
    Content,
    Edge,
    Footnote,
    Heading,
    ListItem,
    Paragraph,
    Row,
    Table,
    cell_text,
    marker,
)
from counterfoil.knowledge.formats.boxes import in_a_box
from counterfoil.knowledge.formats.figures import is_label, with_tiles_paired
from counterfoil.knowledge.formats.footnotes import plain
from counterfoil.knowledge.formats.html_footers import footers_in, without_menus
from counterfoil.knowledge.formats.html_page import (
    COLUMNS,
    COVERED,
    DOUBTED,
    DRAWN,
    STRUCK_OUT,
    UNREAD,
    UNSEEN,
    shown_page,
)
from counterfoil.knowledge.formats.html_panels import LABEL, is_a_dialog
from counterfoil.knowledge.formats.html_rank import ASIDE, BOX, INDENT
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.linked_sheets import Sheets, lasting_address, sheet_name
from counterfoil.knowledge.formats.links import is_errand, link_marker, unmarked
from counterfoil.knowledge.formats.omissions import (
    maybe_covered,
    maybe_hidden,
    unread_pictures,
    unread_sheets,
    unseen_text,
)
from counterfoil.knowledge.formats.parsed import Link
from counterfoil.knowledge.formats.stacks import unstacked
from counterfoil.knowledge.formats.symbols import with_usual_signs
from counterfoil.knowledge.formats.tables import mark_indented, names_columns, with_its_bullet
from counterfoil.knowledge.formats.text import text_blocks, unbroken
from counterfoil.knowledge.formats.wording import (
    STAFF_MARKER,
    as_list_item,
    is_bare_value,
    is_finished,
    is_question,
    is_value,
    looks_like_heading,
    opens_with_value,
    raised,
    whole_lines,
)

_SITE_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "alertdialog", "menu", "menubar"}
_SITE_NAME = regex(
    r"(?:(?:site|global|main|mega|top|page|js)[-_]*)?(?:header|footer|nav|navbar|navigation|menu|breadcrumbs?|cookies?|"
    r"consent|modal|popup|sidebar|skip|social|sr-only)(?:[-_].*)?",
    re.IGNORECASE,
)
_INLINE = regex(
    "a|abbr|b|bdi|big|br|cite|code|data|del|em|font|i|img|ins|label|mark|nobr|q|s|small|span|strike|strong|sub|sup|"
    "time|tt|u|wbr"
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NOT_IN_A_BOX = f"{', '.join(_HEADINGS)}, ul, ol, dl, table, details, button, [{LABEL}]"
_NOTE_LINK = regex(r"[\[(]?(?:\d{1,2}|[*†‡]+)[\])]?")
_DECORATION = regex(r"logo|icon|spacer|pixel|arrow|avatar", re.IGNORECASE)
_LABEL_LEVEL = 7
_WIDEST_SPAN = 50
_LONGEST_BOX = 200
_LONGEST_CONTROL = 5  # words


def read_html(data: bytes, limits: Limits, sheets: Sheets | None = None) -> Content:
    text = decode(data)
    page, unread = shown_page(text, limits, sheets or {})
    mains = page.css("main, [role=main]")
    body = page.body
    if body is None:
        return Content([])
    root = mains[0] if len(mains) == 1 else body
    footer = without_menus(
        part for part in footers_in(body) if _is_site(part, is_inside=False) or _is_outside(part, root)
    )
    _remove_site(root, is_inside=root is not body)
    content = _content(root, body, limits)
    content.unread_sheets = list(dict.fromkeys(map(lasting_address, unread)))
    content.warnings[:0] = unread_sheets(list(map(sheet_name, unread)))
    if footer is not None:
        content.footer = list(_blocks(footer, 0))
    if base := re.search(r"<base\s[^>]*?href=[\"']?([^\"'\s>]+)", text, re.IGNORECASE):
        with suppress(ValueError):
            content.links = {at: replace(link, url=urljoin(base[1], link.url)) for at, link in content.links.items()}
    heading, title = root.css_first("h1"), re.search(r"<title[^>]*>([^<]*)", text, re.IGNORECASE)
    content.title = plain(_text(heading)) if heading else plain(unescape(title[1])) if title else None
    return content


def read_fragment(fragment: str, limits: Limits) -> Content:
    body = shown_page(fragment, limits, {})[0].body
    return _content(body, body, limits) if body else Content([])


def _content(root: Node, body: Node, limits: Limits) -> Content:
    spanning = root.css("[colspan], [rowspan]")
    limits.check_cells(sum(_span(cell, "colspan") * _span(cell, "rowspan") for cell in spanning))
    links = _marked_links(body)
    notes = list(_linked_notes(body))
    unseen, covered, doubted = (
        [trace.attributes[why] or "" for trace in root.css(f"[{why}]")] for why in (UNSEEN, COVERED, DOUBTED)
    )
    pictures = [_picture_name(picture) for picture in root.css("img") if _may_hold_text(picture)]
    pictures += ["icons in a table" for _ in root.css(f"[{UNREAD}]:not(:has(img))")]
    pictures += [holder.attributes[DRAWN] or "" for holder in root.css(f"[{DRAWN}]")]
    warnings = unseen_text(unseen) + maybe_covered(covered) + maybe_hidden(doubted) + unread_pictures(pictures)
    linked = [*unbroken(_blocks(root, 0), _LONGEST_CONTROL), *notes] if links else []
    for link in root.css("a[href]") if links else ():
        if (last := link.last_child) is not None and last.is_text_node and not unmarked(last.text(), links):
            last.decompose()
    blocks = unbroken(_blocks(root, 0), _LONGEST_CONTROL)
    blocks += [replace(note, text=unmarked(note.text, links)) for note in notes]
    return Content(blocks, warnings=warnings, links=links, linked=linked)


def _marked_links(root: Node) -> dict[str, Link]:
    links: dict[str, Link] = {}
    for link in filter(_is_inline, root.css("a[href]")):
        if mark := link_marker(links, _text(link), link.attributes["href"] or ""):
            link.insert_child(mark)
    return links


def _is_outside(element: Node, root: Node) -> bool:
    parent = element.parent
    while parent is not None and parent.mem_id != root.mem_id:
        parent = parent.parent
    return parent is None


def _picture_name(picture: Node) -> str:
    source = picture.attributes.get("src") or ""
    return f'"{picture.attributes.get("alt") or source.partition("?")[0].rpartition("/")[2][:60]}"'


def _may_hold_text(picture: Node) -> bool:
    is_small = any(0 < _number(picture, side, 0) < least for side, least in (("width", 60), ("height", 16)))
    names = " ".join(picture.attributes.get(name) or "" for name in ("class", "alt")) + _picture_name(picture)
    is_a_cell = picture.parent is not None and picture.parent.tag == "td" and not picture.parent.text().strip()
    return is_a_cell or not (is_small or _DECORATION.search(names))


def _remove_site(parent: Node, *, is_inside: bool) -> None:
    for child in list(parent.iter()):
        if not child.is_element_node:
            continue
        # A dialog is part of the site, unless something on the page opens it to show figures.
        if LABEL in child.attributes and is_a_dialog(child) and _holds_figures(child):
            for part in child.css("nav, button:not([aria-expanded])"):
                part.decompose(recursive=False)
        elif _is_site(child, is_inside=is_inside):
            child.decompose(recursive=False)
        elif child.tag in ("table", "details"):
            for part in child.css("nav, [role=navigation]"):
                part.decompose(recursive=False)
        else:
            _remove_site(child, is_inside=is_inside or child.tag in ("article", "main", "section"))


def _holds_figures(element: Node) -> bool:
    return is_value(" ".join([element.text(), *(panel.attributes[LABEL] or "" for panel in element.css(f"[{LABEL}]"))]))


def _is_site(element: Node, *, is_inside: bool) -> bool:
    if element.attributes.get("role") in _SITE_ROLES or element.tag in ("nav", "dialog"):
        return True
    if element.css_first("h1, table"):
        return False
    text = "".join(element.text().split())
    if element.tag == "button":
        parents = (element.parent, element.parent and element.parent.parent)
        is_heading = any(parent and parent.tag in _HEADINGS for parent in parents)
        return not is_question(text) and "aria-expanded" not in element.attributes and not is_heading
    names = [*(element.attributes.get("class") or "").split(), element.id or ""]
    links = ["".join(link.text().split()) for link in element.css("a[href]")]
    if is_inside and sum(map(len, links)) < len(text) / 2:
        # Within the content, these also name a banner's offer or a list of prices.
        names = [name for name in names if not name.removeprefix("page-").startswith(("header", "menu", "social"))]
    if element.tag in ("header", "footer") or any(map(_SITE_NAME.fullmatch, names)):
        is_a_part = is_question(text) or (is_inside and element.tag == "header")
        return not is_a_part and not (element.css_first("sup") and not element.css_first("ul"))
    return len(links) >= 3 and sum(len(link) for link in links if not is_question(link)) > 0.8 * len(text)


def _linked_notes(body: Node) -> Iterator[Footnote]:
    """A figure that links to another place on the page is a marker, and that place is its footnote."""
    targets = {element.id: element for element in body.css("[id]")}
    for count, link in enumerate(body.css("a[href^='#']")):
        target = targets.get((link.attributes["href"] or "")[1:])
        if target is None or not _NOTE_LINK.fullmatch(link.text(strip=True)) or _INLINE.fullmatch(target.tag or ""):
            continue
        label = f"link{count}"
        (link.parent if link.parent and link.parent.tag == "sup" else link).replace_with(marker(label))
        target.decompose(recursive=False)
        yield Footnote(label, re.sub(r"^\s*(?:\ufdd0.*?\ufdd1|\[?\d{1,2}[.)\]]\s)|↩\ufe0e?", "", _text(target)))


def _blocks(parent: Node, depth: int) -> Iterator[Block]:
    if blocks := _grid(parent, depth) or list(filter(None, [_boxed_table([parent])])):
        yield from blocks
        return
    children = [child for child in parent.iter(include_text=True) if not child.is_comment_node]
    runs = [(is_inline, list(run)) for is_inline, run in groupby(children, key=_is_inline)]
    kept = [(inline, run) for inline, run in runs if not inline or any(_text(node).strip() for node in run)]
    for is_inline, neighbours in groupby(kept, key=lambda entry: entry[0]):
        nodes = [node for _, run in neighbours for node in run]
        if is_inline:
            yield from _paragraphs(nodes)
        else:
            yield from _stacked(nodes, depth)


def _stacked(elements: list[Node], depth: int) -> Iterator[Block]:
    for width, group in groupby(elements, key=lambda element: len(_boxes(element))):
        run = list(group)
        if width and (table := _boxed_table(run)):
            yield table
        else:
            yield from _cards(list(with_tiles_paired([list(_block(element, depth)) for element in run])), run)


def _cards(contents: list[list[Block]], elements: list[Node]) -> Iterator[Block]:
    """The heading of each in a set of like cards heads neither the next one's badge nor what comes after the set."""
    kinds = [(element.tag, *(element.attributes.get("class") or "").split()[:1]) for element in elements]
    for _, alike in groupby(zip(kinds, contents, strict=True), key=lambda pair: pair[0]):
        cards = [blocks for _, blocks in alike if blocks]
        firsts = [next((one for one in blocks[:-1][:2] if isinstance(one, Heading)), None) for blocks in cards]
        levels = {
            one.level if one and not (isinstance(one, Edge) or STAFF_MARKER.search(one.text)) else 0 for one in firsts
        }
        for blocks in cards:
            yield from blocks
            if len(cards) > 1 and len(levels) == 1 and 0 not in levels:
                yield Heading("", min(levels), is_inferred=True)


def _is_inline(node: Node) -> bool:
    if not node.is_element_node:
        return True
    return bool(_INLINE.fullmatch(node.tag or "")) and all(map(_is_inline, node.iter()))


def _block(element: Node, depth: int) -> Iterator[Block]:
    if LABEL not in element.attributes or (is_a_dialog(element) and not element.attributes[LABEL]):
        yield from _element(element, depth)
        return
    label = element.attributes[LABEL] or ""
    yield from [Heading(label, _LABEL_LEVEL)] if label else []
    yield from [Paragraph(label)] if is_value(label) and not is_question(label) else []
    yield from _under_label(_element(element, depth))
    yield Heading("", _LABEL_LEVEL + 2 * (not label))


def _under_label(blocks: Iterable[Block]) -> Iterator[Block]:
    """A panel's own headings come under its label, whatever their rank."""
    for block in blocks:
        yield replace(block, level=block.level + _LABEL_LEVEL + 2) if isinstance(block, Heading) else block


def _within(box: Node, blocks: list[Block]) -> list[Block]:
    """The heading of an article, a box or a row that holds a table ends with it."""
    match blocks:
        case [Paragraph() as first, Table(), *_] if box.tag == "tr" and is_label(first):
            return in_a_box(blocks)
        case [Heading() as first, _, *_] if box.tag == "article" and not STAFF_MARKER.search(first.text):
            return [*blocks, Heading("", max(first.level, 2), is_inferred=True)]
    return in_a_box(blocks, is_an_aside=box.attributes[BOX] == ASIDE) if BOX in box.attributes else blocks


def _element(element: Node, depth: int) -> Iterator[Block]:
    match element.tag:
        case str(tag) if tag in _HEADINGS:
            # One that is never closed holds all that follows it.
            held = _blocks(element, depth) if len(element.text()) > _LONGEST_BOX else ()
            inner = [block for block in held if not isinstance(block, Edge)]
            if len(inner) > 1 and not isinstance(inner[0], Table):
                yield from [Heading(inner[0].text, int(tag[1])), *inner[1:]]
            else:
                yield Heading(_text(element), int(tag[1]))
        case "summary" | "dt" | "button" | "caption" | "legend":
            yield Heading(_text(element), _LABEL_LEVEL, is_inferred=element.tag == "legend")
        case "details":
            blocks = list(_blocks(element, depth))
            yield from [*blocks[:1], *_under_label(blocks[1:]), Heading("", _LABEL_LEVEL)]
        case "pre" if not element.css("pre *"):
            yield from text_blocks(element.text())
        case "dl" | "fieldset":
            yield from [*_blocks(element, depth), Heading("", _LABEL_LEVEL, is_inferred=element.tag != "dl")]
        case "ul" | "ol":
            table = _boxed_table([item for item in element.iter() if item.is_element_node])
            yield from [table] if table else _items(element, depth)
        case "table" if not element.css("table, h1, h2")[1:]:
            captions = [Row([_text(caption)]) for caption in element.css("caption")]
            yield Table(captions + _rows(element))
        case _ if element.attributes.get("role") == "heading":
            yield Heading(_text(element), _number(element, "aria-level", 2))
        case _:
            yield from _within(element, list(_blocks(element, depth)))


def _boxes(element: Node) -> list[Node]:
    """Its children, if they could be the cells of a row."""
    children = [child for child in element.iter() if child.is_element_node and child.tag != "wbr"]
    if not 2 <= len(children) <= 8 or element.tag in ("dl", "table", "tbody", "ul", "ol", "body", *_HEADINGS):
        return []
    if element.text(deep=False).strip() or element.css_first(_NOT_IN_A_BOX):
        return []
    is_broken = element.css_first("br") is not None
    if is_broken and (any(one.tag == "br" for one in children) or not is_bare_value(_line_texts(children[-1])[0])):
        return []
    is_running_text = all(map(_is_inline, children)) and not _is_a_row(element) and element.tag != "li"
    if is_running_text and (element.tag in ("p", "td", "th") or " " in element.text(deep=False).replace("  ", "")):
        return []
    is_brief = all(len(child.text().strip()) <= _LONGEST_BOX and len(child.css("p, div")) <= 2 for child in children)
    return children if is_brief and not any(child.tag == "sup" for child in children) else []


def _is_a_row(element: Node) -> bool:
    names = f"{element.attributes.get('role')} {element.attributes.get('class')}"
    return COLUMNS in element.attributes or bool(re.search(r"(?:\b|_)(?:row|flex)\b", names))


def _boxed_table(elements: list[Node]) -> Table | None:
    """Labels and their values in neighbouring boxes."""
    rows: list[Row] = []
    for element in elements:
        if not (boxes := _boxes(element)) or (rows and len(boxes) != len(rows[0].cells)):
            return None
        contents = [list(_blocks(box, 0)) for box in boxes] if element.css_first("br") else []
        rows += unstacked(_row(boxes), contents, _line_texts(boxes[-1]))
    if not rows or any(is_finished(row.cells[0].rstrip(":")) or STAFF_MARKER.search(row.cells[0]) for row in rows):
        return None
    is_declared = all(map(_is_a_row, elements)) and len(rows) > 1
    labelled = [rows[0], *(row for row in rows if row.cells[0])]
    are_labelled = all(
        sum(map(str.isalpha, row.cells[0])) > 2 and not opens_with_value(row.cells[0]) for row in labelled
    )
    has_values = any(all(map(opens_with_value, filter(None, row.cells[1:]))) and any(row.cells[1:]) for row in rows)
    if (has_values and (are_labelled or len(rows) > 1)) or (len(rows) > 1 and addresses_in(Table(rows))):
        names = [box.attributes.get("data-label") or "" for box in _boxes(elements[0])]
        return Table([Row(names, is_header=True)] * all(names[1:]) + rows)
    is_table = any(element.attributes.get("role") == "row" for element in elements)
    return Table(rows) if is_table or (is_declared and are_labelled and len(rows[0].cells) == 2) else None


def _grid(element: Node, depth: int) -> list[Block]:
    """Cells that only the style sets in rows. Under a row of headings they are read down, unless they make a table."""
    width = _number(element, COLUMNS, 0)
    cells = [child for child in element.iter() if child.is_element_node] if width > 1 else []
    if len(cells) <= width or len(cells) % width:
        return []
    is_headed = [cell.tag in _HEADINGS for cell in cells] == [at < width for at in range(len(cells))]
    if not any(cell.css_first(f"{_NOT_IN_A_BOX}, br") for cell in cells[width * is_headed :]):
        rows = [_row(cells[start : start + width]) for start in range(0, len(cells), width)]
        has_values = any(opens_with_value(row.cells[-1]) and not (is_headed and is_value(row.cells[0])) for row in rows)
        if has_values and all(len(cell.css("p, div")) < 3 for cell in cells):
            return [Table(rows)]
    columns = [cells[at::width] for at in range(width)] if is_headed else []
    return [block for column in columns for block in _stacked(column, depth)]


def _row(boxes: list[Node]) -> Row:
    is_header = any(box.attributes.get("role") == "columnheader" for box in boxes)
    return Row(
        [" ".join(_text(box).split()) or _stand_in(box, is_in_a_table=False) for box in boxes], is_header=is_header
    )


def _is_beside_a_value(node: Node) -> bool:
    """There a link is a row's label or a column's name, and no button."""
    cell = node.parent
    if cell is not None and cell.tag not in ("td", "th"):
        cell = cell.parent
    if cell is None or cell.tag not in ("td", "th") or cell.parent is None:
        return False
    is_first = next(one for one in cell.parent.iter() if one.is_element_node).mem_id == cell.mem_id
    others = (one.text() for one in cell.parent.iter() if one.mem_id != cell.mem_id)
    return cell.tag == "th" or is_value(cell.text()) or (is_first and any(map(is_value, others)))


def _paragraphs(nodes: list[Node]) -> Iterator[Block]:
    lines: list[str] = []
    for line in _lines(nodes):
        text = " ".join("".join(text for text, _ in line).split())
        printed = [tags for text, tags in line if plain(text).strip(": ")]
        is_control = (
            all("a" in tags for tags in printed)
            and len(text.split()) <= _LONGEST_CONTROL
            and not _is_beside_a_value(nodes[0])
        )
        if text and printed and all(tags & {"b", "strong", "big"} for tags in printed) and looks_like_heading(text):
            yield from (as_list_item(whole) or Paragraph(whole) for whole in whole_lines(lines))
            is_only_bold = not all("big" in tags for tags in printed)
            yield Heading(text, _LABEL_LEVEL + is_only_bold, is_inferred=True, is_only_bold=is_only_bold)
            lines = []
        elif is_errand(text) or not (is_control and plain(text).replace("&", "").replace(" ", "").isalpha()):
            lines.append(text)
    yield from (as_list_item(whole) or Paragraph(whole) for whole in whole_lines(lines))


def _lines(nodes: Iterable[Node]) -> list[list[tuple[str, frozenset[str]]]]:
    """The pieces of text between line breaks, each with the tags around it."""
    lines: list[list[tuple[str, frozenset[str]]]] = [[]]
    waiting = [(node, frozenset[str]()) for node in nodes][::-1]
    while waiting:
        node, tags = waiting.pop()
        if node.tag == "br":
            lines.append([])
        elif node.is_element_node and node.tag != "sup":
            inner = tags if node.tag == "a" and "href" not in node.attributes else tags | {node.tag or ""}
            waiting += [(child, inner) for child in node.iter(include_text=True)][::-1]
        else:
            lines[-1].append((_text(node), tags))
    return lines


def _line_texts(cell: Node) -> list[str]:
    return ["".join(text for text, _ in line) for part in cell.css("p") or [cell] for line in _lines([part])]


def _items(parent: Node, depth: int) -> Iterator[Block]:
    items = [item for item in parent.iter(include_text=True) if _text(item).strip()]
    for count, item in enumerate(items, _number(parent, "start", 1)):
        blocks = list(_block(item, depth + 1) if item.is_element_node else _paragraphs([item]))
        if blocks and isinstance(first := blocks[0], Paragraph) and not is_question(first.text):
            blocks[0] = ListItem(first.text, depth, str(count) if parent.tag == "ol" else None)
        yield from blocks


def _rows(table: Node) -> list[Row]:
    rows: list[Row] = []
    indents: list[int] = []
    spans: dict[tuple[int, int], str] = {}
    for index, row in enumerate(table.css("tr")):
        cells: list[str] = []
        elements = [cell for cell in row.iter() if cell.tag in ("td", "th")]
        _drop_column_names(elements, next((above.cells for above in rows if above.is_header), []))
        contents = [list(_blocks(cell, 0)) for cell in elements]
        for cell, blocks in zip(elements, contents, strict=True):
            while (index, len(cells)) in spans:
                cells.append(spans.pop((index, len(cells))))
            text = cell_text(blocks) or _stand_in(cell, is_in_a_table=len(elements) > 2 and bool(cells and cells[0]))
            text = text if cells else with_its_bullet(text, cell.text())
            for _ in range(_span(cell, "colspan")):
                spans.update({(index + down, len(cells)): text for down in range(1, _span(cell, "rowspan"))})
                cells.append(text)
        while (index, len(cells)) in spans:
            cells.append(spans.pop((index, len(cells))))
        names = elements[1:] if cells[1:] else elements
        is_declared = bool(row.parent and row.parent.tag == "thead") or {cell.tag for cell in names} == {"th"}
        is_bold = not rows and all(isinstance(block, Heading) for blocks in contents for block in blocks)
        is_header = is_declared and not (rows and any(map(is_value, cells)) and not rows[-1].is_header)
        typed = _line_texts(elements[-1]) if elements else []
        rows += unstacked(Row(cells, is_header=is_header or (is_bold and names_columns(cells))), contents, typed)
        indents += [max((_number(cell, INDENT, 0) for cell in elements), default=0)] * (len(rows) - len(indents))
    mark_indented(rows, indents)
    return rows


def _drop_column_names(cells: list[Node], names: list[str]) -> None:
    """For a narrow screen, each cell may repeat the name of its column."""
    firsts = [next((one for one in cell.iter(include_text=True) if one.text().strip()), None) for cell in cells]
    for first, cell, name in zip(firsts, cells, names, strict=False):
        if first and first.is_element_node and first.text().strip(": \n") == name != cell.text().strip(": \n"):
            first.decompose(recursive=False)


def _stand_in(cell: Node, *, is_in_a_table: bool) -> str:
    return STRUCK if cell.css_first(f"[{STRUCK_OUT}=yes]") else PICTURE * (is_in_a_table and UNREAD in cell.attributes)


def _span(cell: Node, attribute: str) -> int:
    return min(max(_number(cell, attribute, 1), 1), _WIDEST_SPAN)


def _number(element: Node, attribute: str, default: int) -> int:
    value = (element.attributes.get(attribute) or "").removesuffix("px")
    return int(value) if value.isdecimal() and len(value) < 10 else default


def _text(node: Node) -> str:
    if not node.is_element_node:
        return with_usual_signs(node.text()) if node.is_text_node else ""
    text = "".join(map(_text, node.iter(include_text=True)))
    if node.tag == "sup":
        return raised(text)
    return text if _INLINE.fullmatch(node.tag or "") and node.tag != "br" else f" {text} "
