"""PDFs drawn by hand, and Word files written as XML."""

import io
import zipfile

from pypdf import PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject

from tests.support.frozen import image, pdf

SCAN = "q 500 0 0 600 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /RGB /F /AHx ID ff0000> EI Q"
LOGO = SCAN.replace("500 0 0 600", "40 0 0 40")

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_SPACES = (
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{_OFFICE}" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
)
WORD_IMAGE = '<w:p><w:r><w:drawing><a:blip r:embed="r1"/></w:drawing></w:r></w:p>'


def words(x, y, text):
    return f"BT /F1 12 Tf {x} {y} Td ({text}) Tj ET "


def drawn(*pages):
    writer, buffer = PdfWriter(PdfReader(io.BytesIO(pdf(*[""] * len(pages))))), io.BytesIO()
    for page, drawing in zip(writer.pages, pages, strict=True):
        stream = DecodedStreamObject()
        stream.set_data(drawing.encode())
        page.replace_contents(stream)
    writer.write(buffer)
    return buffer.getvalue()


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def table(*rows):
    """A cell is its text, or its text and how many columns it spans."""

    def cell(text, span=1):
        return f'<w:tc><w:tcPr><w:gridSpan w:val="{span}"/></w:tcPr>{paragraph(text)}</w:tc>'

    cells = ("".join(cell(each) if isinstance(each, str) else cell(*each) for each in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def docx(*parts):
    def relation(kind, target):
        return (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="r1" Type="{_OFFICE}/{kind}" Target="{target}"/></Relationships>'
        )

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("_rels/.rels", relation("officeDocument", "word/document.xml"))
        archive.writestr("word/_rels/document.xml.rels", relation("image", "media/image1.png"))
        archive.writestr("word/media/image1.png", image())
        archive.writestr("word/document.xml", f"<w:document {_SPACES}><w:body>{''.join(parts)}</w:body></w:document>")
    return buffer.getvalue()
