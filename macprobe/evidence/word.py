"""A Word file's text and images, with its tracked changes accepted."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from docx2python import docx2python
from docx2python.iterators import is_tbl
from lxml import etree

from macprobe.evidence.admission import Unreadable
from macprobe.evidence.columns import table_row
from macprobe.evidence.conversion import MAX_PICTURES, Converted
from macprobe.evidence.images import bare_png

_IMAGE = re.compile(r"----media/([^/\n]+?)----")
_HEADING = re.compile(r"Heading([1-6])")
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"


def read_word(content: bytes) -> Converted:
    if content.startswith(_OLD_OR_LOCKED):
        raise Unreadable("an encrypted Word file, or one in the old .doc format")
    converted = Converted()
    with docx2python(io.BytesIO(content), duplicate_merged_cells=False) as word:
        _simplify(word.docx_reader.file_of_type("officeDocument").root_element)
        parts = {"Header": word.header_pars, "Body": word.body_pars, "Footer": word.footer_pars}
        parts |= {"Footnotes": word.footnotes_pars, "Endnotes": word.endnotes_pars}
        texts = {name: "\n".join(_lines(tables)).strip("\n") for name, tables in parts.items()}
        texts["Comments"] = "\n".join(f'{author}, on "{about}": {said}' for about, author, _, said in word.comments)
        text, images = "\n\n".join(f"[{name}]\n{text}" for name, text in texts.items() if text), word.images
    if not text:
        raise Unreadable("a Word file with no text and no picture")
    notes = {
        name: converted.add_picture(name, _png(images.get(name, b"")) if place < MAX_PICTURES else None)
        for place, name in enumerate(dict.fromkeys(_IMAGE.findall(text)))
    }
    converted.text = _IMAGE.sub(lambda image: notes[image[1]], text)
    return converted


def _simplify(document: Any) -> None:
    """The library would read moved text and text boxes twice, and break a row at anything but paragraphs in a cell."""
    etree.strip_elements(document, "{*}moveFrom", "{*}Fallback", "{*}sdtPr", "{*}sdtEndPr")
    etree.strip_tags(document, "{*}sdt", "{*}sdtContent")
    for inner in [*document.findall(".//{*}tc//{*}tbl"), *document.findall(".//{*}tc//{*}txbxContent")]:
        _lift_paragraphs(inner)
    for skipped in document.findall(".//{*}trPr/{*}gridBefore"):
        space = etree.QName(skipped).namespace
        for _ in range(int(skipped.get(f"{{{space}}}val"))):
            skipped.getparent().addnext(cell := etree.Element(f"{{{space}}}tc"))
            etree.SubElement(cell, f"{{{space}}}p")


def _lift_paragraphs(inner: Any) -> None:
    """Out of a table or a text box, and into the cell that holds it."""
    if (cell := next(inner.iterancestors("{*}tc"), None)) is not None:
        child = next(each for each in (inner, *inner.iterancestors()) if each.getparent() is cell)
        for paragraph in reversed(list(inner.iter("{*}p"))):
            child.addnext(paragraph)
        inner.getparent().remove(inner)


def _lines(tables: Any) -> Iterator[str]:
    """The library gives everything as tables of rows of cells of paragraphs."""
    for table in tables:
        if is_tbl(table):
            yield from (table_row(" ".join(map(_text, cell)) for cell in row) for row in table)
        else:
            yield from filter(str.strip, (_text(paragraph) for row in table for cell in row for paragraph in cell))


def _text(paragraph: Any) -> str:
    heading = _HEADING.fullmatch(paragraph.style)
    return ("#" * int(heading[1]) + " " if heading else "") + "".join(paragraph.run_strings)


def _png(image: bytes) -> bytes | None:
    with suppress(Unreadable):
        return bare_png(image)[0]
    return None
