"""Which links are followed. Only the page's structure and the operator decide: a GET with any name may act."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import unquote, urljoin, urlsplit

from macprobe.evidence.site.address import identity, origin_of, without_anchor
from macprobe.records.freeze import ACTION, FOLDED_AWAY, NOT_NAVIGATION

DOWNLOAD = "a download"
_FILE = re.compile(
    r"\.(?:7z|apk|avif|bin|bz2|csv|deb|dmg|docx?|epub|exe|gif|gz|ico|iso|jar|jpe?g|mov|mp[34]|msi|od[pst]|pdf|pkg|png"
    r"|pptx?|rar|rpm|tar|tgz|wav|web[mp]|whl|xlsx?|xz|zip|zst)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Link:
    url: str
    download: bool = False
    acts: bool = False
    in_navigation: bool = False
    shown: bool = True


@dataclass(frozen=True)
class LinkPolicy:
    follow: Sequence[str] = ()
    signed_in: bool = False

    def objection(self, link: Link) -> str | None:
        if link.download or _FILE.search(urlsplit(link.url).path):
            return DOWNLOAD
        if any(_names(line, link.url) for line in self.follow):
            return None
        if link.acts:
            return ACTION
        if any(_covers(line, link.url) for line in self.follow):
            return None
        if not link.in_navigation:
            return NOT_NAVIGATION
        # An account's menu is where a plain link ends the session.
        return FOLDED_AWAY if self.signed_in and not link.shown else None


def _names(line: str, url: str) -> bool:
    named = _absolute(line, url)
    return origin_of(named) is not None and identity(named) == identity(url)


def _covers(line: str, url: str) -> bool:
    pattern = _absolute(line, url)
    only_stars = re.sub(r"[?\[]", r"[\g<0>]", _after_origin(pattern))
    return origin_of(pattern) == origin_of(url) and fnmatchcase(_after_origin(url), only_stars)


def _absolute(line: str, url: str) -> str:
    return line if "://" in line else urljoin(url, "/") + line.removeprefix("/")


def _after_origin(url: str) -> str:
    return unquote(re.sub(r"^[^/]*//[^/?#]*/?", "", without_anchor(url)))
