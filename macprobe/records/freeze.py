"""The manifest of the pinned evidence."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from macprobe.records.base import Record, Text
from macprobe.records.page_facts import PageFacts
from macprobe.records.text import counted
from macprobe.records.walk import SiteStep

Hash = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{40,64}$")]


EXPORT_MARK = "macprobe-export"
"""Stands in the first 200 bytes of everything that macprobe writes out, so that a copy is never evidence."""

NAMED = 5
"""How many files a sentence names."""

DIFF_PREFIX = "diff:"
"""With a path after it, the name of the source that holds that file's diff."""

ACTION = "marked as an action"
NOT_NAVIGATION = "not in the site's navigation"
FOLDED_AWAY = "in a closed menu behind your login"
ALLOWABLE = (NOT_NAVIGATION, FOLDED_AWAY, ACTION)
"""The reasons to leave a link that a `follow` line in the brief overrules."""


class Picture(Record):
    """A screenshot or an image, kept in the dive's raw folder as a PNG."""

    source: Text
    label: Text
    sha256: Hash


class Omitted(Record):
    path: Text
    reason: Text


Change = Literal["added", "changed", "deleted", "untracked"]


class Unshown(Record):
    """A file whose change the seats cannot see."""

    path: Text
    change: Change
    reason: Text
    withheld: bool = False
    """Seats are not told its name or the reason."""


class Redaction(Record):
    line: int
    kind: Text


class Stored(Record):
    """Text that git does not hold, kept in the dive's raw folder under its hash."""

    source: Text
    kind: Literal["uncommitted", "document", "page", "diff"]
    sha256: Hash
    size: int
    executable: bool = False
    folder: Text | None = None
    """Where a document was read from, as the brief wrote it. None for a file of the repository."""
    original: Hash | None = None
    """The hash of the PDF, Word file or image that the text stands for."""
    picture: Hash | None = None
    redactions: tuple[Redaction, ...] = ()
    pictured: dict[Text, Hash | None] = Field(default_factory=dict)
    """The pages of a PDF or images of a Word file that its text lacks, by label. None for one that is not kept."""
    option: Text | None = None
    """The id of the option that this picture shows."""

    @property
    def pictures(self) -> list[Picture]:
        kept = {"image": self.picture} if self.picture else self.pictured
        return [Picture(source=self.source, label=label, sha256=sha256) for label, sha256 in kept.items() if sha256]


class Box(Record):
    """An element, and where it is in a screenshot's pixels."""

    role: Text
    name: Text
    x: int
    y: int
    width: int
    height: int


class FrozenPage(Record):
    url: Text
    title: Text
    status: int | None
    seconds: float
    screenshots: dict[str, Hash]
    behind_login: bool = False
    failure: Text = ""
    """Why only a part of it was captured."""
    source: Text = ""
    """The name that a state is cited by, the same on every replay. Empty for a page that is cited by its url."""
    steps: tuple[SiteStep, ...] = ()
    """Those that led to this state."""
    option: Text | None = None
    sent: tuple[Text, ...] = ()
    """Each request other than a GET since the state before it, as method and address."""
    facts: PageFacts | None = None
    boxes: dict[str, Hash] = Field(default_factory=dict)
    """For each screenshot's label, the hash of a stored JSON list of `Box`."""

    @property
    def cited_as(self) -> str:
        return self.source or self.url


class Commit(Record):
    folder: Text
    sha: Hash
    tree: Hash
    files: int
    deleted: tuple[Text, ...] = ()
    base: Hash | None = None
    """The commit that the diff starts from."""
    messages: tuple[Text, ...] = ()
    """Of the diff's commits, redacted."""
    description: Text = ""
    """The author's account of a change under review, redacted."""


