"""Playing over real sockets: what everyone sees, and coming back after a drop."""

import asyncio
import socket

import pytest
from websockets.frames import Frame, Opcode

from tests.server.net.rig import TWO_HANDS, eventually, is_away, mid_round, serving
from upcard_protocol.codec import decode_message, encode
from upcard_protocol.commands import Answer, Hello, Join, Leave, Say
from upcard_protocol.events import Said
from upcard_protocol.messages import Goodbye, Refused, State
from upcard_server.table.settings import Pacing


def states(client) -> list[bytes]:
    return [frame for frame in client.frames if isinstance(decode_message(frame), State)]


async def test_seven_players_and_a_spectator_get_the_same_bytes():
    async with serving(pacing=Pacing("instant", wait_for=7)) as rig:
        players = [await rig.player(f"player {number}") for number in range(7)]
        spectator = await rig.player("spectator", watch=True)
        await asyncio.gather(*(player.play(rounds=40) for player in players))
        await rig.server.stop()
        for client in rig.clients:
            await client.next(Goodbye)
    watched = states(spectator)
    assert [record.round for record in spectator.records] == list(range(1, 41))
    assert all(player.frames[-len(watched) - 1 : -1] == watched for player in players)


async def frames_until_the_reveal(hole_card: str, seed: int) -> tuple[list[list[bytes]], str]:
    async with serving(cards=f"TS 9S AD 9H 8C {hole_card}", seed=seed) as rig:
        ada, bo = await mid_round(rig)
        await ada.answer("no")
        await bo.answer("yes")
        await ada.answer("stand")
        late = await rig.player("late", watch=True)
        await rig.drop(ada)
        await late.sees(is_away("ada"))
        ada = await rig.player("ada", since=0)
        for client in (bo, late):
            await client.round_trip()
        frames = [client.frames[1:] for client in (bo, late, ada)]
        await bo.answer("stand")
        return frames, bo.records[0].dealer.cards[1]


async def test_no_frame_depends_on_the_hole_card_or_the_undealt_cards():
    frames, shown = await frames_until_the_reveal("6H", seed=1)
    other_frames, other_shown = await frames_until_the_reveal("9D", seed=2)
    assert (shown, other_shown) == ("6H", "9D")
    assert frames == other_frames


async def test_a_move_out_of_turn_is_refused_and_restarts_no_clock():
    async with serving(cards=TWO_HANDS) as rig:
        ada, bo = await mid_round(rig)
        await rig.pass_time(10)
        assert await bo.refusal(Answer((await ada.asked()).id, "hit")) == "not_asked"
        await rig.pass_time(20)
        assert (await bo.asked()).kind == "move"


async def test_a_hit_that_arrives_twice_draws_one_card():
    async with serving("classic", cards="2S 7D 3S TD 4S 5S") as rig:
        ada = await rig.player("ada")
        hit = Answer((await ada.asked()).id, "hit")
        await ada.send(hit)
        await ada.send(hit)
        refused = await ada.next(Refused)
        assert (refused.code, refused.question) == ("stale", hit.question)
        await ada.sees(lambda _: ada.seat.question.id != hit.question)
        assert ada.seat.hands[0].cards == ("2S", "3S", "4S")


async def test_a_hand_that_the_clock_stood_has_paid_by_the_rejoin():
    async with serving(cards=TWO_HANDS) as rig:
        ada, bo = await mid_round(rig)
        await rig.drop(ada)
        await rig.pass_time(30)
        await bo.answer("stand")
        ada = await rig.guest("ada")
        (missed,) = (await ada.join(since=0)).recent
        assert (missed.seat_of("ada").net, ada.seat.number, ada.seat.chips) == (10, 1, 1010)


async def test_a_round_missed_while_away_counts_towards_rounds():
    async with serving(cards=TWO_HANDS) as rig:
        ada, bo = await mid_round(rig)
        await ada.answer("stand")
        await rig.drop(ada)
        await bo.answer("stand")
        ada = await rig.player("ada", rounds=1, since=0)
        assert ada.seat is None


async def test_a_silent_link_is_dropped_within_ten_seconds_and_a_quiet_one_is_not():
    async with serving() as rig:
        ada, bo = await rig.player("ada"), await rig.player("bo")
        bo.socket.transport.pause_reading()
        await rig.pass_time(10)
        await ada.sees(is_away("bo"))
        assert ada.seat.status == "here"


async def test_a_quiet_client_is_pinged():
    async with serving() as rig:
        ada = await rig.player("ada")
        for _ in range(3):
            rig.clock.advance(8)
            link = rig.connection_of("ada").link
            await eventually(lambda link=link: link.unasked_bytes)  # the library's pong
        await ada.answer(10)
        assert ada.seat.status == "here"


