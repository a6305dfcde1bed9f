import codecs

import pytest

from tests.support.hardening import judge
from tests.support.provider import Call
from tests.support.shop import claim, files, packet

URL = "Connect to postgres://app:hunter2Secret99@db.internal/orders first."
RFC = f"# Orders\n\nIt never fails.\n\n{URL}\n"
TOKENS = [f"## {name}\ntoken = ghp_{salt * 9}\n" for name, salt in [("Staging", "Zq8x"), ("Production", "Yp7w")]]


def from_windows(text):
    return codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()


@pytest.fixture
def hardened(shop, provider):
    def harden(text=RFC, old="never", new="rarely"):
        shop.write({"rfc.md": text if isinstance(text, bytes) else from_windows(text)})
        shop.seat("abcde")
        for seat in "abc":
            provider.script(seat, files(packet("o1", *[claim("It can fail.")] * (seat == "a"))))
        change, answer = {"old": old, "new": new, "findings": ["f1"]}, {"finding": "f1", "action": "applied"}
        provider.script("d", Call("submit_revision", {"changes": [change], "answers": [answer]}))
        provider.script("e", judge(True))
        assert shop.run("harden", "rfc.md", "--not", "Not spelling", "--author", "d").status == 0

    return harden


def save(shop, name="new.md"):
    said = shop.run("document", "save", shop.folder.name, name).stdout
    return (shop.root / name).read_bytes(), " ".join(said.split())


@pytest.mark.parametrize("source", [RFC, f"My own edit.\n{RFC}And another.\n"])
def test_a_new_file_gets_the_secret_and_the_line_ends_though_the_source_was_edited(shop, hardened, source):
    hardened()
    shop.write({"rfc.md": from_windows(source)})
    (shop.root / "rfc.md").chmod(0o600)
    written, said = save(shop)

    assert written == from_windows(RFC.replace("never", "rarely"))
    assert ("secrets of rfc.md" in said, "[redacted]" in said) == (True, False)
    assert (shop.root / "new.md").stat().st_mode & 0o777 == 0o600
    assert not [path for path in shop.folder.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]


def test_a_secret_that_cannot_be_had_stays_redacted_and_its_line_is_named(shop, hardened):
    hardened()
    (shop.root / "rfc.md").unlink()
    written, said = save(shop)

    assert written == from_windows(RFC.replace("never", "rarely").replace("hunter2Secret99", "[redacted]"))
    assert "[redacted] still stands on line 5" in said
    assert "[redacted] still stands on line 5" in shop.run("document", "save", shop.folder.name).stderr


def test_a_change_to_one_secrets_line_does_not_cost_the_others(shop, hardened):
    hardened(RFC + TOKENS[0], "orders first", "orders last")
    written, said = save(shop)
    assert (b"Zq8x" in written, b"hunter2" in written, "on line 5" in said) == (True, False, True)


def test_secrets_that_redact_alike_are_not_guessed_from_a_reordered_source(shop, hardened):
    hardened(RFC + "".join(TOKENS))
    shop.write({"rfc.md": "An edit.\n" + RFC + "".join(TOKENS)})
    assert save(shop)[0].decode().endswith("".join(TOKENS))

    shop.write({"rfc.md": RFC + "".join(reversed(TOKENS))})
    written, said = save(shop, "other.md")
    assert (b"ghp_" in written, b"hunter2" in written, "on lines 7, 9" in said) == (False, True, True)


def test_no_secret_is_saved_into_the_dive(shop, hardened):
    hardened()
    written, said = save(shop, f"dives/{shop.folder.name}/final.md")
    assert (b"hunter2" in written, "on line 5" in said) == (False, True)


def test_each_line_keeps_its_own_ending(shop, hardened):
    mixed = b"# Orders\r\n\nIt never fails.\r\nOld Mac\r\r\nUnix\n\nno end"
    hardened(mixed, new="rarely\nor ever")
    wanted = mixed.replace(b"never", b"rarely\r\nor ever")
    assert shop.run("document", "save", shop.folder.name, "rfc.md", "--force").status == 0
    assert (shop.root / "rfc.md").read_bytes() == wanted

    (shop.root / "rfc.md").unlink()
    assert save(shop)[0] == wanted


def test_a_damaged_round_does_not_hold_the_document_back(shop, hardened):
    hardened()
    (shop.folder / "rounds/1/packets/a.json").write_text("{}")
    written, said = save(shop)
    assert written == from_windows(RFC.replace("never", "rarely"))
    assert "A round does not open" in said
