"""However a withhold is typed, the file is withheld or the brief is refused at that line."""

import pytest

from macprobe.engine.brief_draft import to_brief
from macprobe.errors import BadInput
from macprobe.formats.brief import brief_markdown, parse_brief, parse_draft, parse_evidence

LEAST = "## Question\nShip it?\n## Anti-brief\n- Not pricing\n"
EVIDENCE = f"{LEAST}## Evidence\n- path: src/\n"

READ = [
    "- withhold: a.md\n  - b/c.py",
    "- withhold: a.md\n  b/c.py",
    "- withhold: a.md,\n            b/c.py",
    "- withhold: a.md\n\n\t* b/c.py",
    "- withhold: a.md, b/c.py",
    "- withhold: a.md; b\\c.py",
    "- withhold: `a.md` and `b/c.py` (our plan)",
    "- withhold: [a.md, b/c.py]",
    '- withhold: ["a.md", "b/c.py"]',
    "- withhold:\n  - a.md\n  - b/c.py",
    "- withhold:\n  1. [the plan](a.md)\n  2. 'b/c.py'",
    "Withhold:\n- a.md\n\n- b/c.py",
    "- **Withhold:** a.md\n- __withheld__: b/c.py",
    "- `withhold: a.md`\n- **withhold: b/c.py**",
    "- [ ] withhold: a.md\n- [x] WITHHOLD = b/c.py",
    "  - withhold: a.md\n  - withholds: b/c.py",
    "```yaml\nwithhold:\n  - a.md\n  - b/c.py\n```",
    "- withhold: a.md <!-- the plan -->\n  <!-- and its code -->\n  - b/c.py",
    "- withhold: a.md\n### More\n- withhold: b/c.py",
    "- withhold: a.md\n  - withhold: b/c.py",
    "- withhold: a.md, b/c.py\n## Context\nWe withhold a.md from the seats.",
]

# "»" stands before the line that must be named.
UNDER_EVIDENCE = [
    "- withhold: a.md\n»- b/c.py",
    "- withhold: a.md,\n»b/c.py",
    "- withhold:\n  - a.md\n»b/c.py",
    "withhold:\n  a.md\n»b/c.py",
    "- doctrine: a.md\n»- b/c.py",
    "- withhold:\n»  - path: a.md",
    "Withhold:\n»- file: a.md",
    "»- withhold: `a.md`, b",
    "»- withhold: `a.md` plus b/c.py",
    "»- withhold: `a.md` (and b/c.py)",
    "»- withhold:\n- path: a.md",
    "»- withhold: <!-- a.md -->",
    "»- paths: lib/, withhold: a.md",
    "»- [ ] a.md",
    "»- [ ] path: a.md",
    "»- withhold a.md",
    "»- withhold - a.md",
    "»- Withhold\n  - a.md",
    "»- withold: a.md",
    "»- exclude: a.md",
    "»- do not send: a.md",
    "»- ~~withhold: a.md~~",
    "»- ~~path: a.md~~",
    "»- ~~a.md~~",
    "»- path: ~~a.md~~",
    "»- !a.md",
    "»- `!a.md`",
    "»- -a.md",
    "»- paths: lib/, !lib/a.py",
    "»- path: :!lib/a.py",
    "»- lib/ except secrets.py",
    "»- path: lib/ except secrets.py",
    "»- path: `lib/` (but not `secrets.py`)",
    "»- path: `a.md` (withheld)",
    "»- path: a.md (withhold)",
    "»- path: a.md # do not send",
    "»- `a.md` is for my eyes only",
    "»- path: lib/ <!-- withhold: lib/a.py -->",
    "»<!-- - withhold: a.md -->",
    "<!--\n»- withhold:\n  - a.md\n-->",
    "»- TODO: withhold a.md",
    "»> withhold: a.md",
    "- [x] path: lib/\n»- [ ] path: a.md",
    "\n»| Key | Path |\n|---|---|\n| withhold | a.md |",
    "»|withhold|a.md|",
    "### Backstage\n»- a.md",
    "»### Private\n- path: a.md",
    "»### For the Integrator only\n- file: a.md",
    "»**Do not send**\n- file: a.md",
    "»**Withhold**\n- a.md",
    "»- Private\n  - a.md",
]
ELSEWHERE = [
    *(f"»## {name}\n- a.md" for name in ("Withhold", "Witheld files", "With-hold", "Withheld from the seats")),
    *(f"»## {name}\n\n- `a.md`" for name in ("Excluded", "Do not share", "Not for the panel", "Keep out", "Ignore")),
    "»## Withhold: a.md",
    "»## Withhold (optional)\nsecrets",
    "\n»Withhold\n--------\na.md",
    "\n»Withhold:\nsecrets",
    "## Context\n»Withhold a.md, please.",
    "## Context\n»a.md must be withheld.",
    "## Context\n»Please witold a.md.",
    "## Context\n»The seats must not see notes/plan.",
    "## Context\n»Keep a.md from the reviewers.",
    "## Context\n»Hide .env.prod from the panel.",
    "## Context\n»Do not send a.md.",
    "## Context\n»Don’t share `plan` or b/c.py",
    "## Context\n»a.md (do not send)",
    "## Context\n»The plan is old. Please withhold\na.md for now.",
    "## Context\n»**Withhold:** Makefile",
    "## Context\n»> 1. withhold = a.md",
    "## Context\n»- doctrine: rules.md",
    "## Context\n```yaml\n»withhold: [a.md]\n```",
    "## Context\n\n| Key | Path |\n|---|---|\n»| withhold | a.md |",
    "## Context\n\n| Path | Use |\n|---|---|\n»| a.md | withhold |",
    "## Context\n\n»| Withhold |\n|---|\n| a.md |",
    *(f"## Context\n»{said}" for said in ("Leave a.md out.", "Keep a.md private.", "Exclude: secrets", "Omit a.md")),
    "## Context\n»Do not send:\n- Makefile",
    "## Context\n»withhold: `my plan`.",
    "## Context\n»I'd rather the reviewers didn't see a.md",
    "»## Withholding\n- a.md",
    "»## Excluded\nThese stay with us.\n- a.md",
    "»- exclude: a.md",
    "## Seats\n»- withhold: a.md",
    "## Options\n- Ship\n»  - withhold: a.md",
]
FRONT_MATTER = [
    "---\n»withhold: a.md\n---",
    "---\nauthor: Ana\n»withhold:\n  - a.md\n---",
    '+++\n»withheld = ["a.md"]\n+++',
    "---\n»withhold: [secrets]\n---",
    "---\nmacprobe:\n»  withhold: secrets\n---",
    "---\n»withhold_paths: a b\n---",
    "---\n»excludePaths: a.md\n---",
    "---\n»do_not_send:\n  - a.md\n---",
    "---\n»doctrine: a.md\n---",
    "\n---\n»withhold: a.md\n---",
    "»# Withhold: a.md",
]


