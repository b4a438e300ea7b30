"""Kills a real server again and again, in mid-play: python -m tests.end_to_end.kills --kills N."""

import argparse
import asyncio
import contextlib
import os
import random
import secrets
import subprocess
import tempfile
import time
from collections import Counter, defaultdict

from tests.end_to_end.driving import steady_port
from tests.processes import BLACKJACK, blackjack, records
from upcard_client import connect
from upcard_client.session.updates import LinkChanged
from upcard_protocol.events import RoundVoided
from upcard_protocol.messages import State
from upcard_protocol.rules import PRESETS

TABLES = ("casino", "european")
PLAYERS = {"ada": "casino", "lin": "casino", "sam": "casino", "kim": "european"}
SECONDS_TO_RECOVER = 100


class Player:
    """Plays at random and at full speed, and remembers all that it was shown."""

    def __init__(self, name, chance, progress):
        self.name = name
        self.records = []
        self.shown = defaultdict(Counter)
        """By round, the cards that lay before each seat or the dealer, and each seat's bet."""
        self.rounds_since_kill = 0
        self.in_a_round = False
        self.drops_mid_round = 0
        self._chance = chance
        self._progress = progress

    async def play(self, url):
        async with connect(url, name=self.name, table=PLAYERS[self.name]) as table:
            async for update in table.updates():
                if isinstance(update, LinkChanged):
                    self.drops_mid_round += self.in_a_round and not update.up
                    self.rounds_since_kill = 0
                elif isinstance(update, State):
                    assert all(verdict.result != "mismatch" for verdict in table.verdicts)
                    self._note(table)
                    await self._answer(table)

    def _note(self, table):
        view = table.view
        assert not any(isinstance(event, RoundVoided) for event in table.state.events)
        self.records += table.records
        self.rounds_since_kill += len(table.records)
        self.in_a_round = view.phase == "playing"
        if self.in_a_round:
            self.shown[view.round] |= Counter(("dealer", card) for card in view.dealer.cards)
            for seat in view.seats:
                cards = [card for hand in seat.hands for card in hand.cards]
                self.shown[view.round] |= Counter((seat.name, card) for card in cards)
                self.shown[view.round][seat.name, "staked"] = sum(hand.bet for hand in seat.hands)
        self._progress.set()

    async def _answer(self, table):
        if table.seat and table.seat.status == "sitting_out":
            await table.sit_out(False)
        elif (question := table.question) and question.kind == "bet":
            await table.answer(self._chance.randint(5, min(int(table.me.chips), 200)))
        elif question:
            options = ("yes",) if question.kind == "rebuy" else question.options
            await table.answer(self._chance.choice(options))


@contextlib.asynccontextmanager
async def server_to_kill(port):
    rules = [word for table in TABLES for word in ("--rules", table)]
    options = ["--bind", "127.0.0.1", "--port", str(port), "--pace", "instant"]
    server = await asyncio.create_subprocess_exec(
        *BLACKJACK, "serve", *rules, *options, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    try:
        yield server
    finally:
        with contextlib.suppress(ProcessLookupError):
            server.kill()
        _, log = await server.communicate()
        faults = [line for line in log.decode().splitlines() if " INFO " not in line]
        assert not faults, "\n".join(faults)


async def kill_during_play(kills, seed):
    """Every fourth kill comes while the server is starting. Returns the players."""
    chance, port, progress = random.Random(seed), steady_port(), asyncio.Event()
    players = [Player(name, chance, progress) for name in PLAYERS]
    playing, seconds_to_start = [], 0
    async with asyncio.TaskGroup() as tasks:
        # The last life is there to show that play went on after the last kill that is counted.
        for life in range(kills + 1):
            began = time.monotonic()
            async with server_to_kill(port) as server, asyncio.timeout(SECONDS_TO_RECOVER):
                if life % 4 == 2 and life < kills:
                    # The first half of a start is only imports.
                    await asyncio.sleep(seconds_to_start * chance.uniform(0.6, 1.1))
                    continue
                assert b"ws://" in await server.stdout.readline()
                seconds_to_start = time.monotonic() - began
                playing = playing or [
                    tasks.create_task(player.play(f"127.0.0.1:{port}")) for player in players
                ]
                while not all(player.rounds_since_kill >= 2 for player in players):
                    progress.clear()
                    await progress.wait()
                await asyncio.sleep(chance.uniform(0, 0.05))
            for player in players:
                player.rounds_since_kill = 0
        for task in playing:
            task.cancel()
    return players


def check_chips(history):
    """Each balance is the one before it and the round's winnings, or follows a fair rebuy."""
    last = {}
    for record in history:
        rules = PRESETS[record["table"]]
        for seat in record["seats"]:
            chips, rebuys = last.get(seat["name"], (rules.starting_chips, 0))
            if chips < rules.min_bet:
                chips, rebuys = rules.starting_chips, rebuys + 1
            last[seat["name"]] = (seat["chips"], seat.get("rebuys", 0))
            assert last[seat["name"]] == (chips + seat["net"], rebuys), record


def check_what_was_shown(player, history):
    """No card or bet was taken back, and the player heard once of each round of theirs."""
    stored = {each["round"]: each for each in history if each["table"] == PLAYERS[player.name]}
    assert list(stored) == list(range(1, len(stored) + 1))
    for number, shown in player.shown.items():
        if number > len(stored):  # in play when the run ended
            continue
        final = Counter(("dealer", card) for card in stored[number]["dealer"]["cards"])
        for seat in stored[number]["seats"]:
            final.update((seat["name"], card) for hand in seat["hands"] for card in hand["cards"])
            final[seat["name"], "staked"] = sum(hand["bet"] for hand in seat["hands"])
        assert shown <= final, f"{player.name} saw {shown - final}, missing from {stored[number]}"
    heard = [(record.round, record.seat_of(player.name).chips) for record in player.records]
    assert heard == [
        (number, seat["chips"])
        for number, record in stored.items()
        for seat in record["seats"]
        if seat["name"] == player.name and number <= heard[-1][0]
    ]


def run(kills, seed):
    """Play, kill and audit in the current data folder. Returns the rounds and the players."""
    players = asyncio.run(kill_during_play(kills, seed))
    history = records(blackjack("history", "--json", timeout=600).stdout)
    check_chips(history)
    for player in players:
        check_what_was_shown(player, history)
    verified = blackjack("verify", timeout=600)
    assert verified.returncode == 0, verified.stdout + verified.stderr
    return history, players


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    kills = parser.parse_args().kills
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(BLACKJACK_DATA=data, BLACKJACK_DISCOVERY="off")
        os.environ.pop("BLACKJACK_PASSWORD", None)
        history, players = run(kills, secrets.randbits(32))
    one_at_each_table = {PLAYERS[player.name]: player for player in players}.values()
    resumed = sum(player.drops_mid_round for player in one_at_each_table)
    print(f"{kills:,} kills, {len(history):,} rounds, {resumed:,} of them cut short and resumed.")
    print("No chip was lost, no card was taken back, and `verify` passes.")


if __name__ == "__main__":
    main()
