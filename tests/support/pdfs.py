"""PDFs made for a test, either drawn at exact places or flowed by reportlab, and what is read from them."""

import io

from reportlab.lib import colors
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from counterfoil.knowledge.formats import Limits
from counterfoil.knowledge.formats.clauses import make_clauses
from counterfoil.knowledge.formats.pdf import read_pdf

BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=9, leading=11, spaceAfter=6)
HEADING = ParagraphStyle("heading", BODY, fontName="Helvetica-Bold", fontSize=12, leading=15, spaceBefore=8)
BOLD_HEADER = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")
GRID = ("GRID", (0, 0), (-1, -1), 0.5, colors.black)
LOOKS = {
    "ruled": [GRID],
    "borderless": [],
    "bold header": [BOLD_HEADER],
    "rules between rows": [("LINEBELOW", (0, 0), (-1, -1), 0.5, colors.grey)],
    "rules between columns": [("BOX", (0, 0), (-1, -1), 1, colors.black), ("LINEAFTER", (0, 0), (-1, -1), 1, "grey")],
    "open sides": [("INNERGRID", (0, 0), (-1, -1), 0.5, colors.black)],
    "striped": [("ROWBACKGROUNDS", (0, 0), (-1, -1), [colors.lightgrey, colors.white]), BOLD_HEADER],
    "set right": [("ALIGN", (1, 0), (-1, -1), "RIGHT")],
    "centred": [("ALIGN", (0, 0), (-1, -1), "CENTER"), BOLD_HEADER],
}


class Drawing:
    """`y` runs down from the top of the page."""

    def __init__(self, size=(595, 842), **options):
        self._file, self._height = io.BytesIO(), size[1]
        self.canvas = Canvas(self._file, pagesize=size, **options)

    def text(self, x, y, text, *, size=9, bold=False, right=False):
        self.canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        (self.canvas.drawRightString if right else self.canvas.drawString)(x, self._height - y, text)
        return x + self.canvas.stringWidth(text)

    def rows(self, xs, y, rows, *, header=False, pitch=12):
        for index, row in enumerate(rows):
            for x, cell in zip(xs, row, strict=False):
                self.text(x, y + index * pitch, cell, bold=header and index == 0)

    def flowable(self, x, y, flowable):
        _, height = flowable.wrapOn(self.canvas, 500, 800)
        flowable.drawOn(self.canvas, x, self._height - y - height)

    def pdf(self):
        self.canvas.save()
        return self._file.getvalue()


def body(text, **style):
    return Paragraph(text, ParagraphStyle("own", BODY, **style))


def heading(text, **style):
    return Paragraph(text, ParagraphStyle("own", HEADING, **style))


def flowed(story, *, columns=1, size=(595, 842), running_head=None):
    def furnish(canvas, document):
        if running_head:
            canvas.setFont("Helvetica", 8)
            canvas.drawString(40, size[1] - 20, running_head)
            canvas.drawCentredString(size[0] / 2, 15, f"Page {document.page}")

    width = (size[0] - 80) / columns
    frames = [Frame(40 + index * width, 40, width, size[1] - 80) for index in range(columns)]
    file = io.BytesIO()
    BaseDocTemplate(file, pagesize=size, pageTemplates=[PageTemplate(frames=frames, onPage=furnish)]).build(story)
    return file.getvalue()


def clauses(pdf):
    return make_clauses(read_pdf(pdf, Limits()).blocks)[0]


def texts(pdf):
    return [clause.text for clause in clauses(pdf)]
