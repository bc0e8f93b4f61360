"""Markdown, with tables, footnotes and front matter."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from counterfoil.base.text_files import decode
from counterfoil.knowledge.formats.blocks import Block, Content, Heading, ListItem, Paragraph, Row, Table, marker

_FRONT_MATTER = re.compile(r"\A\s*---\n((?:[\w-]+:.*\n|[ \t-].*\n)+?)---\n")
_TITLE = re.compile(r"^title:\s*[\"']?(.+?)[\"']?\s*$", re.MULTILINE)
_FOOTNOTE_LINE = re.compile(r"^(?=\[\^\w+\]:)", re.MULTILINE)
_RAISED = re.compile(r"<sup>(.*?)</sup>", re.IGNORECASE)
_BOLD_LEVEL = 7


def read_markdown(data: bytes) -> Content:
    text, title = decode(data), None
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], next(iter(_TITLE.findall(front[1])), None)
    text = _RAISED.sub(lambda found: marker(found[1]), _FOOTNOTE_LINE.sub("\n\\\\", text))
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code").parse(text)
    return Content(list(_blocks(SyntaxTreeNode(tokens), 0)), title)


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
                yield Paragraph(node.content)
            case "blockquote":
                yield from _blocks(node, depth)


def _items(parent: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    for item in parent.children:
        for block in _blocks(item, depth + 1):
            yield ListItem(block.text, depth, item.info or None) if isinstance(block, Paragraph) else block


def _is_bold_line(paragraph: SyntaxTreeNode) -> bool:
    parts = [part for part in paragraph.children[0].children if part.type != "text" or part.content.strip(" :")]
    text = _text(paragraph)
    return [part.type for part in parts] == ["strong"] and len(text) <= 120 and not text.endswith(".")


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
