"""You are you: changing a name, moving it to another device, and staying barred."""

import asyncio
import contextlib

import pytest

from tests.server.net.rig import ADMIN_KEY, TWO_HANDS, mid_round, serving, token_of
from upcard_protocol.commands import (
    Admin,
    AnswerClaim,
    Hello,
    Leave,
    ListClaims,
    OpenTable,
    Release,
    Remove,
    Rename,
    Say,
    Skip,
)
from upcard_protocol.messages import Claim, Claims, Goodbye, Joined, Notice, Refused, Welcome
from upcard_server.store.archive import Archive
from upcard_server.store.audit import audit
from upcard_server.store.store import Store

PHONE = token_of("a new phone")


async def rename(client, name):
    await client.send(Rename(name))
    client.name = (await client.next(Welcome)).name


async def claim(rig, name):
    phone = await rig.dial()
    await phone.send(Hello(name, PHONE, claim=True))
    assert "Asked the host" in (await phone.next(Notice)).text
    return phone


@pytest.mark.parametrize("names", [["zoe"], ["ADA"], ["zoe", "ada"], ["zoe", "yan"]])
async def test_a_new_name_keeps_the_chips_through_a_restart_and_an_audit(tmp_path, names):
    path = tmp_path / "server.db"
    with contextlib.closing(Store(path)) as store:
        async with serving(store=store) as rig:
            ada = await rig.player("ada")
            await ada.play(2)
            for name in names:
                await rename(ada, name)
            await ada.sees(lambda _: ada.seat)
            await ada.play(4)
            await ada.send(Leave())
            chips = (await ada.next(Goodbye)).recent[-1].seat_of(ada.name).chips
    with contextlib.closing(Store(path)) as store:
        async with serving(store=store, seed=2) as rig:
            again = await rig.dial()
            assert await again.hello("ada") == Welcome(names[-1])
            await again.join()
            assert again.seat.chips == chips
            assert (await (await rig.dial()).hello("ada", token=PHONE)).code == "name_taken"
    assert audit(path).fault is None
    assert dict(Archive(path).aliases) == dict.fromkeys(
        {"ada", *names} - {names[-1], names[-1].lower()}, names[-1]
    )


async def test_a_new_name_reaches_a_table_that_was_not_loaded(tmp_path):
    path = tmp_path / "server.db"
    for name in ("ada", "zoe"):
        with contextlib.closing(Store(path, wanted=["casino"])) as store:
            assert "chips" not in store.saved.pits
            async with serving(store=store, seed=name) as rig:
                ada = await rig.guest("ada")
                await rename(ada, name)
                await ada.send(OpenTable("chips"))
                await ada.next(Joined)
                await ada.play(1)
                await ada.send(Leave())
                last = (await ada.next(Goodbye)).recent[-1]
    assert (last.round, audit(path).fault) == (2, None)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("BO", "name_taken"),
        ("robot-1", "name_taken"),
        ("Robot-80", "name_taken"),
        ("b\u043e", "name_taken"),
        ("", "bad_name"),
    ],
)
async def test_another_players_name_or_its_lookalike_cannot_be_had(name, code):
    async with serving() as rig:
        ada, _ = await rig.player("ada"), await rig.player("bo")
        assert await ada.refusal(Rename(name)) == code
        assert (await (await rig.dial()).hello(name, token=PHONE)).code == code


async def test_a_claim_that_the_host_allows_moves_the_hand_and_tells_the_old_device():
    async with serving(cards=TWO_HANDS) as rig:
        ada, bo = await mid_round(rig)
        host = await rig.dial()
        await host.send(Admin(ADMIN_KEY, ListClaims()))
        assert await host.next(Claims) == Claims()
        phone = await claim(rig, "ADA")
        assert await host.next(Claims) == Claims((Claim("ada", "127.0.0.1", connected=True),))
        await rig.pass_time(15)  # longer than a hello may take
        await host.send(Admin(ADMIN_KEY, AnswerClaim("ada", allow=True)))
        assert await host.next(Claims) == Claims()
        assert (await ada.next(Goodbye)).code == "moved"
        phone.name = (await phone.next(Welcome)).name
        await phone.join()
        await phone.answer("stand")
        await bo.answer("stand")
        assert bo.records[0].seat_of("ada").chips == 1010
        assert "another device" in (await (await rig.dial()).hello("ada")).message


