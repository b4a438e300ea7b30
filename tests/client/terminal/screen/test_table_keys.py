"""What keys at a table send, with the test as the server."""

import contextlib

import pytest
from msgspec.structs import replace

from tests.client.session.scripted import BET, MOVE, Scripted, ahead_of, racing, view_of
from tests.client.terminal.screen.typist import typist
from upcard_client.session.invitation import GuestAddress, Invitation
from upcard_client.session.player_session import Hosting, PlayerSession
from upcard_client.storage.preferences import Preferences
from upcard_client.study.review.table_coach import TableCoach
from upcard_client.terminal.screen.table_keys import TableKeys
from upcard_protocol.commands import (
    Answer,
    AnswerClaim,
    MovePlayer,
    Pause,
    Release,
    Remove,
    SetTournament,
    SitOutPlayer,
    Skip,
    Start,
)
from upcard_protocol.messages import Claim, Claims, Party, PartyTable
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.tournament import TournamentView
from upcard_protocol.view import SeatView

WAYS = [
    GuestAddress(label=label, command=f"blackjack join {host}", url=f"http://{host}:2121/")
    for label, host in (("wlan0", "192.168.1.20"), ("by name", "den.local"))
]


@contextlib.asynccontextmanager
async def hosting(view):
    server, preferences = Scripted(), Preferences()
    host = Hosting(admin_key="key", find_rules=PRESETS.get, invitation=Invitation(WAYS, ""))
    session = PlayerSession(server.client, preferences, TableCoach(), host, chooses_ahead=True)
    server.on_update = session.absorb
    server.admit(view).sent.clear()
    async with typist() as person:
        yield server, TableKeys(session, person.terminal), person, host.invitation


async def test_a_question_is_answered_only_once_it_has_been_seen():
    async with hosting(view_of(BET)) as (server, keys, _, _):
        keys.note_what_is_seen()
        keys.press("enter")
        server.sent.clear()
        server.show(view_of(MOVE))
        keys.press("h")
        assert server.sent == []
        keys.note_what_is_seen()
        keys.press("h")
        assert server.sent == [Answer(MOVE.id, "hit")]


@pytest.mark.parametrize("chose", [True, False], ids=["a choice was played", "the key was first"])
async def test_a_key_that_meets_the_turn_makes_that_move_and_never_the_next(chose):
    async with hosting(ahead_of(MOVE)) as (server, keys, _, _):
        keys.note_what_is_seen()
        keys.press("h")
        for view in (view_of(MOVE),) * (not chose) + (view_of(replace(MOVE, id=3), "TS 6H 2C"),):
            server.show(view)
            keys.note_what_is_seen()
            keys.press("h")
        assert server.sent == [Answer(MOVE.id, "hit")]


async def test_a_bet_half_typed_at_the_result_is_finished_when_it_is_asked_for():
    async with hosting(ahead_of(BET)) as (server, keys, _, _):
        for view, pressed in ((ahead_of(BET), ["1"]), (view_of(BET), ["5", "0", "enter"])):
            server.show(view)
            keys.note_what_is_seen()
            for key in pressed:
                keys.press(key)
        assert server.sent == [Answer(BET.id, 150)]


@pytest.mark.parametrize(("tournament", "sent"), [(racing(), [Answer(BET.id, 500)]), (None, [])])
async def test_one_key_is_all_in_but_only_in_a_tournament(tournament, sent):
    async with hosting(view_of(BET, tournament=tournament)) as (server, keys, _, _):
        keys.note_what_is_seen()
        keys.press("z")
        assert server.sent == sent


async def test_the_host_starts_with_one_key_and_calls_a_tournament_off_only_on_a_yes():
    gathering = view_of(phase="waiting", tournament=TournamentView(10))
    async with hosting(gathering) as (server, keys, person, _):
        keys.press("s")
        server.show(view_of(tournament=racing()))
        keys.press("s")
        for answer in ("\r", "y"):
            keys.press("a")
            await person.types("t")
            await person.types(answer)
        assert [sent.control for sent in server.sent] == [Start(), SetTournament(0)]


async def test_the_hosts_own_clock_under_a_menu_pauses_no_other_table():
    async with hosting(view_of(BET, copies=2)) as (server, keys, _, _):
        keys.press("a")
        keys.host_menus.pause_while_open(seconds_left=1)
        assert [(sent.control, sent.table) for sent in server.sent] == [(Pause(True), "casino")]


async def test_the_host_moves_somebody_from_any_table():
    async with hosting(view_of(copies=2)) as (server, keys, person, _):
        server.say(
            Party(Rules(), (PartyTable("casino", ("ada",)), PartyTable("casino-2", ("bo",))))
        )
        keys.press("a")
        for key in ("l", "m", "\r"):
            await person.types(key)
        assert [sent.control for sent in server.sent] == [MovePlayer("bo", "casino")]


async def test_a_request_for_a_name_is_allowed_only_once_it_has_been_seen():
    async with hosting(view_of()) as (server, keys, _, _):
        server.say(Claims((Claim("bo", "192.168.1.7"),)))
        keys.note_what_is_seen()
        server.say(Claims((Claim("lin", "192.168.1.9"),)))
        keys.press("b")
        assert server.sent == []
        keys.note_what_is_seen()
        keys.press("x")
        assert [sent.control for sent in server.sent] == [AnswerClaim("lin", False)]


async def test_the_list_of_players_starts_at_whoever_holds_things_up_and_has_a_key_for_each_cure():
    seats = (SeatView(1, "ada"), SeatView(2, "bo", bet=5), SeatView(3, "lin", question=BET))
    async with hosting(view_of(seats=seats, queue=("zoe",))) as (server, keys, person, _):
        keys.press("a")
        for key in ("l", "s", "o", "\x1b[B", "r", "n"):
            await person.types(key)
        controls = [sent.control for sent in server.sent]
        assert controls == [Skip("lin"), SitOutPlayer("lin"), Remove("zoe"), Release("zoe")]


async def test_tab_picks_another_address_only_while_the_invitation_is_on_show():
    async with hosting(view_of(BET)) as (_, keys, _, invitation):
        keys.note_what_is_seen()
        for key in ("tab", "enter", "tab"):
            keys.press(key)
        assert (invitation.chosen, keys.shows_invitation) == (WAYS[1], False)
        for key in ("v", "tab"):
            keys.press(key)
        assert invitation.chosen == WAYS[0]


async def test_a_second_change_of_rules_in_one_round_keeps_the_first():
    async with hosting(view_of(MOVE)) as (server, keys, person, _):
        for changing in (["\x1b[C"], ["\x1b[B", "\x1b[D"]):
            keys.press("a")
            for key in ("h", *changing, "a"):
                await person.types(key)
        changes = [(sent.control.rules.decks, sent.control.rules.seats) for sent in server.sent]
        assert changes == [(7, 7), (7, 6)]


async def test_a_clock_of_nought_is_shown_as_no_limit():
    async with hosting(view_of(rules=Rules(turn_seconds=0))) as (_, keys, person, _):
        keys.press("a")
        details = {item.label: item.detail for item in person.terminal.menu.items()}
    assert details["Clocks"] == "no limit to move, 20 s to bet"
