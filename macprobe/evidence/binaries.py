"""Which binary files a check may have. None can be redacted, so one that may hold a secret is left out whole."""

import re

from macprobe.evidence.admission import Unreadable
from macprobe.evidence.conversion import convert
from macprobe.evidence.secrets import redact

_CONTAINER_NAME = re.compile(
    r"""\.(?: db3? | sqlite3?(?:-\w+)? | db-\w+ | [ma]db | accdb | mdf | ldb | rdb | ibd | myd | duckdb | realm | bson
            | dump | dmp | core | bak | swp | pcap(?:ng)? | parquet | avro | orc | pickle | pkl | pyc
            | zip | tar | t?gz | bz2 | xz | lzma | lz4 | br | zst | 7z | rar | iso | dmg | img | bundle | pack
            | der | pk8 | pkcs\d+ | bks | jceks | kdb | gpg | pgp | kbx | keyring | keychain-db
            | snk | enc | age )\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTAINER_START = re.compile(
    rb"""  SQLite[ ]format | PGDMP | REDIS\d | PAR1 | \xd0\xcf\x11\xe0                       # databases, Office
         | PK[\x03\x05\x07] | \x1f[\x8b\x9d] | BZh | \xfd7zXZ | \x28\xb5\x2f\xfd | 7z\xbc\xaf | Rar! | .{257}ustar
         | \xfe\xed\xfe\xed | \xce\xce\xce\xce | \x03\xd9\xa2\x9a | kych | bplist            # key stores
         | \x30(?:[\x00-\x7f]|\x81.|\x82..)\x02\x01                                          # DER keys, PKCS 12
    """,
    re.VERBOSE | re.DOTALL,
)
_TEXT = re.compile(rb"[\t\r\n -~]{6,}")
_WIDE_TEXT = re.compile(rb"\0(?:[\t\r\n -~]\0){5,}[ -~]?")


def is_container_name(path: str) -> bool:
    """A database, an archive, a dump or a key store."""
    return _CONTAINER_NAME.search(path) is not None


def harmless(content: bytes) -> bytes | None:
    """The content, unless it starts like a container or a secret can be read in it."""
    if _CONTAINER_START.match(content):
        return None
    text = readable_text(content)
    return content if redact(text) == text else None


def readable_text(content: bytes) -> str:
    """Its runs of ASCII, also where they are written as UTF-16, and the pages of a PDF, which are compressed."""
    wide = _WIDE_TEXT.findall(b"\0" + content.removeprefix(b"\xff\xfe"))
    return b"\n".join([*_TEXT.findall(content), *wide]).replace(b"\0", b"").decode() + _pages(content)


def _pages(content: bytes) -> str:
    try:
        return "\n" + convert(content, "PDF").text if content.startswith(b"%PDF") else ""
    except Unreadable:
        return ""
