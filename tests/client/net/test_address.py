"""An address works however it was copied."""

# ruff: noqa: RUF001

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upcard_client.net.address import Address, AddressError


@pytest.mark.parametrize(
    "copied",
    [
        "http://192.168.1.20:4000/",
        "Http://192.168.1.20:4000/TV",
        "http://192.168.1.20:4000/index.html?utm_source=chat#top",
        "http: //192.168.1.20:4000",
        "192. 168. 1. 20: 4000 ",
        "192,168,1,20:4000",
        "192.168.001.020:4000",
        "１９２。１６８。１。２０：４０００",
        "١٩٢.١٦٨.١.٢٠:٤٠٠٠",
        "\u200e192.168.1.20:4000\u200b\u00a0\r\n",
        "“192.168.1.20:4000”",
        "`192.168.1.20:4000`.",
        "(http://192.168.1.20:4000/).",
        "<http://192.168.1.20:4000/|192.168.1.20:4000>",
        "[our table](http://192.168.1.20:4000/)",
        "Come and play at http://192.168.1.20:4000/, now!",
        "Guests type: blackjack join 192.168.1.20:4000",
        "http:\\\\192.168.1.20:4000\\",
    ],
)
def test_what_keyboards_and_chat_programs_do_is_undone(copied):
    assert Address.parse(copied) == Address("192.168.1.20", 4000)


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("http://192.168.1.20", Address("192.168.1.20")),
        ("http://den.local/", Address("den.local")),
        ("Ada–PC. Local.", Address("ada-pc.local")),
        ("http://games.example/", Address("games.example", 80)),
        ("https://games.example/blackjack/tv", Address("games.example", 443, True, "/blackjack")),
        ("wss://games.example/blackjack", Address("games.example", 2121, True, "/blackjack")),
        ("ws://games.example:80/tv", Address("games.example", 80, False, "/tv")),
        ("games.example/index.html/", Address("games.example", path="/index.html")),
        ("127.1:4000", Address("127.1", 4000)),
        ("127.0.1", Address("127.0.1")),
        ("0", Address("0")),
        ("<http://[fd00::1]:4000/>", Address("fd00::1", 4000)),
        ("fe80::1%Ethernet", Address("fe80::1%Ethernet")),
        ("bücher.example", Address("xn--bcher-kva.example")),
    ],
)
def test_the_port_and_name_are_those_meant(text, address):
    assert Address.parse(text) == address


@pytest.mark.parametrize(
    "text", ["192.168.1", "192.168", "20", "192.168.1.300", "192.168.1.20.4000", "two words"]
)
def test_a_mistyped_address_is_never_guessed_at(text):
    with pytest.raises(AddressError, match="is not an address"):
        Address.parse(text)


def test_a_public_url_has_the_webs_ports_and_must_be_a_pages():
    assert Address.of_page("http://192.168.1.20").page_url == "http://192.168.1.20/"
    assert Address.of_page("HTTPS://Games.example:443/a b").page_url == "https://games.example/a/"
    with pytest.raises(AddressError, match="http"):
        Address.of_page("games.example")


HOSTS = st.ip_addresses().map(str) | st.from_regex(
    r"[a-z]{1,8}(-[0-9])?(\.[a-z]{2,5})?", fullmatch=True
)
ADDRESSES = st.builds(
    Address, HOSTS, st.integers(1, 65535), st.booleans(), st.sampled_from(["", "/a", "/a/b%20c"])
)


@given(ADDRESSES, st.sampled_from(["{}", " {}.", "<{}>", '"{}"', "\u2066{}\u2069", "({})"]))
def test_whatever_we_show_reads_back(address, wrapping):
    assert Address.parse(wrapping.format(address)) == address
    assert Address.parse(wrapping.format(address.url)) == address
    assert Address.of_page(wrapping.format(address.page_url)) == address


PIECES = ["http://", "wss://", "[", "]", ":", "::", ".", "/", "%", "@", " ", "1", "80", "den", "²"]


@given(st.lists(st.sampled_from(PIECES) | st.characters(exclude_categories=()), max_size=10))
def test_any_text_is_a_usable_address_or_a_clear_error(pieces):
    with contextlib.suppress(AddressError):
        address = Address.parse("".join(pieces))
        assert address.url.isascii() and address.url.isprintable() and " " not in address.url
        assert 0 < address.port < 65536 and address.host.encode("idna")
