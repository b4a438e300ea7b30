"""Drawing is a pure function of the scene and the size."""

import ast
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from prompt_toolkit.application import create_app_session
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from wcwidth import wcswidth

import upcard_client
from tests.client.terminal.screen.scenes import (
    NAMES,
    SIZES,
    STANDINGS,
    canvas_of,
    drawn,
    hand,
    scene_of,
    settled,
    to_move,
    view_of,
)
from upcard_client.output.glyphs import TO_ASCII, terminal_has_unicode
from upcard_client.output.qr import qr_modules, qr_rows
from upcard_client.session.invitation import GuestAddress, Invitation
from upcard_client.session.narration import Remark
from upcard_client.session.player_session import Hosting
from upcard_client.session.shuffle_check import Verdict
from upcard_client.storage.preferences import Preferences
from upcard_client.terminal.screen.canvas import Canvas
from upcard_client.terminal.screen.ending import draw_ending
from upcard_client.terminal.screen.table_menus import help_menu
from upcard_client.terminal.screen.terminal import Prompt, Terminal, draw_line
from upcard_protocol.events import Said
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.tally import Tally
from upcard_protocol.view import Ending, Highlight, MatchView, Question, Standing

TEN_CARDS = "AS AH AD AC 2S 2H 2D 2C 3S 4H"
FOUR_HANDS = ("8S 3S 9D", "8C TD", "8D 2S", "8H")
CHAT = [Said("bo", "good luck")]
URL = "http://192.168.1.20:2121/"
INVITATION = Invitation(
    [GuestAddress(label="wlan0", command="blackjack join 192.168.1.20", url=URL)],
    "Mind the firewall.",
)
HOSTING = Hosting(admin_key="key", find_rules=PRESETS.get, invitation=INVITATION)
ENDING = Ending(STANDINGS, (Highlight("Biggest win", "bo", "+150 in one round"),))


def over(*hands, dealer="TS 9S", phase="result", players=7, **more):
    view = view_of(settled(*hands, **more), players, dealer=hand(dealer), phase=phase)
    return replace(view, hole_card=False)


@pytest.mark.parametrize("width", [80, 79], ids=["80", "the classic Windows console"])
def test_80_by_24_holds_all_seven_seats_the_standings_and_only_the_moves_on_offer(width):
    screen = drawn(scene_of(view_of(to_move("AS 6D"))), width)

    for text in ("Dealer shows 10", "░░?░░", "1▶you", "7 lin", "soft 17", "12s", "1. lin"):
        assert text in screen
    assert screen.count("│10│") == 6
    assert "[h]it  [s]tand  [d]ouble" in screen and "[p]" not in screen


def test_the_footers_net_is_the_figure_in_the_standings_which_always_include_us():
    lines = drawn(scene_of(view_of(to_move("AS 6D")))).splitlines()
    assert lines[6].split()[:3] == ["7.", "ada", "-300"]
    assert lines[-3].startswith(" 7th of 7  net -300")


@pytest.mark.parametrize("size", SIZES[:2])
def test_four_split_hands_are_readable_and_hide_neither_standings_nor_chat(size):
    screen = drawn(scene_of(view_of(to_move(*FOUR_HANDS, to_play=2)), chat=CHAT), *size)

    for text in ("8♠ 3♠ 9♦ 20", "8♣ 10♦ 18", "▶8♦ 2♠ 10", "Hand 3 of 4", "+300", "good luck"):
        assert text in screen


@pytest.mark.parametrize(("players", "size"), [(3, (80, 24)), (7, (120, 40)), (7, (200, 55))])
def test_split_hands_keep_their_drawn_cards_where_there_is_room(players, size):
    screen = drawn(scene_of(view_of(to_move(*FOUR_HANDS, to_play=2), players)), *size)
    assert screen.count("│8") == 4 and "▶ 10" in screen


def test_when_everyone_has_split_each_hand_still_says_its_total_and_result():
    hands = (hand("TS 3S QD", "bust", -10), hand("TC TD", "win", 10)) * 2
    view = over(*hands)
    view = replace(view, seats=tuple(replace(seat, hands=hands) for seat in view.seats))
    screen = drawn(scene_of(view))
    assert (screen.count("23 BUST"), screen.count("20 WIN"), screen.count("EVEN")) == (14, 14, 7)


