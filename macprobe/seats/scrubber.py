"""Keeping keys out of what a provider or a program says back."""

import re
from collections.abc import Mapping, Sequence

from macprobe.records.text import plain

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASS|AUTH|CREDENTIAL", re.IGNORECASE)
_NAMES_A_FILE = re.compile("_FILE$|^GOOGLE_APPLICATION_CREDENTIALS$")
_KEY_SHAPED = re.compile(r"\b(sk-|xai-|AIza|ya29\.|eyJ|gh[pousr]_)[\w.-]{16,}|(?<=Bearer )\S{8,}|(?<=://)[^/\s@]+(?=@)")


class Scrubber:
    """Knows the seat's key and the secrets among its variables. One under `shortest` is a placeholder or a word."""

    def __init__(
        self, key: str | None, variables: Mapping[str, str], shortest: int, others: Sequence[str] = ()
    ) -> None:
        secret = (name for name in variables if _SECRET_NAME.search(name) and not _NAMES_A_FILE.search(name))
        values = [key or "", *others, *(variables[name] for name in secret)]
        self._keys = sorted((each for each in map(str.strip, values) if len(each) >= shortest), key=len, reverse=True)

    def answer(self, text: str) -> str:
        for key in self._keys:
            text = text.replace(key, "[key]")
        return text

    def complaint(self, text: str) -> str:
        """Also without whatever is shaped like a key. Clip it afterwards: a cut through a key would save the rest."""
        # Made plain first, or a control character inside a key would save it.
        return _KEY_SHAPED.sub("[key]", self.answer(plain(text)))
