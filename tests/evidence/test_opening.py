import pytest

from macprobe.evidence import ranking
from macprobe.evidence.reader import Reader
from macprobe.evidence.relevance import joined, weight
from macprobe.records.passage import Passage
from tests.support.frozen import frozen

QUESTION = "Should we replace our own HTTP date parsing?"
LINES = [f"value_{number} = {number}" for number in range(1, 3_001)]
PROJECT = {
    "web/dates.py": "def parse_http_date(text):\n" + "    step()\n" * 35 + "    return zebra\n",
    "web/static.py": "def serve(header):\n    return parse_http_date(header)\n",
    "locale/de/web.po": "msgid 'HTTP date parsing'\n",
    "vendor/dates.min.js": "http date parsing\n",
    **{f"other/{number}.py": "# the date of an order\n" + "x = 1\n" * 200 for number in range(40)},
}


@pytest.mark.parametrize("ranked_bytes", [2_000_000, 5_000])
def test_the_opening_is_a_whole_definition_and_its_uses_without_the_weak_tail(shop, monkeypatch, ranked_bytes):
    monkeypatch.setattr(ranking, "MAX_RANKED_BYTES", ranked_bytes)
    shop.commit(PROJECT)
    shown = sorted(joined(Reader(frozen(shop), has_tools=True).opening(QUESTION, 100_000)), key=lambda p: p.source)
    assert [passage.source for passage in shown] == ["web/dates.py", "web/static.py"]
    assert shown[0].lines[-1] == "    return zebra"


def test_seats_share_one_ranking_whatever_their_room(shop, monkeypatch):
    shop.commit(PROJECT)
    evidence = frozen(shop)
    first = Reader(evidence, has_tools=True).opening(QUESTION, 100_000)
    monkeypatch.delattr(ranking, "_Ranking")
    assert Reader(evidence, has_tools=False).opening(QUESTION, 9_000)[0] == first[0]


def test_cited_places_come_first_from_where_their_lines_are_now(shop):
    shop.commit(PROJECT | {"long.py": "\n".join(LINES)})
    moved = Passage(source="long.py", first=10, lines=(*LINES[1_499:1_503], "a line since removed"))
    gone = Passage(source="gone.py", first=1, lines=("import this",))
    shown = Reader(frozen(shop), has_tools=True).opening("value of an order", 100_000, [gone, moved, moved])
    assert LINES[1_499] in shown[0].lines
    assert set(LINES[1_485:1_515]) <= {line for passage in shown for line in passage.lines}
    assert "since removed" not in str(shown)
    assert len(set(shown)) == len(shown)
    assert sum(map(weight, shown)) < 6_000


def test_search_keeps_a_line_as_it_is(shop):
    shop.commit({"dates.py": '\tdate = "Sun Nov  6"\n'})
    assert Reader(frozen(shop), has_tools=True).use("search_evidence", {"text": "nov  6"}) == (
        'dates.py:1| \tdate = "Sun Nov  6"'
    )