@pytest.mark.parametrize("answered", [True, False])
async def test_a_claim_that_is_refused_or_ignored_changes_nothing(answered):
    async with serving() as rig:
        ada = await rig.player("ada")
        phone = await claim(rig, "ada")
        assert await phone.refusal(Hello("other", PHONE)) == "limit"
        assert (
            await (await rig.dial()).hello("ada", token=PHONE[::-1], claim=True)
        ).code == "limit"
        await (rig.control(AnswerClaim("ada", allow=False)) if answered else rig.pass_time(120))
        assert (await phone.next(Refused)).code == "forbidden"
        await ada.play(1)


async def test_a_claim_needs_the_hosts_key_and_is_withdrawn_by_leaving():
    async with serving() as rig:
        ada = await rig.player("ada")
        phone = await claim(rig, "ada")
        await phone.send(Admin("a guess", AnswerClaim("ada", allow=True)))
        await rig.pass_time(1)
        assert (await phone.next(Refused | Welcome)).code == "forbidden"
        await phone.send(Leave())
        await phone.closed()
        assert (await rig.control(AnswerClaim("ada", allow=True))).code == "not_found"
        await ada.play(1)


async def test_a_removed_guest_is_barred_under_any_name_but_their_housemate_is_not():
    async with serving() as rig:
        await rig.player("pest")
        housemate = await rig.dial()
        await housemate.hello("ada", token=token_of("pest"))
        await rig.control(Remove("pest"))
        assert (await (await rig.dial()).hello("new", token=token_of("pest"))).code == "removed"
        assert await (await rig.dial()).hello("ada", token=token_of("pest")) == Welcome("ada")
        await rig.pass_time(300)
        assert await (await rig.dial()).hello("new", token=token_of("pest")) == Welcome("new")


async def test_the_host_skips_by_name_wherever_the_player_sits():
    async with serving("classic", "casino", cards=TWO_HANDS) as rig:
        _, bo = await mid_round(rig, "casino")
        await rig.guest("cy")
        assert "skipped ada" in (await rig.control(Skip("ADA"))).text
        assert (await bo.asked()).kind == "move"
        for name in ("cy", "nobody"):
            assert (await rig.control(Skip(name))).code == "not_found"


@pytest.mark.parametrize("name", ["robot-1", "b\u043e"])
async def test_a_claim_to_a_name_that_no_person_has_is_told_why_it_is_taken(name):
    async with serving() as rig:
        await rig.player("bo")
        assert (await (await rig.dial()).hello(name, token=PHONE, claim=True)).code == "name_taken"


async def test_a_removed_name_that_the_host_lets_another_device_have_may_reconnect_there():
    async with serving() as rig:
        await rig.player("ada")
        await rig.control(Remove("ada"))
        phone = await claim(rig, "ada")
        await rig.control(AnswerClaim("ada", allow=True))
        await phone.next(Welcome)
        assert await (await rig.dial()).hello("ada", token=PHONE) == Welcome("ada")
        assert (await (await rig.dial()).hello("new", token=token_of("ada"))).code == "removed"


async def test_a_removed_guests_housemate_may_reconnect_under_a_new_name():
    async with serving() as rig:
        await rig.player("pest")
        housemate = await rig.dial()
        await housemate.hello("ada", token=token_of("pest"))
        await rig.control(Remove("pest"))
        await rename(housemate, "zoe")
        assert await (await rig.dial()).hello("zoe", token=token_of("pest")) == Welcome("zoe")


async def test_a_claim_ends_when_its_name_is_changed():
    async with serving() as rig:
        ada = await rig.player("ada")
        phone = await claim(rig, "ada")
        await rename(ada, "zoe")
        assert "changed their name" in (await phone.next(Refused)).message


