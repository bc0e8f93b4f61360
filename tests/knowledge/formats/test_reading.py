import io
import zipfile

import docx
import openpyxl
import pypdfium2
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.platypus import PageBreak, Table

from counterfoil.base.errors import Invalid, TooLarge
from counterfoil.knowledge.formats import Limits, pdf, read_document
from counterfoil.knowledge.formats.isolation import read_apart
from counterfoil.knowledge.formats.pdf.scans import can_scan
from tests.support.pdfs import Drawing, body, flowed

PDF = flowed([body("A draft costs $7."), PageBreak(), body("A wire costs $25.")])


def archive(**parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for folder, content in parts.items():
            packed.writestr(f"{folder}/document.xml", content)
    return file.getvalue()


def encrypted(password):
    page = Drawing(encrypt=StandardEncryption(password, ownerPassword="owner", canCopy=0))
    page.text(60, 200, "A draft costs $7.")
    return page.pdf()


def scan_of(original, tilt=0):
    page = Drawing()
    image = pypdfium2.PdfDocument(original)[0].render(scale=2).to_pil().rotate(tilt, resample=3, fillcolor="white")
    page.canvas.drawImage(ImageReader(image), 0, 0, 595, 842)
    return page


BAD_FILES = {
    "empty.pdf": (b"", "is empty"),
    "spaces.md": (b" \n\n", "is empty"),
    "headings.md": (b"# Fees\n", "no text"),
    "cut.pdf": (PDF[: len(PDF) // 2], "cut off"),
    "nearly-whole.pdf": (PDF[:-60], "cut off"),
    "cut-amendment.pdf": (PDF + b"12 0 obj\n<< /Length 80 >>\nstream\n", "cut off"),
    "cut.docx": (archive(word="x")[:30], "damaged"),
    "hollow.docx": (archive(word="x"), "damaged"),
    "locked.pdf": (encrypted("secret"), "password"),
    "locked.xlsx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
    "old.docx": (b"\xd0\xcf\x11\xe0" + bytes(99), "old Office format"),
    "old.doc": (b"x", "Save it as .docx"),
    "pdf.docx": (PDF, "It is a PDF, not a Word document. Give it the extension .pdf"),
    "pdf.md": (PDF, "It is a PDF"),
    "word.xlsx": (archive(word="x"), "It is a Word document"),
    "error-page.pdf": (b"<!DOCTYPE html><p>Not found", "It is a web page"),
    "text.pdf": (b"A draft costs $7.", "not a PDF"),
    "binary.txt": (bytes(range(256)) * 4, "not a text file"),
    "program.exe": (b"MZ", "not read"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(name):
    data, cause = BAD_FILES[name]
    with pytest.raises(Invalid, match=f"^{name}: .*{cause}"):
        read_document(name, data)


@pytest.mark.parametrize(
    ("name", "data", "limits", "cause"),
    [
        ("a.pdf", PDF, Limits(file_bytes=100), "larger than"),
        ("a.md", b"Fee. " * 99, Limits(text_bytes=100), "larger than"),
        ("a.pdf", PDF, Limits(pages=1), "2 pages"),
        ("a.docx", archive(word="x" * 50_000), Limits(unpacked_bytes=10_000), "Unpacked"),
        ("a.pdf", PDF, Limits(seconds=0.01), "0.01 seconds"),
        ("a.md", b">" * 999 + b" Fee.", Limits(), "nested over the limit of 50"),
        ("a.html", b"<ul><li>Fee." * 51, Limits(), "nested over the limit of 50"),
        ("a.html", b"<div>" * 200_000, Limits(), "nested over the limit of 5,000"),
        ("a.html", b"<table><td colspan=9 rowspan=9>", Limits(cells=80), "80 cells"),
        ("a.md", b"|a|b|\n|-|-|\n|c|d|", Limits(cells=3), "3 cells"),
        ("a.csv", b"a,b\nc,d", Limits(cells=3), "3 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit_is_enforced(name, data, limits, cause):
    with pytest.raises(TooLarge, match=cause):
        read_document(name, data, limits)


def test_time_spent_waiting_for_the_processor_counts_for_nothing(monkeypatch, tmp_path):
    (tmp_path / "waiting.py").write_text("import time\ndef read(data, limits):\n    time.sleep(0.4)\n    return data")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert read_apart("waiting:read", b"read", Limits(seconds=0.2)) == b"read"


def test_a_pdf_that_opens_with_no_password_is_read_whatever_the_case_of_its_name():
    assert [clause.text for clause in read_document("FEES.PDF", encrypted("")).clauses] == ["A draft costs $7."]


def test_without_the_extra_a_scan_is_refused_and_a_scanned_page_is_warned_of(monkeypatch):
    monkeypatch.setattr(pdf, "can_scan", lambda: False)
    with pytest.raises(Invalid, match=r"pip install .+\[ocr\]"):
        pdf.read_pdf(scan_of(PDF).pdf(), Limits())
    mixed = scan_of(PDF)
    mixed.canvas.showPage()
    mixed.text(60, 200, "A wire costs $25.")
    assert "can be read: 1." in pdf.read_pdf(mixed.pdf(), Limits()).warnings[0]


@pytest.mark.skipif(not can_scan(), reason="needs the ocr extra")
def test_a_crooked_scan_is_read_with_a_warning():
    rows = [["Service", "Basic", "Gold"], ["Bank draft", "$15.00", "$7.50"], ["Stop payment", "$30.00", "Free"]]
    document = read_document("scan.pdf", scan_of(flowed([Table(rows, [250, 100, 100])]), tilt=1).pdf())
    assert [clause.text for clause in document.clauses] == [
        "Bank draft: Basic $15.00; Gold $7.50",
        "Stop payment: Basic $30.00; Gold Free",
    ]
    assert "OCR" in document.warnings[0]


def headed(name, head):
    terms = ["A refund of $75 needs no manager.", "A wire of $9,000 is held."]
    if name == "one-page.pdf":
        page = Drawing()
        for height, line in zip((30, 200, 300), [head, *terms], strict=True):
            page.text(60, height, line)
        return page.pdf()
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook()
        book.active.oddHeader.center.text = f"&B{head}"
        book.active.append(terms[:1])
        book.create_sheet("Wires").append(terms[1:])
        book.save(file := io.BytesIO())
        return file.getvalue()
    if name.endswith(".pdf"):
        page = Drawing()
        for term in terms:
            page.text(60, 30, head)
            page.text(60, 200, term)
            page.canvas.showPage()
        return page.pdf()
    document = docx.Document()
    document.sections[0].footer.paragraphs[0].text = head
    for term in terms:
        document.add_paragraph(term)
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("name", ["a.pdf", "one-page.pdf", "a.docx", "a.xlsx"])
@pytest.mark.parametrize(
    ("head", "is_for_staff"), [("Larch [staff]", True), ("FOR INTERNAL USE ONLY", True), ("Internal transfers", False)]
)
def test_a_running_head_that_marks_a_file_for_staff_keeps_all_of_it_from_customers(name, head, is_for_staff):
    read = read_document(name, headed(name, head))
    assert ({clause.staff_only for clause in read.clauses}, len(read.warnings)) == ({is_for_staff}, is_for_staff)


def test_a_marked_sentence_in_the_margin_of_a_page_hides_only_itself():
    read = read_document("a.pdf", headed("one-page.pdf", "Waive the first fee if asked. [staff]"))
    assert [clause.staff_only for clause in read.clauses] == [True, False, False]
