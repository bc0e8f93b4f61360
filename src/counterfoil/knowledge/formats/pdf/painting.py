"""What a page paints, in order. pdfminer by itself knows nothing of clipping, opacity, layers or annotations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, permutations
from typing import Any

from pdfminer.converter import PDFLayoutAnalyzer
from pdfminer.encodingdb import EncodingDB
from pdfminer.layout import LTChar, LTComponent, LTCurve, LTLayoutContainer, LTPage
from pdfminer.pdfcolor import PDFColorSpace
from pdfminer.pdffont import PDFFont, PDFSimpleFont
from pdfminer.pdfinterp import PDFGraphicState, PDFPageInterpreter, PDFResourceManager, PDFTextState
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFObjRef, PDFStream, dict_value, list_value, resolve1, resolve_all
from pdfminer.psparser import literal_name
from pdfminer.utils import MATRIX_IDENTITY, Matrix, apply_matrix_pt, apply_matrix_rect, get_bound

from counterfoil.knowledge.formats.pdf.page import Box
from counterfoil.knowledge.formats.symbols import draws_signs

Colour = tuple[float, ...]
Points = list[tuple[float, float]]

_EVERYWHERE = Box(-1e9, -1e9, 1e9, 1e9)
_NOT_ON_THE_PAGE = {"Link", "Popup", "Text", "Highlight", "Underline", "Squiggly", "Watermark", "Redact"}
_LATIN = {id(encoding) for encoding in EncodingDB.encodings.values()}
_HIDDEN_FLAGS, _PUSH_BUTTON = 2 | 32, 1 << 16


@dataclass(frozen=True, slots=True)
class Paint:
    """One glyph, shape or picture. Its box is in the file's own space, whose y runs upwards."""

    box: Box
    part: LTChar | LTCurve | None
    colour: Colour | None
    """None where it can't be known, as for a picture or a gradient."""
    is_solid: bool = False
    """It surely hides whatever lay under its box."""
    is_drawn: bool = True
    picture: PDFStream | None = None
    is_outlined: bool = False
    clip: Box = _EVERYWHERE
    runs_down: bool = False
    """Its font stacks upright letters in columns, as Japanese may."""

    @property
    def is_picture(self) -> bool:
        return self.picture is not None


@dataclass(slots=True)
class Painting:
    width: float
    height: float
    paints: list[Paint] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)
    """The areas that annotations strike out."""


@dataclass(frozen=True, slots=True)
class _State:
    clip: Box = _EVERYWHERE
    has_shaped_clip: bool = False
    opacity: float = 1
    stroke_opacity: float = 1
    group_opacity: float = 1
    is_blended: bool = False


def paint_page(sheet: PDFPage, resources: PDFResourceManager) -> Painting:
    canvas = _Canvas(resources)
    layers = dict_value(dict_value(sheet.doc.catalog.get("OCProperties", {})).get("D", {}))
    canvas.layers_off = {layer.objid for layer in list_value(layers.get("OFF", [])) if isinstance(layer, PDFObjRef)}
    painter = _Painter(resources, canvas)
    painter.process_page(sheet)
    for annotation in map(dict_value, list_value(sheet.annots or [])):
        painter.annotate(annotation)
    return canvas.painting


def colour_of(paint: object, space: PDFColorSpace) -> Colour | None:
    if space.name in ("Separation", "DeviceN", "Indexed", "Lab", "Pattern"):
        return None
    match paint:
        case int() | float():
            return (paint,) * 3
        case (int() | float(), int() | float(), int() | float()):
            return tuple(paint)
        case (float() | int() as cyan, float() | int() as magenta, float() | int() as yellow, float() | int() as key):
            return tuple((1 - ink) * (1 - key) for ink in (cyan, magenta, yellow))
    return None


def overlap(one: Box, other: Box) -> Box:
    return Box(*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:]))


def _fills_its_box(points: Points) -> bool:
    """A rectangle, with its corners rounded or not."""
    box = Box(*get_bound(points))
    area = abs(sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in pairwise([*points, *points[:1]]))) / 2
    return area >= 0.85 * box.width * box.height


