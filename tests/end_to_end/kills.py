"""Kills a real server again and again, in mid-play: python -m tests.end_to_end.kills --kills N.

Each kill falls on three things at once: free play, a party whose guests keep changing tables, and
one tournament after another.
"""

import argparse
import asyncio
import contextlib
import multiprocessing
import os
import random
import secrets
import sys
import tempfile
import time
from collections import Counter, defaultdict, deque
from pathlib import Path

import msgspec

from tests.end_to_end.driving import steady_port
from tests.forking import PRELOADED
from tests.processes import blackjack
from tests.simulation.tournament_rules import Tournament
from upcard_client import TableError, connect
from upcard_client.cli.main import main as run_blackjack
from upcard_client.host.admin_keys import send_control
from upcard_client.output.errors import Failure
from upcard_client.session.updates import LinkChanged
from upcard_client.storage.folders import SERVER_FILE, data_folder
from upcard_protocol.commands import MovePlayer, SetTournament, ShowParty
from upcard_protocol.events import PlayerChanged, RoundVoided
from upcard_protocol.messages import Notice, Party, State
from upcard_protocol.record import RoundRecord
from upcard_protocol.rules import PRESETS
from upcard_server.store.archive import Archive

GUESTS = {"free": 2, "party": 4, "cup": 7}
RULES = msgspec.structs.replace(PRESETS["casino"], seats=3, starting_chips=300)
RULE_FILE = f"seats = {RULES.seats}\nstarting_chips = {RULES.starting_chips}\n"
RESTLESS = "party-d"
"""Often stands up until the next kill, so that the party's copy closes and has to open again."""
HANDS = 3
SECONDS_TO_RECOVER = 100


def pit_of(table):
    return table.partition("-")[0]


class Player:
    """Plays at random and at full speed, and remembers all that it was shown."""

    def __init__(self, name, chance, progress):
        self.name, self.pit = name, pit_of(name)
        self.records = []
        self.shown = defaultdict(Counter)
        """By table and round: the cards, the stakes and, in a tournament, the draw and the bets."""
        self.is_back = False
        self.rounds_since_kill = 0
        self.cut_short = []
        """The view of each round or stage in which the link went."""
        self._chance = chance
        self._progress = progress
        self.copies_opened = 0
        self._copies = 1
        self._bet = None
        self._is_standing = False

    async def play(self, url):
        async with connect(url, name=self.name, table=self.pit, watch=True) as table:
            await table.sit()
            had_place = False
            async for update in table.updates():
                if update == LinkChanged(up=False):
                    self.cut_short.append(table.view)
                    had_place = table.view.has_place(self.name) and not self._is_standing
                elif update == LinkChanged(up=True) and self._is_standing:
                    self._is_standing = False
                    await table.sit()
                elif isinstance(update, State):
                    # In a tournament, a hand that we did not see the end of may have put us out.
                    if had_place and self.pit != "cup":
                        changes = (e for e in update.events if isinstance(e, PlayerChanged))
                        own = [each.change for each in changes if each.name == self.name]
                        assert own[:1] == ["returned"], f"{self.name} lost their seat: {update}"
                    had_place = False
                    self._note(table)
                    await self._answer(table)

    def _note(self, table):
        view, race = table.view, table.view.tournament and table.view.tournament.race
        assert all(verdict.result != "mismatch" for verdict in table.verdicts)
        assert not any(isinstance(event, RoundVoided) for event in table.state.events)
        self.records += [record for record in table.records if record.seat_of(self.name)]
        self.rounds_since_kill += len(table.records)
        self.is_back = True
        self.copies_opened += view.copies > self._copies
        self._copies = view.copies
        shown = Counter()
        if view.phase == "playing":
            shown.update(("dealer", card) for card in view.dealer.cards)
            for seat in view.seats:
                shown.update((seat.name, card) for hand in seat.hands for card in hand.cards)
                shown[seat.name, "staked"] = seat.staked
        elif race and race.hands_left and view.phase != "result":
            shown.update([("stage", view.tournament.stage), ("button", race.button)])
            shown.update((seat.name, "seat", seat.number) for seat in view.seats)
            shown.update((seat.name, "bet", seat.bet) for seat in view.seats if seat.bet)
            if race.sealed and table.seat and table.seat.decided:
                shown[self.name, "bet", self._bet] = 1
        self.shown[view.name, view.round] |= shown
        self._progress.set()

    async def _answer(self, table):
        if table.seat and table.seat.status == "sitting_out":
            await table.sit_out(False)
        elif question := table.question:
            await table.answer(self._choice(question))
            if self.name == RESTLESS and self._chance.random() < 0.3:
                self._is_standing = True
                await table.watch()
            elif self.pit == "party" and self._chance.random() < 0.05:
                await table.sit(self._chance.choice(("party", "party", "party-2")))
        elif table.ahead and not table.seat.decided and self._chance.random() < 0.2:
            await table.choose_ahead(self._choice(table.ahead))

    def _choice(self, question):
        if question.kind == "bet":
            self._bet = self._chance.randint(question.least, min(question.most, 200))
            return self._bet
        return "yes" if question.kind == "rebuy" else self._chance.choice(question.options)


