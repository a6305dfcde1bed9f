import pytest

from macprobe.errors import BadInput
from macprobe.records.decoding import decode
from macprobe.records.hardening import Encoding
from macprobe.store.files import read_text

CODE = "def total(order):\n    return sum(line.price for line in order.lines)\n" * 200
SAMPLES = [
    ("name = 'cafè'\n", "latin-1"),
    ("It\u2019s “fine”, at €5 or £4\n", "cp1252"),
    ("Привет, мир. Это проверка кодировки текста.\n", "cp1251"),
    ("Zażółć gęślą jaźń, to jest próba polskiego tekstu\n", "cp1250"),
    ("これは日本語のテキストです。設定ファイル\n", "shift_jis"),
    ("这是一个中文的测试文件,用于检查编码。\n", "gbk"),
    ("# coding: latin-1\né\n", "utf-8"),
    ("+/v8 é\n", "utf-8"),
    *(("ALTER TABLE café;\n", name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
]


@pytest.mark.parametrize(("line", "encoding"), SAMPLES)
def test_text_is_read_alone_and_amid_code_and_is_saved_as_it_was(line, encoding):
    for text in (line, CODE + line + CODE):
        content = text.encode(encoding)
        assert decode(content).text == text
        assert Encoding.of(content).encode(text, text) == content


@pytest.mark.parametrize("text", ["café ", "Привет, мир ", "日本語 ", "\ufeff"])
def test_a_stray_byte_leaves_the_rest_as_it_was_and_a_change_to_it_shows(text):
    for stray in "\u2019é":
        for like in ("utf_8", "cp1252"):
            content = text.encode() + stray.encode("cp1252")
            assert decode(content, like).text == text.removeprefix("\ufeff") + stray


def test_two_versions_are_read_alike():
    assert decode("да".encode("cp1251"), like="cp1251").text == "да"
    assert decode("да".encode(), like="cp1251").text == "да"


def test_a_file_that_a_user_wrote_is_text_however_it_was_saved(tmp_path):
    (tmp_path / "a").write_bytes("café\rb\r\nc\n".encode("utf-16"))
    assert read_text(tmp_path / "a") == "café\nb\nc\n"
    (tmp_path / "a").write_bytes(b"PK\3\4\0\0")
    with pytest.raises(BadInput, match="not a text file"):
        read_text(tmp_path / "a")
