"""What the end of a column or a page breaks in two."""

from collections.abc import Sequence

from counterfoil.knowledge.formats.blocks import Block, Footnote, ListItem, Paragraph, Table
from counterfoil.knowledge.formats.pdf.grids import Item
from counterfoil.knowledge.formats.pdf.page import Phrase, into_lines
from counterfoil.knowledge.formats.sentences import split_sentences
from counterfoil.knowledge.formats.tables import opens_with_header
from counterfoil.knowledge.formats.wording import ITEM_START, carries_on, is_cut, is_finished, join_lines


def broken_line(before: Sequence[Item], after: Sequence[Item]) -> Phrase | None:
    """The line at the foot of the last column of some text, if its sentence goes on at the head of the next text."""
    own, others = ([item for item in items if isinstance(item, Phrase)] for items in (before, after))
    if not own or not others:
        return None
    margin = min(phrase.box.left for phrase in others)
    head = into_lines(one for one in others if one.box.left < margin + 4 * one.style.size)[0].phrases[0]
    edge = max(own, key=lambda phrase: phrase.box.right).box
    *column, foot = sorted((one for one in own if one.box.shared_width(edge) >= 0), key=lambda one: one.box.y)
    is_full = foot.box.right + head.words[0].box.width + foot.style.size > edge.right
    if foot.style != head.style or ITEM_START.match(head.text) or not is_full:
        return None
    is_prose = any(carries_on(one.text) for one in (*column, foot)) and len(foot.words) > 2
    is_open = not is_finished(foot.text) or foot.text.endswith(".m.")
    return foot if is_cut(foot.text, head.text) or (is_prose and is_open) else None


def append_column(blocks: list[Block], column: list[Block], *, is_run_on: bool) -> None:
    """Mends the sentence or the table that the end of a column broke."""
    last = next((block for block in reversed(blocks) if not isinstance(block, Footnote)), None)
    match last, column[0]:
        case Paragraph() | ListItem(), Paragraph() as first:
            assert isinstance(last, Paragraph | ListItem)
            if (is_run_on and last is blocks[-1]) or is_cut(last.text, first.text):
                rest, *others = split_sentences(first.text)
                last.text = join_lines([last.text, rest])
                column = [Paragraph(" ".join(others), first.page), *column[1:]] if others else column[1:]
        case Table(rows=above), Table(rows=below) if len(above[-1].cells) == len(below[0].cells):
            if opens_with_header(below) and not any(row.cells == below[0].cells for row in above):
                below[0].is_header = True
            elif all(carries_on(cell) for cell in below[0].cells if cell):
                broken = zip(above[-1].cells, below.pop(0).cells, strict=True)
                above[-1].cells = [join_lines(list(halves)) for halves in broken]
            above.extend(below)
            column = column[1:]
    blocks.extend(column)
