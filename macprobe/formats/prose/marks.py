"""The signposts of a review: headings that only sort it, boxes, hearsay and courtesies."""

import re
from collections.abc import Sequence

_LONGEST_HEADING = 80
TICKED, UNTICKED = "[x] ", "[ ] "
BOX = re.compile(
    r"(?<![^\s:])(?:(?P<empty>\[[ _]?\]|\( \)|[☐⬜□]|❌(?= o\d))|\[ ?[xX✓✔*] ?\]|\([xX]\)|[☑☒]\ufe0f?|✅(?= o\d))"
    r"(?= |$|(?<=[☐☑☒])\w)"
)
_HEARSAY = re.compile(
    r"\b(?:previous(?:ly)?|earlier|last round|said|says|wrote|writes|told|asked|if|e\.g|for example|like this|as in)\b"
    r"|(?:^|\b(?:this|following|the|an?|answer|reply) )(?:example|template|format|instructions)\W*$"
    r"|\b(?:reply|answer|respond) (?:with|like|as)\b"
    r"|\w['’]s (?:review|answer|verdict|view)",
    re.IGNORECASE,
)
_OTHER_REVIEW = re.compile(r"(?:previous|earlier|prior|last|old) (?:review|round|verdict|answer)|(?:example|template)$")
_SORTING_WORDS = frozenset(
    """additional analysis and answer assessment blocker blockers blocking bottom bugs choice comments
    concerns conclusion cons critical crux cruxes decision details dr final findings flaws gaps general issues key
    line main major minor my nitpicks nits non notes observations open other overall peer points problems pros
    questions recommendation recommendations review risks strengths suggestions summary tl tldr unknowns
    verdict vote weaknesses""".split()  # noqa: SIM905
)
_SORTING_PHRASES = ("code review", "what works", "what works well", "what is strong", "what would change my mind")
_COURTESY = re.compile(
    r"(?:(?:hi|hello|hey|dear)(?: (?:all|there|team|folks|everyone|(?-i:[A-Z]\w+)))?"
    r"|(?:many )?thank(?:s| you)(?: for (?:sharing|sending|the|this|your)(?: \w+){0,2})?"
    r"|(?:cheers|best|(?:best |kind )?regards|thanks)(?:, (?-i:[A-Z]\w+))?|hope (?:this|that) helps)[,.!]?",
    re.IGNORECASE,
)
_FRAME = re.compile(
    r"(?:if you(?: want|['’]d like| would like), I can|would you like me to|let me know if|(?:peer |code )?review of) ",
    re.IGNORECASE,
)


def heading_words(heading: str) -> str:
    """In lower case, without numbers or signs. Nothing for a line that is too long to be a signpost."""
    if len(heading) > _LONGEST_HEADING:
        return ""
    return " ".join(word for word in re.findall(r"\w+", heading.casefold()) if not word.isdigit())


def is_bare_heading(heading: str) -> bool:
    words = heading_words(heading)
    return bool(words) and (words in _SORTING_PHRASES or _SORTING_WORDS.issuperset(words.split()))


def is_courtesy(sentence: str) -> bool:
    return bool(_COURTESY.fullmatch(sentence))


def is_frame(text: str) -> bool:
    """The review's title, or a chat's offer to do more."""
    return bool(_FRAME.match(text))


def is_hearsay(text: str) -> bool:
    """Whether what follows these words is someone else's, or only supposed."""
    return bool(_HEARSAY.search(text[-_LONGEST_HEADING:]))


def introduces_hearsay(text: str) -> bool:
    return text.endswith(":") and is_hearsay(text.rpartition(". ")[2])


def under_hearsay(under: Sequence[str]) -> bool:
    return any(map(is_hearsay, under[-1:])) or any(_OTHER_REVIEW.match(heading_words(above)) for above in under)


def ticked_only(text: str) -> str:
    """A box in one spelling. Of several on a line, the words beside those that are ticked."""
    boxes = list(BOX.finditer(text))
    if len(boxes) == 1 and (not boxes[0].start() or (text.endswith(("[ ]", "[x]", "[X]", "☐", "☑", "☒")))):
        return (UNTICKED if boxes[0]["empty"] else TICKED) + BOX.sub("", text).strip()
    if not any(box["empty"] for box in boxes) or len(boxes) == 1 or "`" in text:
        return text
    ends = [*(box.start() for box in boxes[1:]), len(text)]
    ticked = [text[box.end() : end].strip(" ,/|") for box, end in zip(boxes, ends, strict=True) if not box["empty"]]
    return (text[: boxes[0].start()] or TICKED) + " or ".join(ticked) if ticked else UNTICKED + text
