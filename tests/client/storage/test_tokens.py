"""The files that prove our names."""

import pytest

from upcard_client.storage.tokens import token_for


@pytest.mark.parametrize("damage", [b"", b"cut-short", b"x" * 10**6, b"\0" * 43], ids=len)
def test_a_damaged_token_is_named_set_aside_and_replaced(damage, data):
    warnings = []
    first = token_for("abc", warnings.append)
    (data / "tokens" / "abc").write_bytes(damage)
    second = token_for("abc", warnings.append)
    assert first != second == token_for("abc", warnings.append)
    (aside,) = (data / "tokens").glob("abc.*")
    (warning,) = warnings
    assert aside.read_bytes() == damage and str(aside) in warning


def test_a_token_that_was_carried_over_in_an_editor_still_counts(data):
    token = token_for("abc")
    (data / "tokens" / "abc").write_text(f"{token}\r\n", encoding="utf-8-sig")
    assert token_for("abc") == token