async def host(port, players, chance):
    """Keeps moving the party's guests, and starts a tournament whenever none is on."""
    while True:
        # A control may be refused, or meet the kill.
        with contextlib.suppress(TableError, Failure, OSError):
            party, cup = [await send_control(ShowParty(), Party, port, t) for t in ("party", "cup")]
            seated = sum(len(table.players + table.queue) for table in cup.tables)
            is_due = cup.tournament.champion if cup.tournament else seated == GUESTS["cup"]
            if is_due and all(player.is_back for player in players):
                await send_control(SetTournament(HANDS), Notice, port, "cup")
            mover = chance.choice([player for player in players if player.pit == "party"])
            await send_control(
                MovePlayer(mover.name, chance.choice(party.tables).name), Notice, port
            )
        await asyncio.sleep(0.05)


def serve(port, folder, environment):
    os.environ.clear()
    os.environ.update(environment)
    sys.stdout, sys.stderr = (Path(folder, log).open("a", buffering=1) for log in ("out", "log"))  # noqa: SIM115
    rules = [f"--rules={folder}/{pit}.toml" for pit in GUESTS]
    sys.argv[1:] = ["serve", *rules, "--bind=127.0.0.1", f"--port={port}", "--pace=instant"]
    run_blackjack()


@contextlib.contextmanager
def server_to_kill(port, folder):
    """Where the system can fork, the imports are done once: they are most of a start's cost."""
    processes = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    processes.set_forkserver_preload([*PRELOADED, "tests.end_to_end.driving"])
    for log in ("out", "log"):
        (folder / log).write_text("")
    server = processes.Process(target=serve, args=(port, folder, dict(os.environ)))
    server.start()
    try:
        yield
    finally:
        server.kill()
        server.join()
        faults = [
            line for line in (folder / "log").read_text().splitlines() if " INFO " not in line
        ]
        assert not faults, "\n".join(faults)


def has_played_on(players):
    """Everybody is back, and at each of the three a round has ended."""
    playing = {player.pit for player in players if player.rounds_since_kill}
    return all(player.is_back for player in players) and playing == GUESTS.keys()


async def kill_during_play(kills, seed, folder):
    """Every fourth kill comes while the server is starting. Returns the players."""
    chance, port, progress = random.Random(seed), steady_port(), asyncio.Event()
    names = (f"{pit}-{letter}" for pit, count in GUESTS.items() for letter in "abcdefg"[:count])
    players = [Player(name, chance, progress) for name in names]
    playing, seconds_to_start = [], 0
    async with asyncio.TaskGroup() as tasks:
        # The last life is there to show that play went on after the last kill that is counted.
        for life in range(kills + 1):
            with server_to_kill(port, folder):
                began = time.monotonic()
                if life % 4 == 2 and life < kills:
                    await asyncio.sleep(seconds_to_start * chance.uniform(0.3, 1.1))
                    continue
                async with asyncio.timeout(SECONDS_TO_RECOVER):
                    while "ws://" not in (folder / "out").read_text():
                        await asyncio.sleep(0.005)
                    seconds_to_start = time.monotonic() - began
                    for player in players:
                        player.is_back, player.rounds_since_kill = False, 0
                    playing = playing or [
                        tasks.create_task(player.play(f"127.0.0.1:{port}")) for player in players
                    ]
                    hosting = tasks.create_task(host(port, players, chance))
                    while not has_played_on(players):
                        progress.clear()
                        await progress.wait()
                await asyncio.sleep(chance.uniform(0, 0.1))
            hosting.cancel()
        for task in playing:
            task.cancel()
    return players


def check_chips(history):
    """Each balance is the one before it and the round's winnings, or follows a fair rebuy.

    It goes with its owner from copy to copy, and a tournament leaves it alone.
    """
    last = {}
    for record in history:
        for seat in () if record.tournament else record.seats:
            chips, rebuys = last.get(seat.name, (RULES.starting_chips, 0))
            if chips < RULES.min_bet:
                chips, rebuys = RULES.starting_chips, rebuys + 1
            last[seat.name] = seat.chips, seat.rebuys
            assert last[seat.name] == (chips + seat.net, rebuys), record


