import pytest

from macprobe.evidence.functions import functions_in
from macprobe.evidence.reader import Reader
from macprobe.evidence.relevance import joined
from tests.support.frozen import frozen

# A bar marks the lines of the one function in each.
SOURCES = [
    ' class A(B):\n     x = 1\n|    @wraps(\n|        y,\n|    )\n|    def f(\n|        a,\n|    ):\n|        s = """\n'
    '|flush left\n|"""\n|\n|        return s\n z = 2',
    " package a\n|// F does.\n|func (a *A) F() error {\n|\tif x {\n|\t}\n|\n|\treturn nil\n|}\n var y = 1",
    " #include <a.h>\n \n|int f(void)\n|{\n|#ifdef A\n|    a();\n|#endif\n|out:\n|    return 0;\n|}\n int y;",
    " impl<T> A<T> {\n|    #[inline]\n|    fn f(&self)\n|    where\n|        T: B,\n|    {\n|        g()\n|    }\n }",
    " export class A extends b(C) {\n|  async f(a) {\n|    await g(a);\n|  }\n }",
]
BODY = "".join(f"    step({number})\n" for number in range(40))
CODE = "".join(f"def {name}():\n{BODY}    return '{name}'\n\n\n" for name in ("first", "second", "third"))


@pytest.mark.parametrize("marked", SOURCES)
def test_a_function_is_found_whole(marked):
    inside = [number for number, line in enumerate(marked.split("\n"), 1) if line[0] == "|"]
    assert list(functions_in([line[1:] for line in marked.split("\n")])) == [(inside[0], inside[-1])]


def test_a_diff_opens_with_the_changed_function_whole_and_once_and_its_message(shop):
    shop.commit({"code.py": CODE})
    shop.commit({"code.py": CODE.replace("return 'second'", "return 2")})
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    shop.git("commit", "--amend", "-m", f"Return a number\n\nTried with {token}\n\nSigned-off-by: A <a@example.com>")
    evidence = frozen(shop, "diff: HEAD~1..HEAD")
    rows = [row for run in joined(Reader(evidence, has_tools=True).opening("?", 50_000)) for row in run.rows if row[0]]
    assert [number for number, _ in rows] == [*range(45, 86), -86, *range(86, 90)]
    assert rows[0] == (45, " def second():")
    (message,) = evidence.freeze.commit.messages
    assert message.startswith("Return a number\n\nTried with [redacted")
    assert token[4:] not in message
    assert "example.com" not in message


def test_no_message_is_kept_where_something_is_withheld(shop):
    shop.commit({"code.py": CODE, "plan.md": "We move in May.\n"})
    assert frozen(shop, "diff: HEAD~1..HEAD", "withhold: plan.md").freeze.commit.messages == ()


def test_a_cited_line_brings_its_function_and_search_is_paged(shop):
    shop.commit({"code.py": CODE * 3})
    evidence = frozen(shop, "path: code.py")
    reader = Reader(evidence, has_tools=True)
    (shown,) = joined(reader.opening("?", 50_000, [evidence.passage("code.py", 60, 60)]))
    assert (shown.first, shown.last) == (45, 88)
    pages = [reader.use("search_evidence", {"text": "step(", "page": page}).split("\n") for page in (1, 2, 6, 7)]
    assert pages[0][-1].endswith("page 2.]")
    assert pages[1][0] == "code.py:66|     step(20)"
    assert (len(pages[2]), pages[3]) == (60, ["No more matches."])
