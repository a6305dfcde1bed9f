"""Facts as they are frozen and compared. tests/cli/test_recheck_site.py measures them in a browser."""

from macprobe.evidence.page_facts import frozen_facts
from macprobe.records.page_facts import Fact, PageFacts, changes


def faint(element, mark="", **more):
    return Fact(measure="accessibility", rule="color-contrast", element=element, mark=mark, **more)


def scanned(*found, **more):
    return PageFacts(found=found, measured=("accessibility",), **more)


def test_a_fact_is_known_by_its_rule_and_element_even_when_it_moves():
    before = scanned(faint("#a", detail="2:1"), faint("li:nth-of-type(1)", "terms"), faint("#fixed"))
    after = scanned(faint("#a", detail="3:1"), faint("li:nth-of-type(2)", "terms"), faint("#fresh"))
    found = changes(before, after)
    assert (found.gone, found.new, found.unchecked) == ((faint("#fixed"),), (faint("#fresh"),), ())


def test_a_twin_that_was_there_all_along_does_not_stand_in():
    one, other = faint("#one", "edit"), faint("#other", "edit")
    assert changes(scanned(one, other), scanned(other)).gone == (one,)


def test_only_a_measure_that_would_have_found_it_says_gone_or_new():
    fact = faint("#a")
    doubtful = [
        None,
        PageFacts(failed={"accessibility": "timed out"}),
        scanned(unlisted={fact.group: 3}),
        scanned(undecided=(fact,)),
        scanned(unsure=(fact.group,)),
    ]
    for other in doubtful:
        for found in (changes(scanned(fact), other), changes(other, scanned(fact))):
            assert (found.gone, found.new, found.unchecked) == ((), (), (fact,))


def test_a_failed_scan_does_not_read_as_clean():
    _, lines = frozen_facts(PageFacts(failed={"accessibility": "timed out after 15 s"}), "", 1, False)
    assert lines == ["Accessibility scan: NOT MEASURED, timed out after 15 s", "Page weight: NOT MEASURED"]


def test_many_elements_share_a_line_and_all_are_counted():
    many = [faint(f"#n{number}") for number in range(20)]
    facts, lines = frozen_facts(scanned(*many, unlisted={many[0].group: 80}), "", 3, False)
    assert lines[0].endswith("100 violations") and lines[6] == "- color-contrast: 95 more"
    assert [fact.line for fact in facts.found] == [4, 5, 6, 7, 8, *[9] * 15]


def test_a_secret_is_redacted_before_it_is_cut_and_private_words_stay_out_of_the_record():
    token = "ghp_" + "Zk3vQ8mW1xRt7LbN4cYh9JdS2fGp6AeU0iOq"
    found = scanned(faint("#a", "p", words=f"Ada, the key to all of your repos is {token}"))
    facts, lines = frozen_facts(found, "", 1, False)
    assert "Zk3v" not in facts.model_dump_json() + "".join(lines)
    facts, lines = frozen_facts(found, "", 1, True)
    assert "Ada" in lines[1] and "Ada" not in facts.model_dump_json()