async def test_a_new_name_reaches_a_table_that_has_been_tidied_away():
    async with serving(cards="TS 7D 9H TD") as rig:
        ada = await rig.guest("ada")
        await ada.send(OpenTable("chips"))
        await ada.next(Joined)
        await ada.asked()
        await ada.play(1)
        await ada.join("casino")
        await rig.pass_time(60)
        await rename(ada, "zoe")
        await ada.send(OpenTable("chips"))
        await ada.sees(lambda view: view.name == "chips")
        assert ada.seat.chips == 101


@pytest.mark.parametrize("allowed_while_away", [False, True])
async def test_a_claim_outlasts_a_dropped_link(allowed_while_away):
    async with serving() as rig:
        ada = await rig.player("ada")
        assert (await (await rig.dial()).hello("ada", token=PHONE)).claimable
        assert not (await (await rig.dial()).hello("robot-1", token=PHONE)).claimable
        await (await claim(rig, "ada")).socket.close()
        phone = await rig.dial() if allowed_while_away else await claim(rig, "ada")
        assert "on the new device" in (await rig.control(AnswerClaim("ada", allow=True))).text
        if allowed_while_away:
            await phone.send(Hello("ada", PHONE, claim=True))
        assert await phone.next(Welcome | Refused) == Welcome("ada")
        assert (await ada.next(Goodbye)).code == "moved"


async def test_releasing_a_former_name_frees_only_that_name(tmp_path):
    path = tmp_path / "server.db"
    with contextlib.closing(Store(path)) as store:
        async with serving(store=store) as rig:
            sam = await rig.player("Sam")
            await sam.play(1)
            assert (chips := sam.seat.chips) != 1000
            await rename(sam, "Samuel")
            assert "Samuel, who had it, keeps" in (await rig.control(Release("sam"))).text
            newcomer = await rig.dial()
            assert await newcomer.hello("Sam", token=PHONE) == Welcome("Sam")
            await newcomer.join()
            assert [(s.name, s.chips) for s in newcomer.view.seats] == [
                ("Samuel", chips),
                ("Sam", 1000),
            ]
            await asyncio.gather(sam.sees(lambda _: sam.seat), newcomer.asked())
            await asyncio.gather(sam.play(2), newcomer.play(1))
    names = [[seat.name for seat in past.record.seats] for past in Archive(path).rounds()]
    assert (names, audit(path).fault) == ([["Samuel"], ["Samuel", "Sam"]], None)


async def test_a_released_persons_chips_do_not_go_to_whoever_takes_a_former_name_of_theirs():
    async with serving(cards="TS 7D 9H TD") as rig:
        sam = await rig.player("Sam")
        await sam.play(1)
        await rename(sam, "Samuel")
        await rig.control(Release("Samuel"))
        for name, chips in (("Sam", 1000), ("Samuel", 1005)):
            newcomer = await rig.dial()
            assert await newcomer.hello(name, token=PHONE) == Welcome(name)
            await newcomer.join()
            assert newcomer.seat.chips == chips


async def test_a_round_that_was_missed_is_given_under_a_new_name():
    async with serving(cards="TS 7D 9H TD") as rig:
        ada = await rig.player("ada")
        await ada.play(1)
        again = await rig.guest("ada")
        await rename(again, "zoe")
        (record,) = (await again.join()).recent
        assert record.seat_of("zoe").net == 5


@pytest.mark.parametrize("ask", [lambda n: Say(f"line {n}"), lambda n: Rename(f"ada {n}")])
async def test_limits_follow_the_person_over_a_new_connection(ask):
    async with serving() as rig:
        ada = await rig.player("ada")
        for number in range(5):
            await ada.send(ask(number))
        await ada.round_trip()
        again = await rig.dial()
        await again.hello("ada")
        await again.join()
        assert await again.refusal(ask(5)) == "limit"


async def test_numbered_names_step_round_those_of_the_tables_own_bots():
    async with serving() as rig:
        assert await (await rig.dial()).hello("robot", suffix=2) == Welcome("robot 2")


async def test_the_name_of_a_tables_bot_is_not_said_to_look_like_itself():
    async with serving() as rig:
        refused = await (await rig.dial()).hello("robot-8")
        assert refused.message.startswith("The name robot-8 is kept for a table's bot.")
