"""What was captured behind a login goes to a seat only once the operator has agreed, dive by dive."""

from macprobe.errors import Remedy
from macprobe.records.text import counted
from macprobe.store import trust
from macprobe.store.dive import DiveFolder


def require_consent(dive: DiveFolder) -> None:
    try:
        trust.require(dive.folder / "brief.md", _asked(dive))
    except trust.Untrusted as untrusted:
        remedy = Remedy("send_logged_in", dive.state.id)
        raise trust.Untrusted(untrusted.file, untrusted.permissions, remedy) from None


def give_consent(dive: DiveFolder) -> None:
    trust.grant(dive.folder / "brief.md", _asked(dive))


def _asked(dive: DiveFolder) -> list[str]:
    private = [page.url for page in (dive.state.freeze.pages if dive.state.freeze else ()) if page.behind_login]
    return [
        f"Show the seats {counted(len(private), 'page')} captured behind your login, from {url}" for url in private[:1]
    ]
