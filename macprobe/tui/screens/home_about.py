"""What Home says below its list."""

from rich.console import Group, RenderableType
from rich.text import Text

from macprobe.engine import Summary
from macprobe.engine.later import moved_lines
from macprobe.engine.news import new_in_words
from macprobe.records.answer import lead_of
from macprobe.records.dive import STAGE_NAMES, DiveState
from macprobe.records.map.row import BUCKETS
from macprobe.records.text import counted
from macprobe.views.terminal.layout import BLANK, hanging, heading, stack
from macprobe.views.terminal.method import METHOD


def welcome() -> Group:
    steps = hanging((Text(STAGE_NAMES[stage], "accent.bold"), Text(does)) for stage, does in METHOD.items())
    return Group(Text("For decisions too important for one model's opinion.", "bold"), BLANK, steps)


def about(state: DiveState, dive: Summary, moved: dict[str, list[str]]) -> RenderableType:
    from macprobe.views.terminal.marks import headline_text  # the view model loads after the list is up

    lead = lead_of(state)
    facts = {"Answer": Text.assemble((lead.verdict, "bold"), "\n", lead.findings)} if lead else {}
    if dive["waiting"]:
        facts["For you"] = Text(", ".join(dive["waiting"]), "disagree")
    if dive["new"]:
        facts["New"] = Text(new_in_words(dive), "accent")
    if moved:
        facts["Moved"] = Text("\n".join(moved_lines(moved)), "caution")
    if state.review:
        facts["Change"] = Text(state.review.span)
    else:
        facts["Question"] = Text(state.brief.question)
    if state.panel:
        facts["Seats"] = Text(", ".join(f"{seat.name} ({seat.family})" for seat in state.panel.values()))
    if state.draft:
        buckets = [row.bucket for row in state.draft.rows.values()]
        facts["Map"] = Text("  ").join(Text(f"{buckets.count(bucket)} {bucket.title()}", bucket) for bucket in BUCKETS)
    if state.plan:
        done = sum(item.status == "done" for item in state.work)
        dissent = counted(
            len({each.row for each in state.plan.dissent} | {o.row for o in state.team.objections}), "row"
        )
        facts["Plan"] = Text(f"{done} of {counted(len(state.work), 'item')} done; {dissent} of dissent")
    lines = hanging((Text(label, "muted"), fact) for label, fact in facts.items())
    return stack([heading(state.id), lines, BLANK, headline_text(state)])
