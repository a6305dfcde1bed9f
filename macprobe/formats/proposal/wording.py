"""Taking an author's verdict out of the words that are kept."""

import re
from collections import Counter
from collections.abc import Sequence

from macprobe.records.text import clip, one_line

MAX_OPTION_CHARS = 160

_VERDICT = (
    r"(?:not )?(?:chosen|selected|rejected|accepted|preferred|recommended|proposed|discarded|declined|dismissed"
    r"|approved|adopted|ruled out|winner|our (?:choice|pick)|this proposal)"
)
_CHOSEN = re.compile(r"(?<!not )\b(?:chosen|selected|accepted|preferred|recommended|winner)\b|[✅✔✓]", re.I)
_LABELS = re.compile(
    rf"[(\[][^()\[\]]*\b{_VERDICT}\b[^()\[\]]*[)\]]|^\W*{_VERDICT}(?: \w+)?(?: \w)?\s*[:–—-]\s|[\s,]+{_VERDICT}\W*$"
    r"|[✅✔✓❌✗✘⭐👍👎\ufe0f]|\*\*|~~|^\[[ x]\]",
    re.I,
)
_NUMBER = re.compile(
    r"^(?:(?:option|alternative|adr|rfc|pep)[ -]?(?:#?\d+|[a-z]\b) ?[:.)–—-]?|(?:\d+|[a-z])(?:[.)]| ?[:–—]| -))\s+",
    re.I,
)
_REASON = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\bvs)[.?]\s|,? (?:because|but|since|which)\b")
_ARGUMENT = re.compile(rf"{_REASON.pattern}|[:;]\s|\s[-–—]+\s")
_OWN_VOICE = (
    r"\b(?:(?:this|the) (?:pep|rfc|adr|proposal|doc|document|design) (?:\w+ )?(?:propos|add|introduc|recommend)\w*"
    r"|(?:we|i)(?: have|'ve| therefore| hereby)? (?:propose|decided?|chose|choose|chosen|recommend|picked|selected"
    r"|rejected|settled on|went with|agreed)|we(?: will|'ll| shall| are going to))\b(?: to\b)?"
)
_CONCLUDES = re.compile(
    rf"{_OWN_VOICE}|\b(?:chosen|proposed|preferred) (?:option|solution|approach|syntax|change)"
    r"|\bthis (?:pep|rfc|proposal)\b|^\W*(?:status|decision|outcome|resolution)\W*:",
    re.I,
)


def concludes(text: str) -> bool:
    return bool(_CONCLUDES.search(one_line(text)))


def is_marked_chosen(text: str) -> bool:
    return bool(_CHOSEN.search(text))


def option_names(entries: Sequence[str]) -> list[str]:
    """Each without the argument that follows it, unless that is all that tells two apart."""
    whole = [_unlabelled(entry) for entry in entries]
    short = [_tidied(_ARGUMENT.split(entry)[0]) for entry in whole]
    uses = Counter(short)
    return [
        name if uses[name] == 1 else _tidied(_REASON.split(entry)[0]) for name, entry in zip(short, whole, strict=True)
    ]


def _unlabelled(entry: str) -> str:
    """With no number, no emphasis and no "(rejected)"."""
    text = re.sub(r"\[([^\[\]]+)\]\([^()]*\)", r"\1", one_line(entry)[:1000]).replace("``", "`").replace("**", "")
    for _ in range(2):  # a label may stand before the number, or after it
        text = _NUMBER.sub("", one_line(_LABELS.sub("", text)))
    return re.sub(rf"^{_OWN_VOICE}\s*", "", text, flags=re.I)


def _tidied(name: str) -> str:
    name = clip(_LABELS.sub("", name).strip(" .:;,*-–—"), MAX_OPTION_CHARS)
    return name[:1].upper() + name[1:] if name.partition(" ")[0].islower() and " " in name else name
