"""Textual reads keys as UTF-8 in any locale, and its reader dies on the first byte that is not."""

import codecs
import sys

from textual.drivers import linux_driver


def read_keys_in_the_terminals_encoding() -> None:
    decoder = codecs.getincrementaldecoder(sys.__stdin__.encoding if sys.__stdin__ else "utf-8")
    vars(linux_driver)["getincrementaldecoder"] = lambda _: lambda: decoder("replace")
