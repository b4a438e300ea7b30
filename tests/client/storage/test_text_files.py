"""Bytes to text, above all for the short files that a detector has little to go on in."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upcard_client.storage.text_files import FileError, decode, read_text

SHORT = [
    "",
    "decks=2",
    "insure = \u20131\n",
    "# Ada\u2019s\nbets=5\n",
    "# £5 \u2013 €10 ½\nbets=5\n",
    '# coding: cp1256\nchart = "é.csv"',
    "\u201c16 v T\u201d = 1",
    "# =-=-=-=-=-=\nHand|2|3|4|5|6|7|8|9|10|A\n5\u20138|H|H|H|H|H|H|H|H|H|H\n",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_short_files_are_read_exactly(encoding):
    assert [decode(text.encode(encoding)) for text in SHORT] == SHORT


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=20))
def test_unicode_is_never_taken_for_anything_else(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert decode(text.encode(encoding)) == text
    assert decode(f"\ufeff{text}".encode("utf-16-be")) == text


@pytest.mark.parametrize(
    ("title", "encoding"), [("Šťastná", "cp1250"), ("ブラックジャック", "cp932"), ("规则", "gbk")]
)
def test_another_code_page_can_garble_only_its_own_letters(title, encoding):
    assert decode(f"# {title}\ndecks = 2\n".encode(encoding)).endswith("\ndecks = 2\n")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_mark_is_refused_with_its_cause(tmp_path, encoding):
    (tmp_path / "file").write_bytes("decks = 2".encode(encoding))
    with pytest.raises(FileError, match="UTF-16 with no byte-order mark"):
        read_text(tmp_path / "file", 100)
