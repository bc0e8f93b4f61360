"""Markdown, with tables, footnotes and front matter."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from counterfoil.base.text_files import decode
from counterfoil.knowledge.formats.blocks import Block, Content, Heading, ListItem, Paragraph, Row, Table
from counterfoil.knowledge.formats.text import is_double_spaced, text_blocks, unbroken
from counterfoil.knowledge.formats.wording import as_list_item, looks_like_heading, raised

_FRONT_MATTER = re.compile(r"\A\s*---\n((?:[\w-]+:.*\n|[ \t-].*\n)+?)---\n")
_TITLE = re.compile(r"^title:\s*[\"']?(.+?)[\"']?\s*$", re.MULTILINE)
_FOOTNOTE_LINE = re.compile(r"^(?=\[\^\w+\]:|\[\d+\](?::(?! *<?http)| ))", re.MULTILINE)
_RAISED = re.compile(r"<sup>(.*?)</sup>", re.IGNORECASE)
_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_BOLD_LEVEL = 7


def read_markdown(data: bytes) -> Content:
    text, title = decode(data).replace("\u00a0", " "), None
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], next(iter(_TITLE.findall(front[1])), None)
    if not _HEADING.search(text) and is_double_spaced(text):
        return Content(text_blocks(text), title)
    text = _RAISED.sub(lambda found: raised(found[1]), _FOOTNOTE_LINE.sub("\n\\\\", text))
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code").parse(text)
    return Content(unbroken(_blocks(SyntaxTreeNode(tokens), 0)), title)


def _blocks(parent: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "heading":
                yield Heading(_text(node), int(node.tag[1]))
            case "paragraph":
                yield Heading(_text(node), _BOLD_LEVEL) if _is_bold_line(node) else Paragraph(_text(node))
            case "bullet_list" | "ordered_list":
                yield from _items(node, depth)
            case "table":
                rows = [(row, part.type == "thead") for part in node.children for row in part.children]
                yield Table([Row([_text(cell) for cell in row.children], is_header=head) for row, head in rows])
            case "fence":
                yield from text_blocks(node.content)
            case "html_block":
                from counterfoil.knowledge.formats.html import html_blocks

                yield from html_blocks(node.content)
            case "blockquote":
                yield from _blocks(node, depth)


def _items(parent: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    for item in parent.children:
        for block in _blocks(item, depth + 1):
            if isinstance(block, Paragraph):
                typed = as_list_item(block.text) or ListItem(block.text, number=item.info or None)
                yield ListItem(typed.text, depth, typed.number)
            else:
                yield block


def _is_bold_line(paragraph: SyntaxTreeNode) -> bool:
    parts = [part for part in paragraph.children[0].children if part.type != "text" or part.content.strip(" :")]
    return [part.type for part in parts] == ["strong"] and looks_like_heading(_text(paragraph))


def _text(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "softbreak" | "hardbreak":
            return " "
        case "html_inline":
            return " " if node.content.lower().startswith("<br") else ""
        case "image" | "s":
            return ""
    return "".join(map(_text, node.children))
