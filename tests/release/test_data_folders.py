"""What each release stored opens whole, and what it answered a script it still answers."""

import contextlib
import math

import msgspec
import pytest

from tests.client.cli.invoking import in_process
from tests.processes import records
from tests.release.pin import REPORTS, SCRIPTS, token_of
from tests.server.net.rig import serving
from tests.server.store.history import query
from tests.server.table.room import MEEK
from upcard_client.storage.preferences import Preferences
from upcard_client.storage.tokens import token_for
from upcard_client.testing import serve
from upcard_protocol.commands import Answer, SetMatch
from upcard_protocol.messages import Welcome
from upcard_protocol.rules import Rules
from upcard_server.pit.saved import Setup
from upcard_server.store.store import Store

FRIDAY = Setup(Rules(decks=2, turn_seconds=0, bet_seconds=0), robots=1)
before_pits = pytest.mark.parametrize("release", ["1.0", "1.1"], indirect=True)


def printed(*arguments, **options):
    result = in_process(*arguments, "--json", **options)
    assert result.returncode == 0, result.stderr
    return records(result.stdout)


def as_released(value, released):
    """`value` less its new fields and its rounding errors. It must then equal the released one."""
    if isinstance(value, dict) and isinstance(released, dict):
        return {key: as_released(value[key], released[key]) for key in released if key in value}
    if isinstance(value, list) and isinstance(released, list) and len(value) == len(released):
        return list(map(as_released, value, released))
    if isinstance(value, float) and isinstance(released, float):
        return released if math.isclose(value, released, abs_tol=1e-9) else value
    return value


def by_name(value):
    """Rankings in order of name, and without places: release 1.0 ranked bots among people."""
    if isinstance(value, list):
        return list(map(by_name, value))
    if not isinstance(value, dict):
        return value
    for key in value.keys() & {"players", "standings"}:
        value[key] = sorted(value[key], key=lambda row: row["name"])
    return {key: by_name(inner) for key, inner in value.items() if key != "place"}


@contextlib.asynccontextmanager
async def reopened(data, seed=1):
    """The server, started as it was when it was killed."""
    with contextlib.closing(Store(data / "server.db")) as store:
        tables = dict.fromkeys(["friday", "friday-2"], FRIDAY)
        async with serving(
            tables=tables, copies={"friday-2": "friday"}, store=store, seed=seed
        ) as rig:
            yield rig


async def back(rig, name, token=None):
    """Somebody who was in mid-round returns, with the token that they had."""
    client = await rig.dial()
    assert isinstance(await client.hello(name, token=token or token_of(name)), Welcome)
    await client.join(since=0)
    return client


async def play_out_match(*players):
    """Bet the minimum and stand, until this table has played its rounds."""
    while players[0].view.match and players[0].view.phase != "podium":
        asked = next(seat for seat in players[0].view.seats if seat.question)
        player = next(player for player in players if player.name == asked.name)
        await player.send(Answer(asked.question.id, MEEK[asked.question.kind]))
        await players[0].sees(lambda view, asked=asked: asked not in view.seats)


@pytest.mark.parametrize("upgraded", [False, True])
async def test_the_reports_are_as_the_release_gave_them(release, data, upgraded):
    for name in ("server.db", "play.db") if upgraded else ():
        Store(data / name).close()
    for report in REPORTS:
        said = by_name(release.said[report])
        assert as_released(by_name(printed(report)), said) == said
    assert in_process("history", "--csv").stdout.splitlines() == release.said["csv"].splitlines()


def test_a_private_game_goes_on_with_the_saved_name_and_preferences(release):
    saved = Preferences.load()
    assert (saved.name, saved.four_colour, saved.bell) == ("Zoë", True, False)
    played = printed("play", "--rounds", 2, "--pace", "instant", typed=["s"] * 2)
    assert [(each["round"], each["seats"][0]["name"]) for each in played] == [
        (4, "Zoë"),
        (5, "Zoë"),
    ]
    assert printed("verify")[0]["ok"]


async def test_the_rounds_that_a_kill_cut_short_go_on_and_their_matches_end(release, data):
    async with reopened(data) as rig:
        ada, sam, cy = [await back(rig, name) for name in ("ada", "Sam", "cy")]
        assert sam.name == ("Sam" if release.version == "1.0" else "Samuel")
        for player, before in zip((sam, cy), release.said["views"], strict=True):
            for seat in before["seats"]:
                for asked in ("question", "ahead"):
                    seat.get(asked, {}).pop("id", None)  # it is asked again, under a new one
            # Whether a rule at its default is written out depends on the version of Python.
            assert player.view.rules == Rules(**before.pop("rules"))
            now = msgspec.json.decode(msgspec.json.encode(player.view))
            assert as_released(by_name(now), by_name(before)) == by_name(before)
        await play_out_match(ada, sam)
        await play_out_match(cy)
        await ada.sees(lambda view: view.phase == "podium")
        assert (ada.view.match.played, cy.view.match.played) == (4, 4)
    assert printed("verify")[0]["ok"]