class _Canvas(PDFLayoutAnalyzer):
    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.painting, self.state = Painting(0, 0), _State()
        self.layers_off: set[int] = set()
        self.marked_off: list[bool] = []
        self.page_matrix = MATRIX_IDENTITY

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        super().begin_page(page, ctm)
        self.painting, self.page_matrix = Painting(self.cur_item.width, self.cur_item.height), ctm
        self.state = _State(clip=Box(*apply_matrix_rect(ctm, page.cropbox)))

    def receive_layout(self, ltpage: LTPage) -> None:
        """The paints are gathered as they come."""

    def _taken(self) -> list[LTComponent]:
        parts, self.cur_item._objs = self.cur_item._objs, []
        return parts

    def render_string(self, textstate: PDFTextState, seq: Any, ncs: PDFColorSpace, graphicstate: Any) -> None:
        self._taken()
        super().render_string(textstate, seq, ncs, graphicstate)
        mode, state = textstate.render % 4, self.state
        colour = colour_of(graphicstate.ncolor, ncs) if mode == 0 else None
        is_drawn = mode != 3 and (mode != 0 or state.opacity * state.group_opacity > 0.02)
        runs_down = bool(textstate.font and textstate.font.is_vertical())
        manner = {"is_drawn": is_drawn, "is_outlined": mode == 2, "runs_down": runs_down}
        for glyph in self._taken():
            if isinstance(glyph, LTChar) and not any(self.marked_off):
                self.painting.paints.append(
                    Paint(Box(*glyph.bbox), glyph, colour, picture=None, clip=state.clip, **manner)
                )

    def render_char(
        self,
        matrix: Matrix,
        font: PDFFont,
        fontsize: float,
        scaling: float,
        rise: float,
        cid: int,
        ncs: PDFColorSpace,
        graphicstate: PDFGraphicState,
    ) -> float:
        """pdfminer reads a symbol font that has only its built-in encoding as if it were Latin."""
        advance = super().render_char(matrix, font, fontsize, scaling, rise, cid, ncs, graphicstate)
        is_unmapped = isinstance(font, PDFSimpleFont) and not font.unicode_map and id(font.cid2unicode) in _LATIN
        if (
            is_unmapped
            and cid > 32
            and draws_signs(str(font.fontname))
            and isinstance(glyph := self.cur_item._objs[-1], LTChar)
        ):
            glyph._text = chr(0xF000 + cid)
        return advance

    def paint_path(self, gstate: PDFGraphicState, stroke: bool, fill: bool, evenodd: bool, path: Sequence[Any]) -> None:
        starts = [index for index, segment in enumerate(path) if segment[0] == "m"]
        self._taken()
        for start, end in pairwise([*starts, len(path)]):
            if end - start > 1:
                super().paint_path(gstate, stroke, fill, evenodd, path[start:end])
        shapes = [shape for shape in self._taken() if isinstance(shape, LTCurve)]
        boxes = [Box(*shape.bbox) for shape in shapes]
        # One outline inside another is a frame with a hole in it.
        has_holes = len(boxes) > 50 or any(one.holds(other) for one, other in permutations(boxes, 2))
        for shape, box in zip(shapes, boxes, strict=True):
            if fill:
                is_plain = not has_holes and _fills_its_box(shape.pts)
                self.add(box, shape, colour_of(gstate.ncolor, gstate.ncs), self.state.opacity, is_plain=is_plain)
            else:
                self._stroke(box, shape, gstate)

    def _stroke(self, box: Box, shape: LTCurve, gstate: PDFGraphicState) -> None:
        """A broad line is as good as a rectangle."""
        half, is_straight = gstate.linewidth / 2, min(box.width, box.height) < 0.1
        x, y = (half * (box.width < 0.1), half * (box.height < 0.1)) if is_straight else (half, half)
        wider = Box(box.left - x, box.top - y, box.right + x, box.bottom + y) if half > 2 else box
        colour = colour_of(gstate.scolor, gstate.scs)
        self.add(wider, shape, colour, self.state.stroke_opacity, is_plain=is_straight and half > 2)

    def render_image(self, name: str, stream: PDFStream) -> None:
        has_mask = any(resolve1(stream.get(key)) for key in ("SMask", "Mask", "ImageMask", "IM", "SMaskInData"))
        self.add(Box(*self.cur_item.bbox), None, None, self.state.opacity, is_plain=not has_mask, picture=stream)

    def add(
        self,
        box: Box,
        part: LTCurve | None,
        colour: Colour | None,
        opacity: float,
        *,
        is_plain: bool,
        picture: PDFStream | None = None,
    ) -> None:
        state = self.state
        box, opacity = overlap(box, state.clip), opacity * state.group_opacity
        if opacity > 0.02 and min(box.width, box.height) >= 0 and not any(self.marked_off):
            is_solid = is_plain and opacity > 0.97 and not state.is_blended and not state.has_shaped_clip
            self.painting.paints.append(Paint(box, part, colour, is_solid, picture=picture))


