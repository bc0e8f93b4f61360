"""From the glyphs and shapes that a PDF draws to words and rules."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from pdfminer.layout import LTChar, LTCurve

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import STRUCK
from counterfoil.knowledge.formats.pdf.drawn_marks import Shape, drawn_bullets, drawn_signs, struck_by
from counterfoil.knowledge.formats.pdf.grids import cell_around
from counterfoil.knowledge.formats.pdf.icons import pictured_sign
from counterfoil.knowledge.formats.pdf.page import Box, Page, Phrase, Style, Word, into_lines, side_by_side
from counterfoil.knowledge.formats.pdf.painting import Paint, Painting, colour_of
from counterfoil.knowledge.formats.pdf.visibility import seen_on
from counterfoil.knowledge.formats.symbols import as_drawn
from counterfoil.knowledge.formats.wording import opens_with_value

UNREADABLE = "\ufffd"

_BOLD = regex(r"bold|black|heavy|demi|-bd|-sb", re.IGNORECASE)
_MONOSPACED = regex(r"courier|mono(?!type)|consol", re.IGNORECASE)
_PICTURE_FONT = regex(r"dings|dingbats|sorts|marlett", re.IGNORECASE)
_THICKEST_RULE = 3.0
_WHITE = (1.0, 1.0, 1.0)
_BAND = 8
_MARGIN, _LARGE = 40, 18

_Place = Callable[[tuple[float, float, float, float]], Box]


@dataclass(slots=True)
class _Glyph:
    text: str
    box: Box
    style: Style
    is_struck: bool = False


def read_page(painting: Painting, number: int) -> Page:
    seen = seen_on(painting)
    turns = [_turn(paint) for paint in seen.glyphs]
    turn = next(iter(Counter(turns).most_common(1)), (0, 0))[0] or 0
    place = _placer(painting, turn)
    box = place((0, 0, painting.width, painting.height))
    glyphs = _printed_once([_glyph(paint, place) for paint, own in zip(seen.glyphs, turns, strict=True) if own == turn])
    curves = [paint.part for paint in seen.shapes if isinstance(paint.part, LTCurve)]
    shapes = [_shape(curve, place) for curve in curves]
    marks = _strike_out(glyphs, shapes, [place(area) for area in painting.strikes])
    words = _with_prices_replaced([word for word in _words(glyphs) if box.holds(word.box)])
    for sign, parts in drawn_signs([shape for shape in shapes if id(shape) not in marks]) if words else ():
        words += _beside_text(sign, Box.around(part.box for part in parts), words)
    words += list(drawn_bullets(shapes, words))
    rules = _rules([curve for curve, shape in zip(curves, shapes, strict=True) if id(shape) not in marks], place, box)
    pictures = []
    for picture, area in ((paint.picture, place(paint.box)) for paint in seen.shapes if paint.picture):
        sign = pictured_sign(area, picture) if words and not turn else ""
        signs = _beside_text(sign, area, words) if sign else []
        words += signs
        pictures += [] if signs else [area]
    may_be_a_scan = sum(one.width * one.height for one in pictures) > box.width * box.height / 20 or len(curves) > 200
    panels = [shape.box for shape in shapes if shape.box.width > 60 and shape.box.height > 20]
    has_images = may_be_a_scan or (bool(pictures) and not words)
    page = Page(number, box, words, rules, has_images, pictures, seen.unseen, panels)
    if words and (turned := [paint for paint, own in zip(seen.glyphs, turns, strict=True) if own != turn]):
        _read_turned(turned, page, painting, place)
    return page


def _read_turned(paints: list[Paint], page: Page, painting: Painting, place: _Place) -> None:
    """Text that runs another way than most of the page is read where it has a cell to itself, as a header may.

    In the margin it is a printer's mark, and in large type a watermark.
    """
    body = Box(_MARGIN, _MARGIN, page.box.right - _MARGIN, page.box.bottom - _MARGIN)
    cells: dict[Box | None, list[Paint]] = defaultdict(list)
    for paint in paints:
        box = place(paint.box)
        if body.holds(box):
            cells[None if _turn(paint) is None else cell_around(box, page.rules)].append(paint)
    for cell, own in cells.items():
        upright = _placer(painting, _turn(own[0]) or 0)
        words = [w for w in _words(_printed_once([_glyph(paint, upright) for paint in own])) if w.box.height < _LARGE]
        if cell is None or any(cell.holds(word.box) for word in page.words):
            page.has_turned_text |= bool(words)
        elif words:
            text = " ".join(Phrase(line.words).text for line in into_lines(Phrase([word]) for word in words))
            half = words[0].style.size / 2
            page.words.append(
                Word(text, Box(cell.x - half, cell.y - half, cell.x + half, cell.y + half), words[0].style)
            )


def _turn(paint: Paint) -> int | None:
    """Quarter turns anticlockwise, or None for slanting text."""
    assert isinstance(paint.part, LTChar)
    along, up = paint.part.matrix[:2]
    along, up = (up, -along) if paint.runs_down else (along, up)
    if abs(up) <= 0.05 * abs(along):
        return 0 if along > 0 else 2
    if abs(along) <= 0.05 * abs(up):
        return 1 if up > 0 else 3
    return None


def _placer(painting: Painting, turn: int) -> _Place:
    width, height = painting.width, painting.height
    placers: list[_Place] = [
        lambda at: Box(at[0], height - at[3], at[2], height - at[1]),
        lambda at: Box(at[1], at[0], at[3], at[2]),
        lambda at: Box(width - at[2], at[1], width - at[0], at[3]),
        lambda at: Box(height - at[3], width - at[2], height - at[1], width - at[0]),
    ]
    return placers[turn]


def _glyph(paint: Paint, place: _Place) -> _Glyph:
    part, box = paint.part, place(paint.box)
    assert isinstance(part, LTChar)
    font = str(part.fontname)
    style = _style(f"{font} bold" if paint.is_outlined else font, round(box.height * 2) / 2, _colour(part))
    return _Glyph(_character(part.get_text(), font), box, style)


def _shape(curve: LTCurve, place: _Place) -> Shape:
    points = [place((x, y, x, y))[:2] for x, y in curve.pts] if len(curve.pts) < 80 else []
    is_white = _is_white(curve.stroking_color if curve.stroke else curve.non_stroking_color)
    return Shape(place(curve.bbox), points, curve.fill, is_white)


def _printed_once(glyphs: list[_Glyph]) -> list[_Glyph]:
    """Some programs make bold type, or a shadow, by printing the text again a little to one side."""
    kept: list[_Glyph] = []
    printed: dict[tuple[str, int, int], list[_Glyph]] = defaultdict(list)
    for glyph in glyphs:
        box = glyph.box
        x, y = int(box.left // _BAND), int(box.top // _BAND)
        near = (
            one
            for across in (x - 1, x, x + 1)
            for down in (y - 1, y, y + 1)
            for one in printed.get((glyph.text, across, down), ())
        )
        reach = min(0.65 * box.width, 0.2 * box.height) + 0.01
        first = next(
            (
                one
                for one in near
                if abs(one.box.left - box.left) < reach and abs(one.box.top - box.top) < 0.2 * box.height
            ),
            None,
        )
        if first is None and box.height >= 1:
            kept.append(glyph)
            printed[glyph.text, x, y].append(glyph)
        elif first and first.box != box:
            first.style = first.style._replace(bold=True)
    return kept


def _strike_out(glyphs: list[_Glyph], shapes: list[Shape], areas: list[Box]) -> set[int]:
    """Gives the ids of the shapes that did it."""
    bands: dict[int, list[_Glyph]] = defaultdict(list)
    for glyph in glyphs:
        glyph.is_struck = any(area.holds(glyph.box) for area in areas)
        for band in (
            range(int(glyph.box.top // _BAND), int(glyph.box.bottom // _BAND) + 1)[:20] if glyph.text.strip() else ()
        ):
            bands[band].append(glyph)
    strikes = set()
    for shape in shapes:
        level = bands.get(int(shape.box.y // _BAND), [])
        for index in struck_by(shape, [glyph.box for glyph in level]):
            level[index].is_struck = True
            strikes.add(id(shape))
    return strikes


def _words(glyphs: list[_Glyph]) -> Iterator[Word]:
    last: Word | None = None
    space: Box | None = None
    struck: Word | None = None
    for glyph in glyphs:
        text, box = glyph.text, glyph.box
        if not text.strip():
            space = box if text else space
            continue
        spaced = space is not None and space.left + 0.05 * box.height < box.left < space.right + box.height
        if glyph.is_struck:
            if struck and _is_next(struck.box, box):
                struck.text, struck.box = struck.text + text, struck.box._replace(right=box.right)
            else:
                yield from _struck_price(struck, last)
                struck = Word(text, box, glyph.style)
        elif last and not struck and not spaced and last.style == glyph.style and _adjoins(last.box, box):
            last.text += text
            last.box = last.box._replace(right=max(box.right, last.box.right))
        else:
            # The next word takes the place of struck ones, whose gap would look like a new column.
            takes_place = struck is not None and _is_next(struck.box, box)
            wide = box._replace(left=struck.box.left) if struck and takes_place else box
            yield from _struck_price(None if takes_place else struck, last)
            yield (last := Word(text, wide, glyph.style, spaced or takes_place))
            struck = None
        space = None
    yield from _struck_price(struck, last)


def _struck_price(struck: Word | None, before: Word | None) -> list[Word]:
    """One that stands alone keeps its place in its table."""
    if struck is None or not opens_with_value(struck.text) or (before and _is_next(before.box, struck.box)):
        return []
    return [Word(STRUCK, struck.box, struck.style)]


def _with_prices_replaced(words: list[Word]) -> list[Word]:
    """A new price that is written just over or under a struck one, on a line of its own, takes its place."""
    replaced = set()
    for old in (word for word in words if word.text == STRUCK):
        near = [
            w
            for w in words
            if w.text != STRUCK and w.box.shared_width(old.box) > 0 and abs(w.box.y - old.box.y) < 1.6 * old.box.height
        ]
        for new in (word for word in near if opens_with_value(word.text)):
            line = [word for word in words if word is not old and side_by_side(word.box, new.box)]
            if all(word.box.left >= new.box.left for word in line):
                for word in line:
                    word.box = word.box._replace(top=old.box.bottom - word.box.height, bottom=old.box.bottom)
                replaced.add(id(old))
                break
    return [word for word in words if id(word) not in replaced]


def _is_next(before: Box, glyph: Box) -> bool:
    return -0.5 * glyph.height < glyph.left - before.right < 1.2 * glyph.height and before.shared_height(glyph) > 0


def _adjoins(word: Box, glyph: Box) -> bool:
    size = glyph.height
    return -0.5 * size < glyph.left - word.right < 0.12 * size and abs(glyph.bottom - word.bottom) < 0.15 * size


def _beside_text(sign: str, box: Box, words: list[Word]) -> list[Word]:
    """A drawn sign, as a word on the line that it is nearest to. One that is beside no text is an ornament."""
    nearest = min(words, key=lambda word: abs(word.box.y - box.y) + abs(word.box.x - box.x) / 100)
    level = nearest.box if nearest.box.shared_height(box) > 0 else box
    word = Word(sign, box._replace(top=level.top, bottom=level.bottom), nearest.style._replace(bold=False), spaced=True)
    return [word] if nearest.box.shared_height(box) > -nearest.box.height else []


@lru_cache(maxsize=4096)
def _character(text: str, font: str) -> str:
    if not text.strip():
        return text
    code = re.fullmatch(r"\(cid:(\d+)\)", text)
    if _PICTURE_FONT.search(font):
        return as_drawn(chr(int(code[1])) if code and "dingbats" in font.lower() else "•" if code else text[0], font)
    if unicodedata.category(text[0]) == "Co":
        return as_drawn(text[0], font)
    if text in ("(cid:127)", "\x7f"):
        return "•"
    if code:
        return UNREADABLE
    if "\ufb00" <= text[0] <= "\ufb06":
        return unicodedata.normalize("NFKC", text)
    printed = "".join(character for character in text if unicodedata.category(character) not in ("Cc", "Cn", "Cs"))
    return as_drawn(printed.replace("\ufe0f", ""), "")


@lru_cache(maxsize=4096)
def _style(font: str, size: float, colour: tuple[float, ...]) -> Style:
    return Style(size, bool(_BOLD.search(font)), colour, bool(_MONOSPACED.search(font)))


def _colour(glyph: LTChar) -> tuple[float, ...]:
    paint = glyph.graphicstate.ncolor
    tint = 1 - paint if isinstance(paint, int | float) and glyph.ncs.name in ("Separation", "DeviceN") else 0
    return tuple(round(part, 1) for part in colour_of(paint, glyph.ncs) or (tint,) * 3)


def _rules(shapes: list[LTCurve], place: _Place, page: Box) -> list[Box]:
    rules: list[Box] = []
    fills: list[tuple[Box, object]] = []
    for shape in shapes:
        box = place(shape.bbox)
        if box.height <= _THICKEST_RULE < box.width:
            rules.append(Box(box.left, box.y, box.right, box.y))
        elif box.width <= _THICKEST_RULE < box.height:
            rules.append(Box(box.x, box.top, box.x, box.bottom))
        elif min(box.width, box.height) <= _THICKEST_RULE or not _is_square_cornered(shape):
            continue
        elif shape.stroke:
            rules.extend(_edges(box))
        elif box.width * box.height < page.width * page.height / 4 and not _is_white(shape.non_stroking_color):
            # Word processors shade each line of a shaded cell again.
            repeats = any(paint == shape.non_stroking_color and outer.holds(box) for outer, paint in fills[-50:])
            fills.append((box, shape.non_stroking_color))
            rules.extend([] if repeats else _edges(box))
    return rules


def _is_white(paint: object) -> bool:
    return paint in (1, _WHITE, (0, 0, 0, 0))


def _is_square_cornered(shape: LTCurve) -> bool:
    return len(shape.pts) <= 6 and all(min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 1 for a, b in pairwise(shape.pts))


def _edges(box: Box) -> list[Box]:
    left, top, right, bottom = box
    return [box._replace(bottom=top), box._replace(top=bottom), box._replace(right=left), box._replace(left=right)]