@pytest.mark.parametrize("monotonic_runs", [False, True])
@pytest.mark.parametrize("frame_before_timers", [False, True])
async def test_waking_from_sleep_renews_the_deadline(monotonic_runs, frame_before_timers):
    async with serving(cards=TWO_HANDS) as rig:
        ada, bo = await mid_round(rig)
        question = await ada.asked()
        await rig.pass_time(25)
        rig.clock.sleep_machine(3600, monotonic_runs)
        if frame_before_timers:
            await bo.send(Say("awake?"))
            await ada.next(State)
        rig.clock.advance(1)
        await ada.sees(lambda _: ada.seat.question != question or ada.seat.deadline > 30)
        assert ada.seat.question == question
        assert ada.seat.deadline >= rig.clock.now() + 29


async def test_a_choice_that_arrives_between_a_pauses_end_and_its_timer_stalls_nothing():
    async with serving(cards=TWO_HANDS, pacing=Pacing("fast", wait_for=2)) as rig:
        ada, bo = await mid_round(rig)
        await rig.pass_time(1)
        await ada.answer("stand")
        await bo.sees(lambda _: bo.seat.ahead and not bo.view.seat_of("ada").question)
        rig.clock.run_late(0.5)
        await bo.send(Answer(bo.seat.ahead.id, "stand"))
        await bo.sees(lambda _: bo.seat.decided)
        await rig.pass_time(2)
        await bo.sees(lambda _: bo.records)
        assert bo.records[0].decisions == "1s 2s"


async def test_leaving_before_joining_gives_up_a_kept_seat():
    async with serving() as rig:
        ada, bo = await rig.player("ada"), await rig.player("bo")
        await rig.drop(ada)
        ada = await rig.guest("ada")
        await ada.send(Leave())
        assert (await ada.next(Goodbye)).code == "left"
        await bo.sees(lambda view: not view.seat_of("ada"))


async def test_chat_is_neutralised():
    async with serving() as rig:
        ada = await rig.player("ada")
        await ada.send(Say("\x1b[2J\u202eall in\n"))
        assert (await ada.next(State)).events == (Said("ada", "?[2J?all in?"),)


async def test_commands_out_of_order_or_from_a_later_version_are_refused():
    async with serving() as rig:
        client = await rig.dial()
        assert await client.refusal(Join()) == "unexpected"
        await client.hello("ada")
        for command in (Answer(1, 10), Hello("bo", "x" * 16), {"type": "tip_the_dealer"}):
            assert await client.refusal(command) == "unexpected"
        await client.send({"type": "join", "field_from_the_future": [1]})
        assert (await client.asked()).kind == "bet"


async def test_frames_are_not_held_back_by_nagles_delay():
    async with serving() as rig:
        await rig.guest("ada")
        raw = rig.connection_of("ada").link.transport.get_extra_info("socket")
        assert raw.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


async def test_closing_the_tables_settles_the_round_and_says_why():
    async with serving(cards=TWO_HANDS) as rig:
        ada, _ = await mid_round(rig)
        await rig.server.stop("The host has gone to bed.", close_tables=True)
        goodbye = await ada.next(Goodbye)
        assert goodbye.code == "closed"
        assert goodbye.message.startswith("The host has gone to bed. Nothing is kept")
        assert ada.records[0].seat_of("ada").net == 10


async def test_a_message_in_fragments_is_not_overtaken_by_the_next():
    async with serving() as rig:
        ada = await rig.player("ada")
        first = encode(Say("first"))
        frames = [
            Frame(Opcode.BINARY, first[:5], fin=False),
            Frame(Opcode.CONT, first[5:]),
            Frame(Opcode.BINARY, encode(Say("second"))),
        ]
        ada.socket.transport.write(b"".join(frame.serialize(mask=True) for frame in frames))
        state = await ada.next(State, lambda state: state.events)
        assert [event.text for event in state.events] == ["first", "second"]


async def test_a_choice_made_ahead_is_given_back_to_its_player_alone_after_a_reload():
    async with serving(cards=TWO_HANDS) as rig:
        ada, bo = await mid_round(rig)
        await bo.send(Answer(ada.view.seat_of("bo").ahead.id, "double"))
        await ada.sees(lambda view: view.seat_of("bo").decided)
        again = [await (await rig.guest(name)).join() for name in ("bo", "ada", "cy")]
        assert [joined.chosen for joined in again] == ["double", None, None]


async def test_changing_a_choice_without_end_is_a_flood():
    async with serving(cards=TWO_HANDS) as rig:
        ada, bo = await mid_round(rig)
        for _ in range(101):
            await bo.send(Answer(ada.view.seat_of("bo").ahead.id, "hit"))
        assert (await bo.next(Goodbye)).code == "limit"