def test_every_card_of_a_ten_card_hand_can_be_read():
    lines = drawn(scene_of(view_of(to_move(TEN_CARDS)))).splitlines()
    assert "".join(c for line in lines[9:13] for c in line[:11] if c.isalnum()) == "AAAA222234"


@pytest.mark.parametrize(
    ("cards", "outcome", "net", "dealer", "label"),
    [
        ("TS 9D", "lose", -100, "AS KS", "EVEN, insured"),
        ("TS 9D", "lose", -100, "AS 9S", "LOSE -150"),
        ("TS QD", "win", 100, "AS 8S", "WIN +50"),
        ("AD KD", "push", 0, "AS KS", "WIN +100"),
    ],
)
def test_an_insured_seat_shows_what_it_won_in_all(cards, outcome, net, dealer, label):
    insured = {"insurance": 50, "insurance_net": 100 if dealer == "AS KS" else -50}
    view = over(hand(cards, outcome, net, bet=100), dealer=dealer, players=1, **insured)
    screen = drawn(scene_of(view))
    assert label in screen and "LOSE -100" not in screen


@pytest.mark.parametrize("size", SIZES)
def test_during_betting_results_are_marked_as_the_last_rounds(size):
    won = {"reasons": ("20 beats 19",)}
    then, now = (
        canvas_of(scene_of(over(hand("TS QD", "win", 25), phase=phase, **won)), *size)
        for phase in ("result", "betting")
    )
    screen = "\n".join(now.lines())
    assert "Last round: dealer 19" in screen and "Last round: 20 beats 19." in screen
    assert "last: " in screen and "ast" not in "".join(then.lines())
    faded = [
        any("faded" in style for row in each.rows() for style, _ in row) for each in (then, now)
    ]
    assert faded == [False, True]


def test_a_bet_that_is_placed_replaces_the_last_rounds_cards():
    view = over(hand("7S QD", "lose", -5), phase="betting", players=1, bet=25)
    screen = drawn(scene_of(view))
    assert "│ 25  │" in screen and "│7" not in screen and "[u] take the bet back" in screen


def test_where_notes_do_not_all_fit_the_last_is_kept_from_its_start():
    notes = [("notice", "Old news."), ("chat", "Best: hit.\nAverage result: hit -1.3")]
    screen = drawn(scene_of(view_of(to_move("AS 6D")), notes=notes), 40, 10)
    assert "Best: hit." in screen and "Old news." not in screen


@pytest.mark.parametrize(("players", "words"), [(1, "5-card Charlie"), (7, "Charlie")])
def test_a_charlie_says_so(players, words):
    charlie = hand("2S 3S 2D 4C 5H", "win", 10)
    assert words in drawn(scene_of(over(charlie, reasons=("5-card Charlie",), players=players)))


@pytest.mark.parametrize("size", SIZES)
def test_early_surrender_is_asked_in_the_servers_words_and_its_loss_is_shown(size):
    prompt = "Give up half your bet now, before the dealer checks for blackjack?"
    asked = Question(1, "surrender", ("yes", "no"), prompt=prompt, labels=("Yes", "No"))
    seat = replace(to_move("TS 6D"), question=asked)
    screen = " ".join(drawn(scene_of(view_of(seat)), *size).split())
    assert f"{prompt} 12s" in screen and "[y]es [n]o" in screen
    assert "GAVE UP -5" in drawn(scene_of(over(hand("TS 6D", "surrender", -5))), *size)


