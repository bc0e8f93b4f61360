"""PDFs made for a test, either drawn at exact places or flowed by reportlab."""

import io

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=9, leading=11, spaceAfter=6)
HEADING = ParagraphStyle("heading", BODY, fontName="Helvetica-Bold", fontSize=12, leading=15, spaceBefore=8)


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
