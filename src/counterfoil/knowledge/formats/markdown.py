"""Markdown, with tables, footnotes, embedded HTML and front matter."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.tree import SyntaxTreeNode

from counterfoil.base.errors import Invalid
from counterfoil.base.patterns import regex
from counterfoil.base.text_files import decode
from counterfoil.knowledge.formats.blocks import (
    PICTURE,
    STRUCK,
    Block,
    Content,
    Heading,
    ListItem,
    Paragraph,
    Row,
    Table,
    cell_text,
)
from counterfoil.knowledge.formats.boxes import in_a_box
from counterfoil.knowledge.formats.html import read_fragment
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.links import link_marker
from counterfoil.knowledge.formats.omissions import unread_pictures
from counterfoil.knowledge.formats.parsed import Link
from counterfoil.knowledge.formats.stacks import typed_lines, unstacked
from counterfoil.knowledge.formats.symbols import CROSS, TICK, described_sign, named_sign
from counterfoil.knowledge.formats.tables import with_its_bullet
from counterfoil.knowledge.formats.text import is_double_spaced, text_blocks, unbroken
from counterfoil.knowledge.formats.wording import (
    as_list_item,
    looks_like_heading,
    on_one_line,
    opens_with_value,
    raised,
    whole_lines,
)

_FRONT_MATTER = regex(r"\A\s*---\n((?:[\w-]+:.*\n|[ \t-].*\n)+?)---\n")
_TITLE = regex(r"^title:\s*[\"']?(.+?)[\"']?\s*$", re.MULTILINE)
_FOOTNOTE_LINE = regex(r"^(?=\[\^\w+\]:|\[\d+\](?::(?! *<?http)| ))", re.MULTILINE)
_RAISED = regex(r"<sup>(.*?)</sup>|(?<=\d)\^(\d\d)\^", re.IGNORECASE)
_EMOJI = regex(r"(?<!\w):(white_check_mark|heavy_check_mark|x|heavy_multiplication_x):(?!\w)")
_TASK = regex(r"^\[([ xX])\] ")
_HEADING = regex(r"^#{1,6} ", re.MULTILINE)
_WRAPPER = regex(r"<(/?)(?:div|details|section|del|s|strike|span)\b", re.IGNORECASE)
_AFTER_A_LABEL = regex(r": |\.{4}[. ]*")
_BOLD_LEVEL = 7


def read_markdown(data: bytes, limits: Limits) -> Content:
    text, title = decode(data).replace("\u00a0", " "), None
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], next(iter(_TITLE.findall(front[1])), None)
    if not _HEADING.search(text) and is_double_spaced(text) and not re.search(r"~~|<\w|!\[", text):
        return Content(text_blocks(text), title)
    limits.check_cells(sum(line.strip("| ").count("|") + 1 for line in text.split("\n") if "|" in line))
    text = _RAISED.sub(lambda found: raised(found[1] or found[2] or ""), _FOOTNOTE_LINE.sub("\n\\\\", text))
    reader = _Reader(_EMOJI.sub(lambda found: named_sign(found[1]), text), limits)
    blocks = unbroken(reader.blocks(reader.root, 0))
    content = Content(blocks, title, list(dict.fromkeys(reader.warnings)) + unread_pictures(reader.pictures))
    if reader.links:
        reader.marks_links = True
        content.links, content.linked = reader.links, unbroken(reader.blocks(reader.root, 0))
    return content


class _Reader:
    def __init__(self, text: str, limits: Limits) -> None:
        def refuse_deeper(state: StateBlock, *_: Any) -> bool:
            limits.check_nesting(state.level // 2)
            return False

        # Past its own limit of nesting the parser drops the rest of the file, and says nothing.
        self._parser = MarkdownIt("commonmark", {"maxNesting": 2 * limits.nesting + 10})
        self._parser.enable(["table", "strikethrough"]).disable("code")
        self._parser.block.ruler.before("table", "nesting", refuse_deeper)
        self._limits, self._lines = limits, text.split("\n")
        self._styles = "".join(re.findall(r"^<style>[^<]*</style>", text, re.MULTILINE))
        self.root = SyntaxTreeNode(self._parser.parse(text))
        self.warnings: list[str] = []
        self.pictures: list[str] = []
        self.links: dict[str, Link] = {}
        self.marks_links = False

    def blocks(self, parent: SyntaxTreeNode, depth: int) -> Iterator[Block]:
        children, position = parent.children, 0
        while position < len(children):
            end = _end_of_html(children, position) if children[position].type == "html_block" else None
            if end is None:
                yield from self._block(children[position], depth)
            else:
                yield from self._html("".join(map(self._rendered, children[position : end + 1])))
            position = (position if end is None else end) + 1

    def _block(self, node: SyntaxTreeNode, depth: int) -> Iterator[Block]:
        match node.type:
            case "heading":
                yield Heading(self._text(node), int(node.tag[1]))
            case "paragraph" if _are_prices(lines := self._lines_of(node.children[0])):
                yield from map(Paragraph, whole_lines(lines))
            case "paragraph" if (text := self._text(node)).strip():
                is_heading = _is_bold(node) and looks_like_heading(text)
                yield Heading(text, _BOLD_LEVEL, is_only_bold=True) if is_heading else Paragraph(text)
            case "bullet_list" | "ordered_list":
                yield from self._items(node, depth)
            case "table":
                rows = [(row, part.type == "thead") for part in node.children for row in part.children]
                yield Table([part for row, is_header in rows for part in self._rows(row, is_header=is_header)])
            case "fence":
                yield from text_blocks(node.content)
            case "blockquote":
                yield from in_a_box(list(self.blocks(node, depth)), is_an_aside=True)

    def _lines_of(self, inline: SyntaxTreeNode) -> list[str]:
        """Empty where styles may hide or strike out some of it."""
        if any(part.type == "html_inline" and _is_styled(part.content) for part in inline.walk()):
            return []
        return "".join("\n" if part.type.endswith("break") else self._text(part) for part in inline.children).split(
            "\n"
        )

    def _items(self, parent: SyntaxTreeNode, depth: int) -> Iterator[Block]:
        for item in parent.children:
            for block in self.blocks(item, depth + 1):
                if isinstance(block, Paragraph):
                    text = _TASK.sub(lambda box: f"{CROSS if box[1] == ' ' else TICK} ", block.text)
                    typed = as_list_item(text) or ListItem(text, number=item.info or None)
                    yield ListItem(typed.text, depth, typed.number)
                else:
                    yield block

    def _rows(self, row: SyntaxTreeNode, *, is_header: bool) -> list[Row]:
        line = row.map[0] if row.map else 0
        if any(
            map(
                str.strip,
                re.split(r"(?<!\\)\|", self._lines[line].lstrip("> \t").removeprefix("|"))[len(row.children) :],
            )
        ):
            raise Invalid(
                f'The row "{self._lines[line].strip()[:60]}" has more cells than its header. '
                "Name every column, or write a | inside a cell as \\|."
            )
        texts = [self._text(cell).strip() or STRUCK * any(map(_is_struck, cell.walk())) for cell in row.children]
        texts[0] = with_its_bullet(texts[0], self._text(row.children[0]).replace("\xa0\xa0", "• ", 1))
        typed = self._text(row.children[-1]).split("\n")
        return unstacked(Row([*map(on_one_line, texts)], is_header=is_header), [*map(typed_lines, texts)], typed)

    def _rendered(self, node: SyntaxTreeNode) -> str:
        return str(self._parser.renderer.render(node.to_tokens(), self._parser.options, {}))

    def _html(self, fragment: str) -> list[Block]:
        content = read_fragment(self._styles + fragment, self._limits)
        self.warnings += content.warnings
        self.links |= content.links
        return content.linked if self.marks_links and content.links else content.blocks

    def _text(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text" | "code_inline":
                return node.content
            case "softbreak" | "hardbreak":
                return " "
            case "inline" if any(part.type == "html_inline" and _is_styled(part.content) for part in node.walk()):
                tag = "td" if node.parent and node.parent.type in ("td", "th") else "caption"
                return cell_text(self._html(f"<table><{tag}>{self._rendered(node)}"))
            case "html_inline":
                return "\n" if node.content.lower().startswith("<br") else ""
            case "image":
                return self._picture(node)
            case "link":
                text = "".join(map(self._text, node.children))
                return text + link_marker(self.links, text, str(node.attrs["href"])) * self.marks_links
            case "s":
                return ""
        return "".join(map(self._text, node.children))

    def _picture(self, node: SyntaxTreeNode) -> str:
        name = str(node.attrs["src"]).rpartition("/")[2][:60]
        line = node.parent
        is_a_cell = line and len(line.children) == 1 and line.parent and line.parent.type in ("td", "th")
        if is_a_cell and (sign := described_sign(node.content) or named_sign(name)):
            return sign
        self.pictures.append(f'"{node.content or name}"')
        return PICTURE if is_a_cell else ""


def _end_of_html(nodes: list[SyntaxTreeNode], start: int) -> int:
    """A tag that may hide or label what it wraps can have Markdown inside it, between blank lines."""
    if not _is_styled(nodes[start].content):
        return start
    depth = 0
    for position in range(start, len(nodes)):
        if nodes[position].type == "html_block":
            depth += sum(-1 if closes else 1 for closes in _WRAPPER.findall(nodes[position].content))
            if depth <= 0:
                return position
    return start


def _are_prices(lines: list[str]) -> bool:
    """Markdown runs lines together, but not so its writer, if most are a label and a value."""
    values = (_AFTER_A_LABEL.split(line, maxsplit=1)[1:] for line in lines)
    return len(lines) > 1 and sum(any(map(opens_with_value, each)) for each in values) > len(lines) / 2


def _is_styled(html: str) -> bool:
    return bool(re.search(r"<(?:del|s|strike|small|img|details)\b|\s(?:style|class|hidden|color|face)\b", html, re.I))


def _is_struck(node: SyntaxTreeNode) -> bool:
    return node.type == "s"


def _is_bold(paragraph: SyntaxTreeNode) -> bool:
    parts = [part for part in paragraph.children[0].children if part.type != "text" or part.content.strip(" :")]
    return [part.type for part in parts] == ["strong"]
