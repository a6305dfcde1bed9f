"""Taking an author's verdict out of the words that are kept."""

import re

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
_NUMBER = re.compile(r"^(?:(?:option|alternative|adr|rfc|pep)[ -]?(?:#?\d+|[a-z]\b)\s*[:.)–—-]?|\d+[.):])\s+", re.I)
_ARGUMENT = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\bvs)[.:;?]\s|\s[-–—]+\s|,? (?:because|but|since|which)\b")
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


def option_name(text: str) -> str:
    """Its name alone: no number, no "(rejected)", and none of the argument that follows it."""
    name = re.sub(r"\[([^\[\]]+)\]\([^()]*\)", r"\1", one_line(text)[:1000]).replace("``", "`")
    name = _NUMBER.sub("", one_line(_LABELS.sub("", _NUMBER.sub("", name.replace("**", "")))))
    name = re.sub(rf"^{_OWN_VOICE}\s*", "", _ARGUMENT.split(name)[0], flags=re.I)
    name = clip(_LABELS.sub("", name).strip(" .:,*"), MAX_OPTION_CHARS)
    return name[:1].upper() + name[1:] if name.partition(" ")[0].islower() and " " in name else name