@pytest.mark.parametrize("size", SIZES)
def test_a_game_that_we_have_never_heard_of_is_drawn_in_the_servers_words(size):
    asked = Question(1, "wager_side", ("x", "y"), prompt="Which side?", labels=("Dragon", "Tiger"))
    mine = replace(to_move("AS KS"), question=asked)
    view = view_of(mine, 2, rules=Rules("dragon"), phase="side_bets", summary="high card, no ties")
    other = replace(view.seats[1], hands=(hand("9S 9H 9D", "jackpot", 70),), status="dozing")
    view = replace(view, seats=(mine, other), dealer=hand("KS KH KD"))

    screen = drawn(scene_of(view), *size)
    for text in ("Which side?", "ragon", "iger", "JACKPOT +70", "high card", "1▶you", "Dealer 30"):
        assert text in screen
    assert "blackjack" not in screen and "BUST" not in screen
    idle = replace(view, seats=(replace(other, hands=()),))
    assert all(text in drawn(scene_of(idle), *size) for text in ("Side bets…", "dozing"))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("phase", ["playing", "podium"])
def test_a_matchs_standings_are_drawn_once_and_its_podium_has_everyone(phase, size):
    match = MatchView(5, 5 if phase == "podium" else 1, STANDINGS)
    screen = drawn(scene_of(view_of(to_move("AS 6D"), phase=phase, match=match), "tv"), *size)
    assert screen.count("+300") == 1
    if phase == "podium":
        assert all(name[:6] in screen for name in NAMES)


@pytest.mark.parametrize("size", SIZES)
def test_the_ending_has_everyone_the_highlights_and_the_last_words(size):
    canvas = Canvas(*size)
    draw_ending(canvas, ENDING, "The host has left.", "ada")
    screen = "\n".join(canvas.lines())
    for text in (*(name[:6] for name in NAMES), "bo  +150 in one round", "The host has left."):
        assert text in screen


def test_the_tables_own_bots_are_listed_under_the_podium():
    canvas = Canvas(80, 24)
    draw_ending(
        canvas, Ending((Standing(1, "ada", -5), Standing(2, "robot-1", 90, robot=True))), "", "ada"
    )
    screen = "".join(canvas.lines())
    assert "#1" in screen and "#2" not in screen and "-  robot-1" in screen


@pytest.mark.parametrize("size", SIZES)
def test_the_invitation_has_the_whole_code_and_the_address(size):
    scene = scene_of(view_of(to_move("AS 6D")), hosting=HOSTING, shows_invitation=True)
    canvas = canvas_of(scene, *size)
    painted = ["".join(cell for style, cell in row if ",qr" in style) for row in canvas.rows()]
    doubled = ["".join("██" if dark else "  " for dark in row) for row in qr_modules(URL)]
    assert [row for row in painted if row] == (doubled if size[1] >= 40 else qr_rows(URL))
    assert all(text in "".join(canvas.lines()) for text in (URL, "Dealer shows 10", "[h]it"))


def test_without_unicode_the_code_is_drawn_in_squares_or_said_not_to_fit():
    scene = scene_of(view_of(to_move("AS 6D")), hosting=HOSTING, shows_invitation=True)
    assert drawn(scene, 120, 40, True).count("#") >= 2 * sum(map(sum, qr_modules(URL)))
    assert "A larger window shows a QR code." in drawn(scene, 80, 24, True)


def test_a_big_screen_uses_its_room_and_draws_our_hand_once():
    screen = drawn(scene_of(view_of(to_move("AS 9D")), hosting=HOSTING), 200, 55)
    assert screen.count("│A ") == 1 and "│   ♦       ♦   │" in screen
    assert all(row in screen for row in qr_rows(URL)) and "shoe not checked yet" in screen
    assert all(f"{each.place}. {each.name}" in screen for each in STANDINGS)


@pytest.mark.parametrize("size", SIZES)
def test_a_reaction_shows_beside_its_players_name(size):
    screen = drawn(scene_of(view_of(to_move("AS 6D")), reactions={"lin": "🎉"}), *size)
    assert screen.partition("7 lin")[2].split()[0] == "🎉"
    laughing = scene_of(view_of(to_move("AS 6D")), reactions={"lin": "😂"})
    assert drawn(laughing, *size, True).partition("7 lin")[2].split()[0] == ":D"


