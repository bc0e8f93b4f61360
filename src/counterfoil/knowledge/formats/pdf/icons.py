"""A tick or a cross that is set as a small picture, told by the shape of its ink."""

import io
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray
from pdfminer.pdfexceptions import PDFException
from pdfminer.pdftypes import LITERALS_DCT_DECODE, PDFStream, resolve1

from counterfoil.knowledge.formats.pdf.drawn_marks import LARGEST_SIGN
from counterfoil.knowledge.formats.pdf.page import Box
from counterfoil.knowledge.formats.symbols import CROSS, TICK

_STROKES = {
    TICK: [((0.05, 0.55), (0.36, 0.92)), ((0.36, 0.92), (0.95, 0.05))],
    CROSS: [((0.08, 0.08), (0.92, 0.92)), ((0.92, 0.08), (0.08, 0.92))],
}
_NEAR = 0.21  # of the sign's width
_MOST_PIXELS = 256 * 256
_INK = 80  # of 255: how far a pixel must differ from its ground
_BADGE = 0.45  # a disc or a square fills more of its picture than any sign does
_INSIDE_A_BADGE = 0.4


def pictured_sign(area: Box, picture: PDFStream) -> str:
    """The sign whose strokes have all of its ink near them, and ink near all of them."""
    ink = _ink_of(picture) if max(area.width, area.height) < LARGEST_SIGN else np.empty((0, 2))
    if not len(ink) or min(extent := np.ptp(ink, axis=0)) < max(extent) / 2 + 0.01:
        return ""
    ink = (ink - ink.min(axis=0)) / extent
    for sign, strokes in _STROKES.items():
        along = np.concatenate([np.linspace(start, end, 12) for start, end in strokes])
        gaps = np.linalg.norm(ink[:, None] - along, axis=2)
        if max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < _NEAR:
            return sign
    return ""


def _ink_of(picture: PDFStream) -> NDArray[np.float64]:
    """Points from 0 to 1, across and down."""
    colours, mask = _pixels(picture), resolve1(picture.get("SMask"))
    if colours is None:
        return np.empty((0, 2))
    if (
        isinstance(mask, PDFStream)
        and (opacity := _pixels(mask)) is not None
        and opacity.shape[:2] == colours.shape[:2]
    ):
        colours = 255 - (255 - colours) * opacity[..., :1] / 255
    down, across = (np.indices(colours.shape[:2]) + 0.5) / np.reshape(colours.shape[:2], (2, 1, 1))
    ink = _differs(colours, colours[0, 0])
    if ink.mean() > _BADGE:
        is_inside = np.hypot(across - 0.5, down - 0.5) < _INSIDE_A_BADGE
        ink = _differs(colours, np.median(colours[ink], axis=0)) & is_inside
    return np.column_stack([across[ink], down[ink]])


def _differs(colours: NDArray[np.float64], ground: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.asarray(np.abs(colours - ground).max(axis=2) > _INK)


def _pixels(picture: PDFStream) -> NDArray[np.float64] | None:
    width, height, bits = (resolve1(picture.get(key)) for key in ("Width", "Height", "BitsPerComponent"))
    if not (isinstance(width, int) and isinstance(height, int) and 0 < width * height <= _MOST_PIXELS and bits == 8):
        return None
    try:
        data = picture.get_data()
    except PDFException:  # packed in a way that pdfminer lacks
        return None
    if any(name in LITERALS_DCT_DECODE for name, _ in picture.get_filters()):
        data = _unpacked_jpeg(data, (width, height))
    if len(data) not in (width * height * channels for channels in (1, 3, 4)):
        return None
    return np.frombuffer(data, np.uint8).reshape(height, width, -1).astype(np.float64)


def _unpacked_jpeg(data: bytes, size: tuple[int, int]) -> bytes:
    """Nothing without Pillow, which comes with the OCR extra."""
    if not find_spec("PIL"):
        return b""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=["JPEG"]) as image:
            return image.convert("RGB").tobytes() if image.size == size else b""
    except (OSError, Image.DecompressionBombError):
        return b""
