"""The map's keys. The footer, the help and the command palette are all made from this table."""

from textual.binding import Binding


def _key(keys: str, action: str, name: str, does: str, *, shown: bool = False) -> Binding:
    return Binding(keys, action, name, show=shown, tooltip=does)


KEYS = [
    _key("enter", "citations", "Cited", "Open the row with the lines that it cites", shown=True),
    _key("v", "packets", "Packets", "Read whole packets side by side", shown=True),
    _key("n", "next_open", "Next open", "Jump to the next open row, blocking rows first"),
    _key("r", "ask('rule')", "Rule", "Rule on the row, with a reason", shown=True),
    _key("s", "staff", "Staff", "Send the row to a Tier 2 specialist", shown=True),
    _key("p,o", "move('out')", "Park", "Move the row to Out, or confirm that the anti-brief excludes it"),
    _key("a", "move('agree')", "To Agree", "Move the row to Agree; any dissent stays visible"),
    _key("d", "move('disagree')", "To Disagree", "Move the row to Disagree"),
    _key("u", "move('unknown')", "To Unknown", "Move the row to Unknown"),
    _key("c", "confirm", "Confirm", "Confirm that the look-alikes make the same point"),
    _key("x", "ask('split')", "Split", "Give look-alikes their own rows, or split claims off"),
    _key("m", "ask('merge')", "Merge", "Merge the row with another, or merge the selected rows"),
    _key("e", "ask('reword')", "Reword", "Edit the row's wording"),
    _key("t", "ask('correct')", "Correct stance", "Put right a stance that was misread"),
    _key("plus", "add", "Add", "Add a row that no seat raised"),
    _key("z", "undo", "Undo", "Undo the last edit, even after a restart", shown=True),
    _key("y", "redo", "Redo", "Redo what was undone"),
    _key("b", "stress", "Stress", "Hold a ballot, a devil's advocate or a debate", shown=True),
    _key("R", "redraft", "Draft again", "Ask a clerk that failed again; your edits and rulings stay"),
    _key("D", "doctrine", "Doctrine", "In an audit, overlay the doctrine: what is kept, broken or new"),
    _key("L", "log", "Log", "List every edit: who, when, what and why"),
    _key("space", "select", "Select", "Select several rows for one edit"),
    _key("slash", "filter", "Filter", "Search, and show only the rows that match"),
    _key("g", "sign", "Sign", "Sign the gate and go on to Tier 2", shown=True),
    Binding("right,tab,l", "bucket(1)", "Next bucket", show=False, priority=True, tooltip="Go to the next bucket"),
    Binding("left,shift+tab,h", "bucket(-1)", "Previous bucket", show=False, priority=True, tooltip="Go back a bucket"),
    _key("J,shift+down", "scroll_detail(4)", "Scroll down", "Scroll the positions down"),
    _key("K,shift+up", "scroll_detail(-4)", "Scroll up", "Scroll the positions up"),
]
