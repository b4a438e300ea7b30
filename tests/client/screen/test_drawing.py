"""Drawing is a pure function of the scene and the size."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from prompt_toolkit.utils import get_cwidth

import upcard_client
from upcard_client.glyphs import TO_ASCII, terminal_has_unicode
from upcard_client.narration import Remark
from upcard_client.preferences import Preferences
from upcard_client.proof import Verdict
from upcard_client.screen.canvas import Canvas
from upcard_client.screen.layout import draw_table
from upcard_client.screen.scene import Scene
from upcard_client.screen.table_menus import help_menu
from upcard_client.screen.terminal import Terminal
from upcard_client.wording import seat_result
from upcard_protocol.cards import NO_CARDS
from upcard_protocol.hands import hand_of
from upcard_protocol.record import DealerRecord, HandRecord, RoundRecord, SeatRecord
from upcard_protocol.rules import Rules
from upcard_protocol.view import MatchView, Question, SeatView, ShoeView, Standing, TableView

NAMES = ("ada", "日本語の名前です", "Zoe\u0308", "a<3 &amp;", "x" * 24, "bo", "lin")
TEN_CARDS = "AS AH AD AC 2S 2H 2D 2C 3S 4H"


def scene_of(*my_hands, to_play=0, me="ada", **changes):
    hands = tuple(hand_of(cards.split(), bet=10, from_split=True) for cards in my_hands)
    question = Question(1, "move", ("hit", "stand", "double"), to_play)
    mine = SeatView(1, "ada", 990, hands=hands, question=question, deadline=12)
    others = [
        SeatView(number, name, 1000, hands=(hand_of(["TH", f"{number}C"], bet=5),))
        for number, name in enumerate(NAMES[1:], start=2)
    ]
    shoe = ShoeView(200, NO_CARDS, "0" * 64)
    view = TableView("casino", Rules(), "playing", 3, hand_of(["KS"]), (mine, *others), shoe, True)
    return Scene(replace(view, **changes), me, question if me == "ada" else None)


def drawn(scene, width=80, height=24, ascii_only=False):
    canvas = Canvas(width, height, ascii_only)
    draw_table(canvas, scene)
    return "\n".join(canvas.lines())


def test_80_by_24_holds_the_dealer_all_seven_seats_and_only_the_moves_on_offer():
    screen = drawn(scene_of("AS 6D"))

    for text in ("Dealer shows 10", "░░?░░", "1▶you", "7 lin", "10♥ 7♣", "soft 17", "12s"):
        assert text in screen
    assert "[h]it  [s]tand  [d]ouble" in screen and "[p]" not in screen


def test_four_split_hands_fit_with_the_one_to_play_marked():
    screen = drawn(scene_of("8S 3S 9D", "8C TD", "8D 2S", "8H", to_play=2))

    assert "▶8♦ 2♠ 10" in screen and "▶ Hand 3: 10" in screen
    assert all(label in screen for label in ("1: 20", "2: 18", "4: 8"))
    assert screen.count("▶") == 3


def test_every_rank_of_a_ten_card_hand_can_be_read():
    own, others = (drawn(scene_of(TEN_CARDS, me=me)) for me in ("ada", "bo"))

    assert "".join(c for c in own.splitlines()[16][:45] if c.isalnum()) == "AAAA222234"
    column = "".join(line[:11] for line in others.splitlines()[8:10])
    assert "".join(c for c in column if c.isalnum()) == "AAAA222234"


@pytest.mark.parametrize("me", ["ada", "a spectator"])
def test_no_size_is_an_error_and_every_row_is_exactly_as_wide_as_the_terminal(me):
    standings = tuple(Standing(place, name, -place) for place, name in enumerate(NAMES, start=1))
    scenes = [
        scene_of(TEN_CARDS, me=me),
        scene_of("8S 3S", "8C", "8D", "8H", me=me, match=MatchView(5, 1, standings)),
        scene_of("8S 3S", me=me, phase="podium", match=MatchView(5, 5, standings)),
    ]
    sizes = [(1, 1), (9, 3), (40, 10), (79, 23), (80, 24), (101, 31), (140, 45), (200, 55)]
    for scene in scenes:
        scene.log.append(Remark("語" * 99))
        for width, height in sizes:
            canvas = Canvas(width, height)
            draw_table(canvas, scene)
            help_menu(scene.view.rules, is_host=True).draw_box(canvas)
            assert [get_cwidth(line) for line in canvas.lines()] == [width] * height


def test_a_small_terminal_keeps_our_hand_the_dealers_and_the_keys():
    screen = drawn(scene_of("AS 6D"), 40, 10)
    assert all(text in screen for text in ("K♠ ??", "A♠ 6♦", "[h]it"))


def test_a_big_screen_gives_a_spectator_pips_standings_and_the_split_hands():
    assert "│  ♣   ♣  │" in (screen := drawn(scene_of("AS 6D", me="tv"), 180, 50))
    assert "Standings" in screen
    assert "▶ Hand 1: 11" in drawn(scene_of("8S 3S", "8C", me="tv"), 180, 50)


def test_the_ascii_form_has_nothing_else():
    screen = drawn(scene_of("AS 6D"), 180, 50, ascii_only=True)
    assert screen.isascii() and "|  c   c  |" in screen


def test_players_text_stays_text():
    scene = scene_of("AS 6D")
    scene.log.append(Remark("<b>\x1b[2J\u202eevil\n", "chat"))
    screen = drawn(scene, 140, 45)
    assert "<b>?[2J?evil?" in screen and "a<3 &amp;" in screen


@pytest.mark.parametrize(("four_colour", "colours"), [(False, 2), (True, 4)])
def test_the_deck_has_two_colours_or_four(four_colour, colours):
    scene, canvas = scene_of("2S 2H 2D 2C"), Canvas(80, 24)
    scene.four_colour = four_colour
    draw_table(canvas, scene)
    assert len({style for style, _ in [*canvas.rows()][8] if "card" in style}) == colours


@pytest.mark.parametrize(
    ("result", "label"),
    [("verified", "shoe verified"), ("not checked", "not checked"), ("mismatch", "MISMATCH")],
)
def test_the_last_shoes_verdict_is_on_show(result, label):
    scene = scene_of("AS 6D")
    scene.verdict = Verdict(result, "")
    assert label in drawn(scene)


@pytest.mark.parametrize(
    ("hands", "dealer", "insurance", "reason"),
    [
        ([(19, "win", 25)], "TS 8S", 0, "19 beats 18: +25"),
        ([(22, "bust", -25), (18, "push", 0)], "TS 8S", 0, "bust with 22: -25; push at 18: 0"),
        ([(12, "win", 25), (13, "win", 25)], "TS 6S 6H", 0, "dealer busts with 22: +25, +25"),
        ([(20, "lose", -25)], "AS KS", 12.5, "dealer has blackjack: -25; insurance: +25"),
        ([(16, "surrender", -12.5)], "AS 9S", 12.5, "surrendered: -12.5; insurance: -12.5"),
    ],
)
def test_every_result_has_its_reason(hands, dealer, insurance, reason):
    settled = tuple(HandRecord((), total, 25, outcome, net) for total, outcome, net in hands)
    seat = SeatRecord(1, "ada", (), insurance, 0, 0, settled)
    cards = tuple(dealer.split())
    record = RoundRecord("casino", 1, False, DealerRecord(cards, hand_of(cards).total), (seat,))
    assert seat_result(seat, record) == reason


def test_every_glyph_that_the_client_writes_has_an_ascii_form():
    sources = Path(upcard_client.__file__).parent.rglob("*.py")
    written = "".join(source.read_text(encoding="utf-8") for source in sources)
    assert {letter for letter in written.translate(TO_ASCII) if not letter.isascii()} == set()


@pytest.mark.parametrize(("encoding", "unicode"), [("utf-8", True), ("cp1252", False)])
def test_on_windows_unicode_goes_by_the_outputs_encoding(encoding, unicode, monkeypatch):
    windows = SimpleNamespace(platform="win32", stdout=SimpleNamespace(encoding=encoding))
    monkeypatch.setattr("upcard_client.glyphs.sys", windows)
    monkeypatch.setattr("locale.getencoding", lambda: "cp1252")
    assert terminal_has_unicode() == unicode


async def test_a_fault_in_drawing_ends_the_screen_and_is_raised():
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        terminal = Terminal(Preferences(), lambda canvas: canvas.lines()[999], print)
        with pytest.raises(IndexError):
            await terminal.run()
