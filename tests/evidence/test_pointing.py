import io
import json

import pytest
from PIL import Image

from macprobe.evidence.citations import check
from macprobe.evidence.export import export_screenshots
from macprobe.evidence.marking import MARK, marked
from macprobe.formats.replies.fitting import fitted
from macprobe.records.packet import Citation
from macprobe.records.rectangle import Rectangle
from tests.support.pictured import ABOUT, CARDS, DIALOG, designs, png


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    return designs(tmp_path_factory.mktemp("designs"))


def cite(evidence, source=CARDS, **written):
    notes = []
    citation = fitted(Citation, {"source": source, **written}, notes)
    assert not notes
    return check(citation, evidence)


@pytest.mark.parametrize(
    "element",
    [
        'button "Upgrade now"',
        "the “upgrade now” button",
        "Upgrade now button",
        "button: Upgrade now",
        '- button "Upgrade now" [disabled]',
        'role=button[name="Upgrade now"]',
        "getByRole('button', { name: 'Upgrade now' })",
        'link "Upgrade now"',
        'button "Upgrade"',
        "Upgrade now",
        {"role": "button", "name": "Upgrade now"},
        ["button", "Upgrade now"],
    ],
)
def test_an_element_is_found_however_it_is_written(evidence, element):
    checked = cite(evidence, picture="Desktop screenshot", element=element)
    assert (checked.status, checked.rectangle.edges) == ("found", (20, 30, 80, 50))
    assert checked.place == f'{CARDS} (desktop screenshot, button "Upgrade now")'


@pytest.mark.parametrize("element", ['button "Cancel"', 'button "Plans"', 'button "Up"', "dialog", 'button "×"'])
def test_an_element_that_is_not_there_is_not_found_with_what_was(evidence, element):
    checked = cite(evidence, picture="desktop", element=element, region=[1, 1, 9, 9])
    assert (checked.status, checked.pictures) == ("not_found", ())
    assert element in checked.place and 'button "Upgrade now"' in checked.problem


def test_a_region_tells_elements_of_one_name_apart(evidence):
    first, second = (cite(evidence, element='link "More"', region=region) for region in (None, "95, 62, 30x10"))
    assert (first.rectangle.x, first.problem) == (20, "the first of 2 like it")
    assert (second.rectangle.x, second.problem) == (100, "")


@pytest.mark.parametrize(("written", "label"), [("mobile", "phone"), ("dark, phone", "phone dark"), ("", "desktop")])
def test_a_state_is_cited_like_a_page(evidence, written, label):
    checked = cite(evidence, DIALOG, picture=written, element="the table", quote="Three plans")
    assert [(each.source, each.label) for each in checked.pictures] == [(DIALOG, label)]
    assert (checked.element, checked.at) == ("table", (1, 1))


def test_a_region_is_held_to_the_picture_as_seats_saw_it(evidence):
    """The mock-up is 4000x100, and was shown at 2000x50."""
    inside = cite(evidence, "mock.png", region={"left": 1900.2, "top": 10, "w": 120, "h": 20})
    assert inside.rectangle == Rectangle(x=3800, y=20, width=200, height=40)
    outside = cite(evidence, "mock.png", region=[3000, 10, 100, 20])
    assert not outside.located and "2000x50" in outside.problem
    assert "desktop or phone" in cite(evidence, region=[1, 1, 9, 9]).problem
    assert "there is desktop" in cite(evidence, picture="tablet").problem
    assert cite(evidence, "spec.pdf", picture="page 2", region=[1, 1, 9, 9]).place == "spec.pdf (page 2, 9x9 at 1,1)"


def test_an_agent_finds_the_screenshots_in_its_folder(evidence, tmp_path):
    export_screenshots(evidence, tmp_path)
    (file,) = tmp_path.glob("macprobe-evidence/pages/*about*.phone-dark.png")
    assert file.read_bytes() == evidence.png(evidence.pictures_of(ABOUT)[-1])


def test_shares_of_a_picture_are_not_taken_for_pixels():
    notes = []
    assert fitted(Citation, {"source": "a.png", "region": json.dumps([0.1, 0.1, 0.9, 0.6])}, notes).region is None
    assert "could not be read" in notes[0]


def test_the_mark_surrounds_the_part_and_hides_none_of_it():
    whole, part = png((1280, 900), "navy"), Rectangle(x=1200, y=10, width=50, height=20)
    image, plain = marked(whole, [part], crop=False), Image.open(io.BytesIO(whole))
    assert image.crop(part.edges).tobytes() == plain.crop(part.edges).tobytes()
    assert image.getpixel((1195, 20)) == tuple(bytes.fromhex(MARK[1:]))
    assert marked(whole, [part]).tobytes() == image.crop((800, 0, 1280, 240)).tobytes()
