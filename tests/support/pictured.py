"""A freeze of two designs, made without a browser."""

import io
import json
from itertools import count

from PIL import Image

from macprobe.evidence.frozen import FrozenEvidence
from macprobe.evidence.raw import RawFolder
from macprobe.records.freeze import Freeze, FrozenPage
from macprobe.records.walk import SiteStep

CARDS, TABLE, ABOUT = (f"http://localhost:9/{path}" for path in ("cards", "table", "about"))
DIALOG = f"{CARDS}#step-1"
LABELS = ("desktop", "desktop dark", "phone", "phone dark")
ELEMENTS = [
    ("heading", "Plans", 20, 5, 100, 20),
    ("button", "Upgrade now", 20, 30, 60, 20),
    ("button", "+", 90, 30, 20, 20),
    ("link", "More", 20, 60, 30, 10),
    ("link", "More", 100, 60, 30, 10),
    ("table", "", 0, 75, 160, 20),
]


def png(size, colour):
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, "PNG")
    return buffer.getvalue()


def designs_freeze(folder):
    raw, shades = RawFolder(folder), count(1)
    boxes = [dict(zip(("role", "name", "x", "y", "width", "height"), each, strict=True)) for each in ELEMENTS]

    def picture(size=(160, 100)):
        return raw.keep(png(size, (0, 0, next(shades))), ".png")

    def page(url, option=None, source=""):
        return FrozenPage(
            url=url,
            title="Plans",
            status=200,
            seconds=0,
            option=option,
            source=source,
            steps=(SiteStep(action="click", target="Upgrade now"),) * bool(source),
            screenshots={label: picture() for label in LABELS},
            boxes=dict.fromkeys(LABELS, raw.keep(json.dumps(boxes).encode(), ".json")),
        )

    pages = (page(ABOUT), page(CARDS, "o1"), page(CARDS, "o1", DIALOG), page(TABLE, "o2"))
    pages += (page(TABLE, "o2", f"{TABLE}#step-1"),)
    documents = (
        raw.keep_text("mock.png", "document", "An image").model_copy(update={"picture": picture((4000, 100))}),
        raw.keep_text("spec.pdf", "document", "A spec").model_copy(update={"pictured": {"page 2": picture()}}),
    )
    return Freeze(stored=(*(raw.keep_text(p.cited_as, "page", "Three plans") for p in pages), *documents), pages=pages)


def designs(folder):
    return FrozenEvidence(designs_freeze(folder), folder, folder)