@before_pits
async def test_two_copies_chips_are_added_up_once_their_matches_are_over(release, data):
    path = data / "server.db"
    async with reopened(data) as rig:
        ada, sam, cy = [await back(rig, name) for name in ("ada", "Sam", "cy")]
        await play_out_match(ada, sam)
        await play_out_match(cy)
        await rig.control(SetMatch(0))
        query_totals = (
            "SELECT person, sum(chips), sum(net) FROM accounts WHERE person > 0 GROUP BY 1"
        )
        apart = query(path, query_totals)
        adas = query(
            path, f"SELECT chips FROM accounts WHERE person = {rig.hub.people.called('ada')}"
        )
        await rig.pass_time(1)
        await ada.sees(lambda view: view.phase == "betting" and ada.seat.chips > 1500)
        assert len(adas) == 2 and ada.seat.chips * 10 == sum(chips for (chips,) in adas)
        assert query(path, query_totals) == apart
        await cy.play(len(cy.records) + 1)
    assert query(path, "SELECT DISTINCT pit FROM accounts") == [("friday",)]
    async with reopened(data, seed=2) as rig:
        assert list(rig.hub.lobby.pits) == ["friday"]
    assert printed("verify")[0]["ok"]


def test_copies_that_share_their_chips_cannot_be_given_different_rules(data, tmp_path):
    with serve("casino", tables=2, data=data) as server:
        assert in_process("bot", server.url, "--strategy", "dealer", "--rounds", 1).returncode == 0
    (rules := tmp_path / "casino-2.toml").write_text("decks = 2")
    refused = in_process(
        "serve", "--bind", "127.0.0.1", "--port", 0, "--rules", "casino", "--rules", rules
    )
    assert refused.returncode == 2 and "need the same rules" in refused.stderr


@before_pits
async def test_copies_that_always_play_matches_start_none_until_they_have_merged(release, data):
    async with reopened(data) as rig:
        ada, sam, cy = [await back(rig, name) for name in ("ada", "Sam", "cy")]
        await play_out_match(ada, sam)
        for player in (ada, sam):
            await player.sees(lambda view: view.phase == "podium")
            await player.answer("yes")
        assert (await ada.sees(lambda view: view.phase == "betting")).match is None
        await play_out_match(cy)
        await cy.answer("yes")
        await rig.pass_time(1)
        await cy.sees(lambda view: view.match and len(view.match.standings) == 5)


async def test_a_stored_token_still_proves_its_name(release, data):
    async with reopened(data) as rig:
        assert (await (await rig.dial()).hello("di")).code == "name_taken"
        di = await back(rig, "di", token_for(rig.hub.greeting.server_id))
        assert di.name == "di"


def test_rule_files_mean_what_they_did(release):
    def rules_in(source):
        return in_process("rules", source).stdout.partition("decks")[2]

    assert rules_in(release.folder / "european.toml") == rules_in("european") != ""


@pytest.mark.parametrize("release", ["1.1", "2.0"], indirect=True)
def test_progress_and_plans_are_read(release, data, charts):
    (progress,) = printed("progress", "--plan", release.folder / "hi-lo.toml")
    assert sum(day["questions"] for day in progress["days"] if day["drill"] == "strategy") == 3


@pytest.mark.parametrize("release", ["1.1", "2.0"], indirect=True)
@pytest.mark.parametrize("script", SCRIPTS)
def test_a_script_gets_the_answers_that_it_got(release, script, charts):
    command, typed = SCRIPTS[script]
    said = release.said[script]
    assert as_released(printed(*command.split(), typed=typed.split()), said) == said != []


@before_pits
async def test_a_copys_chips_come_along_though_the_host_no_longer_asks_for_it(release, data):
    path, totals = (
        data / "server.db",
        "SELECT person, sum(net) FROM accounts WHERE person > 0 GROUP BY 1",
    )
    with contextlib.closing(Store(path, wanted=["friday"])) as store:
        async with serving(tables={"friday": FRIDAY}, store=store) as rig:
            ada, sam, cy = [await back(rig, name) for name in ("ada", "Sam", "cy")]
            await play_out_match(ada, sam)
            await play_out_match(cy)
            await rig.control(SetMatch(0))
            apart = query(path, totals)
            await rig.pass_time(1)
            await ada.sees(lambda view: view.phase == "betting" and ada.seat.chips > 1500)
    assert (query(path, "SELECT DISTINCT pit FROM accounts"), query(path, totals)) == (
        [("friday",)],
        apart,
    )
    assert printed("verify")[0]["ok"]