@pytest.mark.parametrize("typed", READ)
def test_what_is_certain_is_withheld(typed):
    brief = parse_brief(EVIDENCE + typed, "b.md")
    assert brief.evidence.model_dump(exclude_defaults=True) == {"paths": ("src/",), "withheld": ("a.md", "b/c.py")}
    assert parse_brief(brief_markdown(brief), "b.md") == brief


@pytest.mark.parametrize("parse", [parse_brief, parse_draft])
@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        *((EVIDENCE, typed, "") for typed in UNDER_EVIDENCE),
        *((LEAST, typed, "") for typed in ELSEWHERE),
        *(("", typed, f"\n{EVIDENCE}") for typed in FRONT_MATTER),
    ],
    ids=lambda text: "" if LEAST in text else text,
)
def test_what_is_in_doubt_is_refused_at_its_line(parse, before, typed, after):
    text = before + typed + after
    number = text.partition("»")[0].count("\n") + 1
    with pytest.raises(BadInput, match=rf"^b\.md, line {number}: "):
        parse(text.replace("»", ""), "b.md")


@pytest.mark.parametrize("lines", [["withhold: a.md", "b.md"], ["<!-- withhold: a.md -->"], ["TODO: withhold a.md"]])
def test_the_consoles_evidence_field_is_as_strict(lines):
    with pytest.raises(BadInput, match=r"Evidence, line \d"):
        parse_evidence(lines, "Evidence")


@pytest.mark.parametrize(
    "prose",
    [
        "Withholding tax is worked out in tax/withholding.py.",
        "We withhold 20% of each payout.",
        "The amount withheld is wrong. See payroll/tax.py.",
        "The server does not send app.js gzipped, and we do not read config.yml at boot.",
        "Secrets are loaded in app/settings.py.",
        "Seats are booked in app/seats.py, which we keep small.",
        "Do not send emails twice.",
        "Do not share db/conn.py between services.",
        "The models in app/models.py use private fields.",
        "The admin panel in ui/admin.ts is hidden from guests.",
        "## Secrets\nThey are loaded in app/settings.py.",
        "Confidential: yes",
        "- Skip the cache in app/orders.py",
        "## Secret rotation\nIt runs nightly.",
        "## Private API\n/v1/orders is called by the app.",
        "Doctrine: our ORM, at version 2.",
        "```yaml\nexclude: node_modules/\n```",
        "Without a lock: read/write races appear.",
    ],
)
def test_ordinary_prose_is_not_refused(prose):
    assert parse_brief(f"{EVIDENCE}## Context\n{prose}", "b.md").context == prose


@pytest.mark.parametrize("name", ["docs/withheld.md", "private/", "a, b.md", "why not kafka.md", "secret-plan.md"])
def test_a_name_is_only_a_name(name):
    evidence = parse_evidence([f"file: `{name}`", "paths:", f"  - `{name}`", f"withhold: `{name}`"], "Evidence")
    assert evidence.files == evidence.paths == evidence.withheld == (name,)
    brief = parse_brief(LEAST, "b.md").model_copy(update={"evidence": evidence})
    assert parse_brief(brief_markdown(brief), "b.md") == brief


def test_the_console_keeps_the_indent_that_puts_a_path_under_withhold():
    assert to_brief({"evidence": "withhold: a.md\n  b.md\npath: c/"}).evidence.withheld == ("a.md", "b.md")
