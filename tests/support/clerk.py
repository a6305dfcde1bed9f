"""A scripted clerk that knows statements by their words, as a real one must."""

import re

from tests.support.provider import Call


def clerk(same=(), opposes=(), excluded=(), notes=(), effects=None, says=None):
    """`same` and `opposes` hold groups of phrases, and any other statement stands alone.

    `effects` gives an effect's cause, and `says` more fields for the group that holds a phrase.
    """

    def answer(request):
        texts = lines_of(request.text, "sx")
        noted = _holding(notes, texts)
        groups = [{"members": each} for each in _grouped(same, {k: v for k, v in texts.items() if k not in noted})]
        for group in groups:
            own = {label: texts[label] for label in group["members"]}
            rivals = [label for each in opposes if _holding(each, own) for label in _holding(each, texts)]
            group["opposes"] = [label for label in rivals if label not in own]
            group |= {"out_of_scope": "n1"} if _holding(excluded, own) else {}
            for effect, cause in (effects or {}).items():
                group |= {"part_of": _holding([cause], texts)[0]} if _holding([effect], own) else {}
            for phrase, fields in (says or {}).items():
                group |= fields if _holding([phrase], own) else {}
        choices = _grouped(same, lines_of(request.text, "oc"))
        return Call("submit_groups", {"groups": groups, "notes": noted, "choices": choices})

    return answer


def lines_of(prompt, prefixes):
    return dict(re.findall(rf"^([{prefixes}]\d+)(?: \([^)]*\))?: (.*)$", prompt, re.MULTILINE))


def _holding(phrases, texts):
    return [label for label, text in texts.items() if any(phrase in text for phrase in phrases)]


def _grouped(same, texts):
    groups = {}
    for label, text in texts.items():
        key = next((number for number, phrases in enumerate(same) if any(each in text for each in phrases)), label)
        groups.setdefault(key, []).append(label)
    return list(groups.values())
