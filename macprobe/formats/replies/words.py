"""What models write in place of a schema's own words. A word counts only where the schema has what it stands for."""

import re
import unicodedata

REASONING_FIELDS = {"reasoning", "reasoning_content", "reasoning_details", "think", "thinking", "thought", "thoughts"}
REASONING_FIELDS |= {"analysis", "scratchpad", "chain_of_thought", "reflection"}

FIELDS = {
    "choice": "decision verdict recommendation option",
    "summary": "rationale explanation reason",
    "claims": "findings issues concerns problems",
    "unknowns": "open_questions questions",
    "would_change_mind": "would_change_my_mind what_would_change_my_mind",
    "text": "claim statement finding description issue message query title",
    "kind": "type",
    "fix": "suggested_fix remedy",
    "conditions": "condition",
    "notes": "note limitations",
    "severity": "priority level",
    "leans": "lean leaning stance",
    "probability": "confidence likelihood",
    "confidence": "probability",
    "crux": "crux_id",
    "citations": "citation evidence sources references",
    "source": "path file file_path filename url location",
    "lines": "line line_range line_numbers start_line first_line line_start end_line last_line line_end",
    "quote": "excerpt snippet",
    "picture": "screenshot image label",
    "region": "rectangle rect",
    "x": "left",
    "y": "top",
    "width": "w",
    "height": "h",
    "folder": "path directory",
    "first_line": "start_line",
    "last_line": "end_line",
    "reasoning": "reason rationale explanation",
    "reason": "reasoning rationale explanation",
    "outcome": "verdict",
    "side": "stance vote position",
    "item": "id item_id",
    "answers": "votes attacks responses",
}

VALUES = {
    "blocker": "critical blocking block fatal showstopper severe p0",
    "major": "high medium moderate important significant serious warning p1 p2",
    "minor": "low nit nitpick trivial info informational suggestion cosmetic p3",
    "problem": "bug defect fault issue risk",
    "benefit": "strength advantage",
    "fact": "observation",
    "recalled": "remembered memory",
    "for": "yes true agree agrees support supports supported pro in_favor in_favour positive",
    "against": "no false disagree disagrees oppose opposes opposed con refuted negative",
    "unsure": "unknown uncertain unclear undecided not_sure neutral abstain inconclusive",
    "true": "for yes agree agrees support supports supported",
    "false": "against no disagree disagrees oppose opposes refuted",
    "partly": "partial partially partly_true partially_true in_part",
    "neutral": "unsure unknown neither mixed",
    "proved": "proven confirmed verified true",
    "killed": "refuted disproved disproven false",
    "inconclusive": "unsure unknown uncertain unclear",
    "applied": "apply",
    "declined": "decline rejected",
    "hold": "holds maintain",
    "revise": "revised revises",
    "concede": "conceded concedes",
    "restate": "restated restates",
    "tie": "draw equal",
    "A": "document_a",
    "B": "document_b",
}


def normal(word: object) -> str:
    """One spelling for wouldChangeMind, "Would change mind" and would-change-mind."""
    word = unicodedata.normalize("NFKC", str(word))
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", word).lower()))