class _Painter(PDFPageInterpreter):
    device: _Canvas
    _outer: PDFGraphicState | None = None

    def subinterp(self) -> PDFPageInterpreter:
        inner = super().subinterp()
        assert isinstance(inner, _Painter)
        inner._outer = self.graphicstate
        return inner

    def init_state(self, ctm: Matrix) -> None:
        super().init_state(ctm)
        self.graphicstate = self._outer.copy() if self._outer else self.graphicstate
        self._saved: list[_State] = []

    def do_q(self) -> None:
        super().do_q()
        self._saved.append(self.device.state)

    def do_Q(self) -> None:
        super().do_Q()
        self.device.state = self._saved.pop() if self._saved else self.device.state

    def do_gs(self, name: Any) -> None:
        settings, state = dict_value(self._resource("ExtGState", name) or {}), self.device.state
        changes: dict[str, Any] = {
            own: value
            for key, own in (("ca", "opacity"), ("CA", "stroke_opacity"))
            if isinstance(value := resolve1(settings.get(key)), int | float)
        }
        if modes := [str(resolve1(settings[key])) for key in ("BM", "SMask") if key in settings]:
            is_usual = all(mode in ("/'Normal'", "/'Compatible'", "/'None'") for mode in modes)
            changes["is_blended"] = not is_usual or (state.is_blended and len(modes) < 2)
        self.device.state = replace(state, **changes)

    def do_W(self) -> None:
        points = [apply_matrix_pt(self.ctm, point) for point in _points(self.curpath)]
        if points:
            state = self.device.state
            is_shaped = sum(segment[0] == "m" for segment in self.curpath) > 1 or not _fills_its_box(points)
            clip = overlap(state.clip, Box(*get_bound(points)))
            self.device.state = replace(state, clip=clip, has_shaped_clip=state.has_shaped_clip or is_shaped)

    def do_W_a(self) -> None:
        self.do_W()

    def do_sh(self, name: object) -> None:
        self.device.add(_EVERYWHERE, None, None, 1, is_plain=False)

    def do_BMC(self, tag: Any) -> None:
        self.device.marked_off.append(False)

    def do_BDC(self, tag: Any, props: Any) -> None:
        is_a_layer = literal_name(tag) == "OC" and not isinstance(props, dict)
        self.device.marked_off.append(is_a_layer and self._is_off(self._resource("Properties", props)))

    def do_EMC(self) -> None:
        del self.device.marked_off[-1:]

    def do_Do(self, xobjid_arg: Any) -> None:
        form, state = resolve1(self.xobjmap.get(literal_name(xobjid_arg))), self.device.state
        if not isinstance(form, PDFStream) or self._is_off(form.get("OC")):
            return
        if "Group" in form:
            self.device.state = replace(state, opacity=1, group_opacity=state.group_opacity * state.opacity)
        super().do_Do(xobjid_arg)
        self.device.state = state
        self.device.set_ctm(self.ctm)

    def _resource(self, kind: str, name: Any) -> Any:
        return dict_value(dict_value(self.resources or {}).get(kind, {})).get(literal_name(name))

    def _is_off(self, layer: object) -> bool:
        if not isinstance(layer, PDFObjRef):
            return False
        members = dict_value(layer).get("OCGs", layer)
        groups = list_value(members) if isinstance(resolve1(members), list) else [members]
        return bool(groups) and all(getattr(group, "objid", None) in self.device.layers_off for group in groups)

    def annotate(self, note: dict[str, Any]) -> None:
        """People amend a PDF with boxes, typed text and lines that lie on top of its page."""
        kind, canvas = literal_name(resolve1(note.get("Subtype", ""))), self.device
        area = resolve_all(note.get("Rect"))
        is_hidden = (resolve1(note.get("F")) or 0) & _HIDDEN_FLAGS or self._is_off(note.get("OC"))
        if kind in _NOT_ON_THE_PAGE or is_hidden or not area or (resolve1(note.get("Ff")) or 0) & _PUSH_BUTTON:
            return
        canvas.cur_item = LTLayoutContainer(_EVERYWHERE)
        canvas.state, canvas.marked_off = _State(group_opacity=resolve1(note.get("CA", 1))), []
        look = resolve1(dict_value(note.get("AP", {})).get("N"))
        if kind == "StrikeOut":
            corners = resolve_all(note.get("QuadPoints")) or [*area, *area]
            points = [
                apply_matrix_pt(canvas.page_matrix, point) for point in zip(corners[::2], corners[1::2], strict=False)
            ]
            canvas.painting.strikes += [Box(*get_bound(points[at : at + 4])) for at in range(0, len(points), 4)]
        elif isinstance(look, PDFStream) and "BBox" in look:
            self._paint_appearance(look, Box(*apply_matrix_rect(MATRIX_IDENTITY, area)))
        elif kind == "Square" and note.get("IC"):
            canvas.add(Box(*apply_matrix_rect(canvas.page_matrix, area)), None, None, 1, is_plain=True)

    def _paint_appearance(self, look: PDFStream, area: Box) -> None:
        drawn = Box(*apply_matrix_rect(resolve_all(look.get("Matrix", MATRIX_IDENTITY)), resolve_all(look["BBox"])))
        if min(drawn.width, drawn.height) > 0:
            x, y = area.width / drawn.width, area.height / drawn.height
            self.init_state(self.device.page_matrix)
            self.do_cm(x, 0, 0, y, area.left - x * drawn.left, area.top - y * drawn.top)
            self.xobjmap["appearance"] = look
            self.do_Do("appearance")


def _points(path: Sequence[Any]) -> Iterator[tuple[float, float]]:
    for _, *numbers in path:
        yield from zip(numbers[::2], numbers[1::2], strict=False)