def check_what_was_shown(player, stored):
    """No card, bet or draw was taken back, and no round was heard of twice, or wrongly."""
    for (table, number), shown in player.shown.items():
        if (record := stored[table].get(number)) is None:  # in play when the run ended
            assert number == len(stored[table]) + 1
            continue
        final = Counter(("dealer", card) for card in record.dealer.cards)
        if hand := record.tournament:
            final.update([("stage", hand.stage), ("button", hand.button)])
        for seat in record.seats:
            final.update((seat.name, card) for hand in seat.hands for card in hand.cards)
            final.update([(seat.name, "seat", seat.seat), (seat.name, "bet", seat.first_bet)])
            final[seat.name, "staked"] = sum(hand.bet for hand in seat.hands)
        assert shown <= final, f"{player.name} saw {shown - final}, missing from {record}"
    assert all(record == stored[record.table][record.round] for record in player.records)
    assert len(set(player.records)) == len(player.records)
    if player.pit == "free":  # the others may have been moved on before they heard of a round
        own = [record for record in stored["free"].values() if record.seat_of(player.name)]
        assert player.records == own[: len(player.records)]


def check_tournaments(results, history):
    """Each one's draws, races and standings follow from its hands, by the rules."""
    hands = defaultdict(deque)
    for record in history:
        if record.tournament:
            hands[record.table].append(record)
    for result in results:
        entrants = [placing.name for placing in result.standings]
        assert len(entrants) == GUESTS["cup"], f"somebody was not entered: {result}"
        tournament = Tournament(entrants, HANDS, RULES)
        for stage in result.stages:
            tournament.draw({t.table: {p.name: p.seat for p in t.players} for t in stage.tables})
            for table, race in tournament.races.items():
                while race.hands_left:
                    record = hands[table].popleft()
                    assert record.tournament.hand == race.played + 1, record
                    race.play(
                        record.tournament.button, {s.name: round(s.net * 10) for s in record.seats}
                    )
        tournament.check_result(result)


def run(kills, seed):
    """Play, kill and audit in the current data folder. Returns how often each thing happened."""
    with tempfile.TemporaryDirectory() as folder:
        for pit in GUESTS:
            Path(folder, f"{pit}.toml").write_text(RULE_FILE)
        players = asyncio.run(kill_during_play(kills, seed, Path(folder)))
    lines = blackjack("history", "--json", timeout=600).stdout.splitlines()
    history, stored = (
        [msgspec.json.decode(line, type=RoundRecord) for line in lines],
        defaultdict(dict),
    )
    for record in history:
        stored[record.table][record.round] = record
    assert all(list(rounds) == list(range(1, len(rounds) + 1)) for rounds in stored.values())
    check_chips(history)
    for player in players:
        check_what_was_shown(player, stored)
    results = [past.result for past in Archive(data_folder() / SERVER_FILE).tournaments()]
    check_tournaments(results, history)
    verified = blackjack("verify", timeout=600)
    assert verified.returncode == 0, verified.stdout + verified.stderr
    return tally(players, history) + Counter(tournaments=len(results))


def tally(players, history):
    views = [view for player in players for view in player.cut_short]
    races = [
        (view, view.tournament.race) for view in views if view.tournament and view.tournament.race
    ]
    cut_short = {
        "rounds resumed": [view for view in views if view.phase == "playing"],
        "races resumed": [view for view, race in races if race.hands_left],
        "sealed hands resumed while betting": [
            v for v, race in races if race.sealed and v.phase == "betting"
        ],
        "finished races waiting for a draw": [
            v for v, race in races if race.is_over and not v.tournament.champion
        ],
    }
    counts = Counter(
        {what: len({(v.name, v.round) for v in some}) for what, some in cut_short.items()}
    )
    counts.update(f"{pit_of(record.table)} rounds" for record in history)
    counts["copies opened"] = next(p.copies_opened for p in players if p.name == RESTLESS)
    for player in players:
        tables = [record.table for record in player.records if player.pit == "party"]
        counts["changes of table"] += sum(map(str.__ne__, tables, tables[1:]))
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    kills = parser.parse_args().kills
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(BLACKJACK_DATA=data, BLACKJACK_DISCOVERY="off")
        os.environ.pop("BLACKJACK_PASSWORD", None)
        counts = run(kills, secrets.randbits(32))
    print(f"{kills:,} kills: " + ", ".join(f"{n:,} {what}" for what, n in sorted(counts.items())))
    print("No chip or seat was lost, no card, bet or draw was taken back, and `verify` passes.")


if __name__ == "__main__":
    main()
