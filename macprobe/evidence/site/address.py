"""Origins, and which URLs name the same page."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from macprobe.errors import BadInput

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HASH_ROUTES = ("/", "!")


@dataclass(frozen=True)
class Origin:
    scheme: str
    host: str
    port: int


def origin_of(url: str) -> Origin | None:
    """None for anything but a well-formed http or https URL."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        port = parts.port or _DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        return None
    return Origin(parts.scheme, host, port) if host and port and parts.scheme in _DEFAULT_PORTS else None


def named_origin(url: str) -> Origin:
    """The origin of a URL from the brief, which has to be fit to crawl and to record."""
    origin = origin_of(url)
    if origin is None:
        raise BadInput(f"Cannot crawl {url}: it is not a URL that starts with http:// or https://")
    if holds_credentials(url):
        raise BadInput(f"Cannot crawl {origin.host}: its URL holds a user name or password. Use a saved login.")
    return origin


def holds_credentials(url: str) -> bool:
    return "@" in urlsplit(url).netloc


def without_anchor(url: str) -> str:
    """An anchor is a place in a page, but `#/orders` is a page of a single-page application."""
    page, _, fragment = url.partition("#")
    return url if fragment.startswith(_HASH_ROUTES) else page


def folder_identity(url: str) -> tuple[object, ...]:
    """Equal for a folder and its index file too, which may or may not be one page."""
    origin, path, *rest = identity(url)
    return origin, re.sub(r"/index\.(html?|php)$", "/", path), *rest


def identity(url: str) -> tuple[Origin | None, str, str, str]:
    """Equal for two spellings of one page."""
    parts = urlsplit(without_anchor(url))
    return origin_of(url), unquote(parts.path) or "/", unquote(parts.query), unquote(parts.fragment)
