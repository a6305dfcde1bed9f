"""Help with a brief: its terms, what a seat suggests, and how a document was read."""

from collections.abc import Mapping

from rich.table import Table
from rich.text import Text

from macprobe.method.brief.proposals import Source
from macprobe.records.suggestion import Suggestion
from macprobe.records.text import clip, counted
from macprobe.views.terminal.layout import hanging

SECTIONS = {
    "question": "Question",
    "context": "Context",
    "options": "Option",
    "cruxes": "Crux",
    "anti_brief": "Anti-brief",
    "evidence": "Evidence",
}
_FAULTS = {"two_readings": ("It can mean", "or"), "two_statements": ("It says", "and")}
_OPTIONS_SHOWN = 5


def facts_table(facts: Mapping[str, str]) -> Table:
    return hanging((Text(label, "muted"), Text(fact)) for label, fact in facts.items())


def suggestion_table(suggestion: Suggestion) -> Table:
    new = Text("\n".join(suggestion.lines), "good")
    if not suggestion.replaces:
        return hanging([(Text(SECTIONS[suggestion.section], "muted"), new)])
    first, further = _FAULTS.get(suggestion.fault or "", ("", ""))
    rows = [(SECTIONS[suggestion.section], Text("\n".join(suggestion.replaces)))]
    rows += [(further if at else first, Text(said, "caution")) for at, said in enumerate(suggestion.readings)]
    return hanging((Text(f"{label:11}", "muted"), body) for label, body in [*rows, ("Becomes", new)])


def reading_table(source: Source, *, withhold: bool) -> Table:
    read = source.proposal
    named = {role: clip(", ".join(dict.fromkeys(headings)), 110) for role, headings in read.headings.items()}
    options = [clip(option, 60) for option in read.options[:_OPTIONS_SHOWN]]
    options += [f"and {len(read.options) - len(options)} more"] * (len(read.options) > len(options))
    files = ", ".join((source.file, *source.quoting))
    facts = {
        "Question": clip(read.question, 120),
        "Context": f"{counted(len(read.context.split()), 'word')} from {named['problem']}"
        if read.context
        else "No heading states the problem. Write it, or have a seat draft it.",
        "Options": "\n".join(options) or "None found.",
        "Anti-brief": f"{counted(len(read.non_goals), 'line')} from {named['non-goals']}"
        if read.non_goals
        else "It lists no non-goals. The brief needs one.",
        "Conclusion": named["conclusion"],
        **({"Not used": named["other"]} if "other" in named else {}),
    }
    table = facts_table(facts)
    if withhold:
        table.add_row(Text("Withheld", "good"), Text(f"{files} and any copy, so no reviewer sees the conclusion."))
    else:
        table.add_row(Text("Shown", "caution"), Text(f"Reviewers read {source.file}, conclusion and all."))
    return table
