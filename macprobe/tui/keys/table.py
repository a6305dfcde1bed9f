"""Every key of the console. An id such as map.rule is in users' settings, so it never changes."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Key:
    """One with a label is in the help and the palette."""

    name: str
    keys: str
    action: str
    does: str
    label: str = ""
    priority: bool = False


class Shown(Key):
    """It is in the footer too."""


class Group(NamedTuple):
    """`beside` names the groups that are live along with this one. With `has_field`, text is being typed there."""

    title: str
    keys: list[Key]
    beside: tuple[str, ...] = ()
    has_field: bool = False


_IN_A_DIVE = ("app", "list", "dive")
_IN_A_DIALOG = ("dialog", "list")

# fmt: off
GROUPS = {
    "app": Group("Everywhere", keys=[
        Shown("help", "?,f1", "help", "Search the keys of this screen", "Help"),
        Key("theme", "ctrl+t", "switch_theme", "Switch between light and dark", "Theme"),
        Shown("quit", "q,ctrl+c", "leave", "Quit; everything so far is kept", "Quit"),
        Key("palette", "ctrl+p", "command_palette", "Open the command palette", "palette", priority=True),
    ]),
    "list": Group("Lists", keys=[
        Key("down", "down,j", "step(1)", "Go down a line"),
        Key("up", "up,k", "step(-1)", "Go up a line"),
        Key("page_down", "pagedown", "step(10)", "Go down ten lines"),
        Key("page_up", "pageup", "step(-10)", "Go up ten lines"),
        Key("last", "end", "step(1000000)", "Go to the last line"),
        Key("first", "home", "step(-1000000)", "Go to the first line"),
    ]),
    "home": Group("Home", beside=("app", "list"), keys=[
        Shown("review", "v", "review", "Review this branch, the uncommitted work or a range", "Review"),
        Shown("new", "n", "new", "Write a brief and start a dive", "New"),
        Key("open", "enter", "open", "Open the dive under the cursor", "Open"),
        Key("search", "/", "search", "Find a dive by its words, or by a path", "Search"),
        Shown("brief", "b", "from_brief", "Start a dive from a file in briefs/", "Brief"),
        Shown("harden", "h", "harden", "Improve a document through rounds of blind review", "Harden"),
        Shown("audit", "a", "audit", "Audit what shipped after this dive, blind to it", "Audit"),
        Key("retro", "r", "open('retro')", "Open the dive's retro, to mark how it turned out", "Retro"),
        Key("recheck", "C", "recheck", "Run the dive's checks and look up its citations at HEAD", "Recheck"),
        Key("keep", "G", "keep", "Let git see the review, so that you can commit it", "Keep"),
        Key("shelf", "s", "shelf", "Rename, archive, supersede or delete the dive, or restore one", "Shelf"),
        Key("archived", "A", "archived", "Show archived dives too, or hide them", "Archived"),
        Key("weights", "w", "weights", "See the weights, and what the last retro changed", "Weights"),
        Shown("example", "e", "example", "Open a finished dive; it needs no key and no download", "Example"),
        Key("demo", "d", "demo", "Run the bundled brief; it needs no key", "Demo"),
        Shown("set_up", "i", "set_up", "Propose a panel from your agents, keys and servers", "Set up"),
    ]),
    "brief": Group("Brief", beside=("app",), has_field=True, keys=[
        Key("enter", "enter", "enter", "End the line of a list, or go on", priority=True),
        Shown("next", "tab", "step(1)", "Go to the next field", "Next", priority=True),
        Shown("previous", "shift+tab", "step(-1)", "Go to the field before", "Back", priority=True),
        Shown("save", "ctrl+s", "finish", "Save the brief under briefs/ and freeze its evidence", "Save and freeze"),
        Shown("editor", "ctrl+o", "editor", "Edit the whole brief in your editor", "$EDITOR"),
        Key("draft", "ctrl+g", "draft", "Have a seat draft the rest; you see the cost first", "Draft"),
        Key("check", "ctrl+r", "check", "Have a seat look for lines that read two ways", "Check wording"),
        Key("lessons", "ctrl+l", "lessons", "Accept or dismiss what earlier dives offer", "Lessons"),
        Shown("home", "escape", "home", "Leave; the draft is kept", "Home"),
    ]),
    "dive": Group("Every screen of a dive", keys=[
        Key("evidence", "E", "browse", "Browse exactly what the seats can see", "All evidence"),
        Key("follow_up", "F", "follow_up", "Ask again, blind, with more evidence or a newer commit", "Follow up"),
        Key("spending", "$", "spending", "See the running total by seat and stage", "Spending"),
        Key("recheck", "C", "recheck", "Run the checks and look up the citations at HEAD", "Recheck"),
        Key("keep", "G", "keep", "Let git see this review, so that you can commit it", "Keep"),
        Key("home", "escape", "home", "Go to the list of dives; running seats go on", "Home"),
        Key("previous_stage", "[", "neighbour(-1)", "Open the stage before this one", "Previous stage"),
        Key("next_stage", "]", "neighbour(1)", "Open the stage after this one", "Next stage"),
    ]),
    "saved_brief": Group("A saved brief", beside=_IN_A_DIVE, keys=[
        Shown("go_on", "enter", "neighbour(1)", "See the frozen evidence", "Freeze"),
    ]),
    "freeze": Group("Freeze", beside=_IN_A_DIVE, keys=[
        Shown("go_on", "enter", "go_on", "Go on to the seats", "Go on"),
        Shown("evidence", "v", "browse", "Browse exactly what the seats can see", "Evidence"),
    ]),
    "launch": Group("Before launch", beside=_IN_A_DIVE, keys=[
        Shown("go_on", "enter", "launch", "Send the brief and the evidence to the ticked seats", "Launch"),
        Shown("sit", "space", "toggle_seat", "Put the seat on the panel, or take it off", "Sit"),
        Shown("evidence", "v", "browse", "Browse exactly what the seats can see", "Evidence"),
        Shown("redactions", "r", "redactions", "List where secrets were taken out, and of what kind", "Redacted"),
        Shown("clerk", "c", "clerk", "Choose the seat that matches up the claims, or none", "Clerk"),
        Shown("search", "w", "search", "Let the seats search the web, or not", "Web"),
        Shown("budget", "b", "budget", "Change what this dive may spend", "Budget"),
        Key("more", "m", "more", "Read on, where the terms of the launch do not fit", "More"),
        Key("set_up", "i", "set_up", "Propose a panel from your agents, keys and servers", "Set up"),
    ]),
    "tier1": Group("Tier 1", beside=_IN_A_DIVE, keys=[
        Shown("go_on", "enter", "go_on", "Run the seats that are waiting, or open the map", "Go on"),
        Shown("retry", "r", "retry", "Run the focused seat again, if it has not filed", "Retry seat"),
        Shown("map", "m", "map", "Open the map with the packets that are in; later ones join it", "Map"),
        Shown("budget", "b", "budget", "Change what this dive may spend", "Budget"),
        Key("next_seat", "right", "app.focus_next", "Focus the next seat", "Next seat", priority=True),
        Key("previous_seat", "left", "app.focus_previous", "Focus the seat before", priority=True),
    ]),
    "map": Group("Map", beside=_IN_A_DIVE, keys=[
        Shown("cited", "enter", "citations", "Open the row with the lines that it cites, or open a fold", "Evidence"),
        Shown("rule", "r", "edit('rule')", "Rule on the row, with a reason", "Rule"),
        Shown("challenge", "c", "challenge", "Put the row to a ballot, advocate, debate or specialist", "Challenge"),
        Shown("options", "o", "options", "See each option's problems and benefits side by side", "By option"),
        Shown("decide", "g", "decide", "Rule on the decision, sign the gate and go on", "Decide"),
        Key("ask", "a", "ask", "Put your own question about the row to one seat or to all", "Ask"),
        Key("comment", "i", "team('comment')", "Comment on the row, for your colleagues", "Comment"),
        Key("object", "O", "team('object')", "Object to the row's ruling, or withdraw your objection", "Object"),
        Key("sign", "Y", "team('sign')", "Co-sign the map, or as its Integrator sign it", "Sign"),
        Key("role", "H", "team('role')", "Hand the Integrator's role over, or take it", "Hand over"),
        Key("packets", "v", "packets", "Read whole packets side by side", "Packets"),
        Key("open_picture", "V", "picture('open_outside')", "Open the cited picture, marked, in a viewer", "Picture"),
        Key("next_picture", "P", "picture('turn')", "Show the next picture that the row cites", "Next picture"),
        Key("next_open", "n", "next_open", "Jump to the next open row, blocking rows first", "Next open"),
        Key("staff", "s", "edit('staff')", "Choose the row's Tier 2 specialist, to run later", "Staff"),
        Key("sort", "S", "edit('sort')", "Say what kind of finding the row is, and of which options", "Sort"),
        Key("fold", "f", "edit('fold')", "Fold the row under its cause, or unfold it", "Fold"),
        Key("park", "p", "edit('move', 'out')", "Move the row to Out, or confirm the anti-brief's exclusion", "Park"),
        Key("agree", "A", "edit('move', 'agree')", "Move the row to Agree; any dissent stays visible", "To Agree"),
        Key("disagree", "d", "edit('move', 'disagree')", "Move the row to Disagree", "To Disagree"),
        Key("unknown", "u", "edit('move', 'unknown')", "Move the row to Unknown", "To Unknown"),
        Key("settle", "X", "edit('settle')", "Settle a conflict between people's edits: keep one side", "Settle"),
        Key("confirm", "=", "edit('confirm')", "Confirm that the look-alikes make the same point", "Confirm"),
        Key("split", "x", "edit('split')", "Give look-alikes their own rows, or split claims off", "Split"),
        Key("merge", "m", "edit('merge')", "Merge the row with another, or merge the selected rows", "Merge"),
        Key("reword", "e", "edit('reword')", "Edit the row's wording", "Reword"),
        Key("correct", "t", "edit('correct')", "Put right a stance that was misread", "Correct stance"),
        Key("add", "+", "add", "Add a problem that no seat raised", "Add"),
        Key("undo", "z", "undo", "Undo the last edit, even after a restart", "Undo"),
        Key("redo", "y", "redo", "Redo what was undone", "Redo"),
        Key("stress", "b", "challenge(True)", "Put the whole map to a ballot, advocate or debate", "Challenge all"),
        Key("redraft", "R", "redraft", "Ask a clerk that failed again; your edits and rulings stay", "Draft again"),
        Key("doctrine", "D", "doctrine", "In an audit, overlay the doctrine: what is kept, broken or new", "Doctrine"),
        Key("earlier", "w", "earlier", "In a follow-up, compare the maps and take earlier calls", "Compare"),
        Key("log", "L", "log", "List every edit: who, when, what and why", "Log"),
        Key("select", "space", "select", "Select several rows for one edit", "Select"),
        Key("filter", "/", "filter", "Search, and show only the rows that match", "Filter"),
        Key("next_section", "right,tab,l", "section(1)", "Go to the next section", "Next section", priority=True),
        Key("previous_section", "left,shift+tab,h", "section(-1)", "Go back a section", "Section before", True),
        Key("scroll_down", "J,shift+down", "scroll_detail(4)", "Scroll the positions down", "Scroll down"),
        Key("scroll_up", "K,shift+up", "scroll_detail(-4)", "Scroll the positions up", "Scroll up"),
    ]),
    "doctrine": Group("An audit's doctrine", beside=_IN_A_DIVE, keys=[
        Shown("map", "enter", "open_map", "Go back to the map", "Map"),
        Shown("kept", "y", "mark('kept')", "Mark the tenet as kept", "Kept"),
        Shown("broken", "b", "mark('broken')", "Mark the tenet as broken, and by which row", "Broken"),
        Shown("unrelated", "u", "mark('unseen')", "No finding bears on the tenet", "Unrelated"),
        Shown("add", "+", "add", "Overlay another document", "Add doctrine"),
        Key("open_pair", "V", "open_pair", "Open the page, before and after, in a viewer", "Picture"),
    ]),
    "tier2": Group("Tier 2", beside=_IN_A_DIVE, keys=[
        Shown("go_on", "enter", "go_on", "Run the ticked rows; with none, write the plan", "Go on"),
        Shown("staff", "space", "toggle_row", "Staff the row as proposed, or take it back", "Staff or not"),
        Shown("change", "s", "change", "Choose another skill or seat for the row", "Change skill"),
        Shown("plan", "p", "plan", "Write the plan without running anything more", "Skip to plan"),
        Key("budget", "b", "budget", "Change what this dive may spend", "Budget"),
    ]),
    "plan": Group("Plan", beside=_IN_A_DIVE, keys=[
        Key("go_on", "enter", "go_on", "Have the steps drafted, approve them, then go on to the retro", "Go on"),
        Shown("edit", "e", "edit", "Edit the item, or the decision's consequences", "Edit"),
        Shown("add", "+", "add", "Add a work item", "Add"),
        Shown("drop", "-", "drop", "Drop the item, which accepts its risk, or put it back", "Drop"),
        Key("draft", "r", "draft", "Have a seat draft the steps, after seeing the cost", "Draft"),
        Key("discard", "D", "discard", "Discard the drafted steps", "Discard"),
        Shown("build", "b", "build", "Have a coding agent build the item, after seeing the cost", "Build"),
        Key("build_wave", "B", "build_wave", "Build the rest of the item's wave, side by side", "Build wave"),
        Key("patch", "p", "patch", "Read the item's patch, and apply it", "Patch"),
        Shown("start", "s", "start", "Start the item and lock its paths, or release it", "Start"),
        Shown("done", "d", "done", "Report the item done; the auditor checks it at HEAD", "Done"),
        Shown("export", "x", "export", "Export the plan, a report, issues or a work order", "Export"),
        Key("thin", "t", "thin", "Switch between a list of deltas and the whole pack", "Thin or pack"),
        Key("focus", "tab", "app.focus_next", "Go between the list and the page, to scroll it", "Read"),
    ]),
    "patch": Group("Patch", beside=_IN_A_DIVE, keys=[
        Shown("apply", "a", "apply", "Apply the patch to your working tree", "Apply"),
        Shown("discard", "D", "discard", "Turn the patch down", "Discard"),
        Shown("back", "p", "home", "Go back to the plan", "Plan"),
    ]),
    "retro": Group("Retro", beside=_IN_A_DIVE, keys=[
        *(Key(f"rate_{n}", str(n), f"rate({n})", f"Rate the seat {n} of 5") for n in range(1, 6)),
        Key("unrate", "0", "rate(0)", "Take the rating off the seat"),
        Shown("fill_in", "enter", "fill_in", "Mark the row's outcome, or add a note", "Fill in"),
        Shown("fast", "f", "fast", "The seat was fast, or was not", "Fast"),
        Shown("useful", "u", "useful", "Dissent on the row forced a useful check", "Useful dissent"),
        Key("accept", "a", "accept", "Take the outcomes that a recheck offers", "Accept"),
        Key("take_back", "backspace,delete", "take_back", "Remove the last note", "Take back"),
        Shown("save", "s,ctrl+s", "save", "Record the retro; it can be corrected at any time", "Save"),
    ]),
    "harden": Group("Hardening", beside=_IN_A_DIVE, keys=[
        Key("go_on", "enter", "go_on", "Run the next step", "Go on"),
        Shown("accept", "y", "decide(True)", "Keep the change", "Accept"),
        Shown("reject", "n", "decide(False)", "Take the change back, or drop the task", "Reject"),
        Key("answer", "a", "answer", "Give the author what the task needs", "Answer"),
        Shown("versions", "v", "versions", "See the version whole, beside the one before it", "Versions"),
        Shown("map", "m", "map", "Open the round's map, to read the reviews or rule on a contradiction", "Map"),
        Shown("export", "x", "export", "Write the final document or the full log", "Export"),
        Key("search", "w", "search", "Let the seats search the web, or not", "Web"),
        Key("budget", "b", "budget", "Change what this hardening may spend", "Budget"),
        Shown("focus", "tab", "app.focus_next", "Go between the list and the page, to scroll it", "Scroll"),
    ]),
    "dialog": Group("Every dialog", keys=[
        Key("cancel", "escape", "dismiss", "Close it, and change nothing"),
    ]),
    "agree": Group("A question of yes or no", beside=("dialog",), keys=[
        Key("yes", "y", "dismiss(True)", "Say yes"),
        Key("no", "n", "dismiss", "Say no"),
    ]),
    "choose": Group("A choice", beside=("dialog",), has_field=True, keys=[
        Key("down", "down", "step(1)", "Go down a choice"),
        Key("up", "up", "step(-1)", "Go up a choice"),
    ]),
    "weigh": Group("A ruling or a challenge", beside=("dialog",), has_field=True, keys=[
        Key("down", "down", "step(1)", "Go down a choice"),
        Key("up", "up", "step(-1)", "Go up a choice"),
        Key("accept", "enter", "accept", "Take the choice, with the reason typed or proposed", priority=True),
        Key("ground", "tab", "ground", "Say what a ruling rests on, and when to revisit it", priority=True),
    ]),
    "tick": Group("Several choices", beside=_IN_A_DIALOG, keys=[
        Key("tick", "space", "tick", "Tick the line, or clear it"),
        Key("done", "enter", "finish", "Go on with the ticked lines"),
    ]),
    "read": Group("A page to read", beside=_IN_A_DIALOG, keys=[
        Key("close", "enter,q", "dismiss", "Close the page"),
    ]),
    "earlier": Group("A follow-up beside the earlier dive", beside=_IN_A_DIALOG, keys=[
        Key("ruling", "r", "take('ruling')", "Take the earlier ruling"),
        Key("parking", "p", "take('parking')", "Park the row, as it was before"),
        Key("sorting", "S", "take('sorting')", "Sort the row as it was before"),
        Key("undo", "z", "undo", "Undo the last edit"),
        Key("scroll_down", "J,shift+down", "scroll_beside(4)", "Scroll the two rows down"),
        Key("scroll_up", "K,shift+up", "scroll_beside(-4)", "Scroll the two rows up"),
    ]),
    "packets": Group("Packets", beside=(*_IN_A_DIALOG, "read"), keys=[
        Key("next", "right,l", "shift(1)", "Bring in the next seat", priority=True),
        Key("previous", "left,h", "shift(-1)", "Bring in the seat before", priority=True),
        Key("close", "v", "dismiss", "Close the packets"),
    ]),
    "evidence": Group("Evidence", beside=("dialog",), has_field=True, keys=[
        Key("down", "down", "step(1)", "Show the next source"),
        Key("up", "up", "step(-1)", "Show the source before"),
        Key("open", "ctrl+o", "open_outside", "Open the picture in your system's viewer"),
    ]),
    "suggestions": Group("Suggestions for a brief", beside=_IN_A_DIALOG, keys=[
        Key("accept", "enter", "accept(False)", "Take the ticked lines into the brief"),
        Key("save", "ctrl+s", "accept(True)", "Take them, save the brief and freeze its evidence"),
        Key("tick", "space", "tick", "Tick the line, or clear it"),
    ]),
    "source": Group("A pasted ADR or RFC", beside=("dialog",), keys=[
        Key("accept", "enter", "accept", "Start the brief from it"),
        Key("withhold", "space", "withhold", "Withhold its conclusion from the reviewers, or show it"),
    ]),
    "lessons": Group("Lessons", beside=_IN_A_DIALOG, keys=[
        Key("accept", "+", "answer(True)", "Take the lesson into the brief"),
        Key("dismiss", "-", "answer(False)", "Never offer the lesson again"),
        Key("close", "enter", "dismiss('')", "Leave the rest"),
    ]),
}
# fmt: on