@pytest.mark.parametrize("me", ["ada", "a spectator"])
def test_no_size_is_an_error_and_every_row_is_exactly_as_wide_as_the_terminal(me):
    chat = [Said("bo", "語" * 99 + "❤\ufe0f🧑\u200d🚀🇩🇪" * 20)]
    views = [
        view_of(to_move(TEN_CARDS)),
        view_of(to_move(*FOUR_HANDS), match=MatchView(5, 1, STANDINGS)),
        view_of(to_move("8S 3S"), phase="podium", match=MatchView(5, 5, STANDINGS)),
        view_of(to_move("8S"), seats=(), phase="waiting"),
    ]
    scenes = [scene_of(view, me, chat=chat, notes=[("bad", "no " * 99)]) for view in views]
    scenes.append(scene_of(views[0], me, hosting=HOSTING, shows_invitation=True))
    for width, height in [(1, 1), (9, 3), (40, 10), (79, 23), (101, 31), *SIZES]:
        ending = Canvas(width, height)
        draw_ending(ending, ENDING, "Goodbye.", me)
        for canvas in (ending, *(canvas_of(scene, width, height) for scene in scenes)):
            assert [wcswidth(line) for line in canvas.lines()] == [width] * height


def test_a_small_terminal_keeps_our_hand_the_dealers_and_the_keys():
    screen = drawn(scene_of(view_of(to_move("AS 6D"))), 40, 10)
    assert all(text in screen for text in ("K♠ ??", "A♠ 6♦", "[h]it"))


def test_the_ascii_form_has_nothing_else():
    screen = drawn(scene_of(view_of(to_move("AS 6D"))), 140, 40, ascii_only=True)
    assert screen.isascii() and "|  c   c  |" in screen


def test_players_text_stays_text():
    scene = scene_of(view_of(to_move("AS 6D")), chat=[Said("bo", "<b>\x1b[2J\u202eevil\n")])
    screen = drawn(scene, 140, 45)
    assert "<b>?[2J?evil?" in screen and "a<3 &amp;" in screen


@pytest.mark.parametrize(("four_colour", "colours"), [(False, 2), (True, 4)])
def test_the_deck_has_two_colours_or_four(four_colour, colours):
    canvas = canvas_of(scene_of(view_of(to_move("2S 2H 2D 2C"), 1), four_colour=four_colour))
    assert len({style for style, cell in [*canvas.rows()][9] if cell == "2"}) == colours


@pytest.mark.parametrize(
    ("result", "label"),
    [("verified", "shoe verified"), ("not checked", "not checked"), ("mismatch", "MISMATCH")],
)
def test_the_last_shoes_verdict_is_on_show(result, label):
    assert label in drawn(scene_of(view_of(to_move("AS 6D")), verdict=Verdict(result, "")))


def test_every_glyph_that_the_full_screen_draws_has_an_ascii_form():
    client = Path(upcard_client.__file__).parent
    sources = [
        path
        for part in ("terminal/screen", "session", "study/trainer")
        for path in client.glob(f"{part}/**/*.py")
    ]
    trees = [ast.parse(source.read_text(encoding="utf-8")) for source in sources]
    nodes = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    written = "".join(str(node.value) for node in nodes)
    assert {letter for letter in written.translate(TO_ASCII) if not letter.isascii()} == set()


@pytest.mark.parametrize(("encoding", "unicode"), [("utf-8", True), ("cp1252", False)])
def test_on_windows_unicode_goes_by_the_outputs_encoding(encoding, unicode, monkeypatch):
    windows = SimpleNamespace(platform="win32", stdout=SimpleNamespace(encoding=encoding))
    monkeypatch.setattr("upcard_client.output.glyphs.sys", windows)
    monkeypatch.setattr("locale.getencoding", lambda: "cp1252")
    assert terminal_has_unicode() == unicode


async def test_a_fault_in_drawing_ends_the_screen_and_is_raised():
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        terminal = Terminal(Preferences(), lambda canvas: canvas.lines()[999], print)
        with pytest.raises(IndexError):
            await terminal.run()