class Freeze(Record):
    commit: Commit | None = None
    stored: tuple[Stored, ...] = ()
    pages: tuple[FrozenPage, ...] = ()
    deployed: Text | None = None
    named: tuple[Text, ...] = ()
    omitted: tuple[Omitted, ...] = ()
    unshown: tuple[Unshown, ...] = ()
    encodings: dict[Text, Text] = Field(default_factory=dict)
    """How each text file that is not UTF-8 was read."""

    def __add__(self, other: "Freeze") -> "Freeze":
        stored = {item.source: item for item in (*self.stored, *other.stored)}
        return Freeze(
            commit=self.commit or other.commit,
            stored=tuple(stored.values()),
            pages=self.pages + other.pages,
            deployed=self.deployed or other.deployed,
            named=self.named + other.named,
            omitted=tuple(item for item in dict.fromkeys(self.omitted + other.omitted) if item.path not in stored),
            unshown=tuple(
                item for item in self.unshown + other.unshown if item.change != "untracked" or item.path not in stored
            ),
            encodings=dict(sorted((self.encodings | other.encodings).items())),
        )

    @property
    def uncommitted(self) -> list[str]:
        changed = [item.source for item in self.stored if item.kind == "uncommitted"]
        return [*changed, *(self.commit.deleted if self.commit else ())]

    @property
    def untracked(self) -> list[Unshown]:
        return [item for item in self.unshown if item.change == "untracked"]

    def gaps(self) -> list[str]:
        """What a reader of the change would miss. Stray files count only beside a change."""
        changed = len(self.unshown) - len(self.untracked)
        strays = len(self.untracked) if self.uncommitted or (self.commit and self.commit.base) else 0
        counts = {"changed file": changed, "untracked file": strays}
        return [f"{counted(number, noun)} not shown" for noun, number in counts.items() if number]

    def pictured(self) -> list[str]:
        """What the text of documents lacks."""
        pictures = [sha256 for item in self.stored for sha256 in item.pictured.values()]
        lost = pictures.count(None)
        counts = {"that only seats with vision can see": len(pictures) - lost, "that no seat can see": lost}
        return [f"{counted(number, 'picture')} in documents {whose}" for whose, number in counts.items() if number]

    def left_out(self) -> dict[str, str]:
        """For the operator alone, since it names withheld files: a sentence under each label."""
        changed = [item.path for item in self.unshown if item.change != "untracked"]
        lists = {
            "Unseen": (changed, "Seats cannot see what changed in {}."),
            "Untracked": ([item.path for item in self.untracked], "Seats get only the name of untracked {}."),
        }
        return {
            label: words.format(", ".join(paths[:NAMED]) + f" and {len(paths) - NAMED:,} more" * (len(paths) > NAMED))
            for label, (paths, words) in lists.items()
            if paths
        }

    @property
    def empty(self) -> bool:
        return not (self.stored or (self.commit and self.commit.files))

    @property
    def label(self) -> str:
        if not self.commit:
            return "no commit"
        return self.commit.sha[:7] + ("+uncommitted" if self.uncommitted else "")

    def contents(self) -> list[str]:
        lines = []
        if self.commit:
            lines.append(f"{counted(self.commit.files, 'file')} at commit {self.commit.sha[:7]}")
        if self.commit and self.commit.base:
            changed = sum(item.kind == "diff" for item in self.stored)
            lines.append(f"the diff of {counted(changed, 'file')} since {self.commit.base[:7]}")
        if self.commit and self.commit.messages:
            lines.append(counted(len(self.commit.messages), "commit message"))
        if self.commit and self.commit.description:
            lines.append("the author's description")
        if self.uncommitted:
            lines.append(counted(len(self.uncommitted), "uncommitted change"))
        if documents := sum(item.kind == "document" for item in self.stored):
            lines.append(counted(documents, "document"))
        lines += self.pictured()
        states = sum(bool(page.steps) for page in self.pages)
        if pages := len(self.pages) - states:
            lines.append(f"{counted(pages, 'page')} ({self.deployed or 'commit unknown'})")
        if states:
            lines.append(f"{counted(states, 'state')} reached by steps")
        if sent := sum(len(page.sent) for page in self.pages):
            lines.append(f"{counted(sent, 'request')} other than GET that they sent")
        return lines or ["no evidence but the brief"]


def covers(name: str, path: str) -> bool:
    """Whether a path is the named file or lies in the named folder."""
    return name == "." or path == name or path.startswith(f"{name}/")