def test_no_size_is_an_error_for_a_menu_or_the_line_being_typed():
    menu, typed = help_menu(view_of(to_move("AS 6D")), is_host=True), Document("語❤\ufe0f" * 50, 99)
    for width, height in [(1, 1), (4, 2), (9, 3), (40, 10), *SIZES]:
        canvas = Canvas(width, height)
        menu.press("pagedown", canvas.area)
        menu.draw_box(canvas)
        draw_line(canvas, Prompt("Seconds to move, and to bet:", print), typed)
        assert [wcswidth(line) for line in canvas.lines()] == [width] * height
        assert width < 9 or canvas.cursor[0] < width


def test_the_percentages_say_how_many_hands_they_count_and_wait_for_the_first():
    view = view_of(to_move("AS 6D"))
    assert "%" not in drawn(scene_of(view))
    screen = drawn(scene_of(view, tally=Tally(rounds=100, wins=45, losses=65, pushes=15)))
    assert "net -300  125 hands: won 36%, lost 52%, pushed 12%" in screen


def test_a_bot_that_is_listed_last_with_the_best_score_is_given_no_place():
    standings = (Standing(1, "ada", -50), Standing(2, "robot-1", 20, robot=True))
    screen = drawn(scene_of(view_of(to_move("AS 6D"), 2, standings=standings)))
    assert "1. ada" in screen and "-  robot-1" in screen


def test_a_remark_that_is_leaving_the_log_keeps_its_start():
    log = [Remark(f"First words {'and so on ' * 30}last words"), Remark("bo bet 5")]
    screen = drawn(scene_of(view_of(to_move("AS 6D")), log=log))
    assert "First words" in screen and "bo bet 5" in screen and "last words" not in screen


def test_in_a_narrow_window_chat_shares_the_panel_with_the_log():
    view = view_of(to_move("TS 6H"))
    scene = scene_of(view, log=[Remark("bo stood")], chat=[Said("lin", "good luck")])
    text = drawn(scene, 60, 20)
    assert text.index("bo stood") < text.index("<lin> good luck")
    chatter = [Said("lin", f"line {number}") for number in range(30)]
    text = drawn(scene_of(view, log=[Remark("bo stood")], chat=chatter), 60, 20)
    assert "bo stood" in text and "line 29" in text


def test_a_panel_of_one_row_has_the_latest_chat():
    view, notes = view_of(to_move("TS 6H"), players=3), [("notice", "One."), ("notice", "Two.")]
    text = drawn(scene_of(view, chat=[Said("lin", "hello"), *CHAT], notes=notes), 60, 20)
    assert "<bo> good luck" in text and "hello" not in text and "Chat" not in text


def test_in_a_narrow_window_the_standings_key_leaves_their_title_whole():
    assert "Standings   [i]" in drawn(scene_of(view_of(to_move("TS 6H"), players=5)), 60, 20)


@pytest.mark.parametrize(("net", "words"), [(-5, "last: -5"), (-10, "last -10"), (-250, "(-250)")])
def test_a_squeezed_seat_keeps_the_whole_of_its_last_result(net, words):
    split = settled(*[hand("8S TH", "push")] * 4)
    view = view_of(split, players=5, phase="betting", hole_card=False)
    others = [replace(seat, hands=(hand("TS 7H", "lose", net),)) for seat in view.seats[1:]]
    assert drawn(scene_of(replace(view, seats=(split, *others)))).count(words) == 4


@pytest.mark.parametrize(
    ("by", "why"), [("clock", "Your time ran out."), ("host", "The host sat you out."), (None, "")]
)
def test_somebody_who_is_sitting_out_is_told_why(by, why):
    view = view_of(settled(status="sitting_out", sat_out_by=by), 1, phase="waiting")
    assert f"You are sitting out. {why}  " in drawn(scene_of(view))


def test_the_help_has_only_the_moves_of_this_table_and_its_rules():
    def words(rules):
        menu = help_menu(view_of(to_move("AS 6D"), rules=PRESETS[rules]), is_host=False)
        return " ".join(item.detail for item in menu.items())

    assert "Split makes" in words("casino") and "You may split to 4 hands" in words("casino")
    assert "plit" not in words("classic") and "A push" in words("classic")
