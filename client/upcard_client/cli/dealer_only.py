"""`play --dealer-only`: the duel's dealer plays alone, with no table."""

import sys
import time

from upcard_client.cli.base import print_json
from upcard_client.cli.options import PlayerOptions, TableOptions
from upcard_client.cli.serving import chance_for
from upcard_client.lines.console import Console
from upcard_client.lines.duel_talk import DuelTalk
from upcard_protocol.events import Event, RoundEnded
from upcard_server.game.catalogue import open_game
from upcard_server.game.round import SavedShoe
from upcard_server.table.settings import Pacing


def play_dealer_only(tables: TableOptions, player: PlayerOptions) -> None:
    """Play one round, or as many as `--rounds` says."""
    name, rules = tables.rules[0].name, tables.rules[0].rules
    chance, pacing = chance_for(rules, tables), Pacing(tables.pace or "normal")
    events: list[Event] = []
    game = open_game(rules, SavedShoe(chance.next_secret()), chance, events)
    console, talk = Console(sys.stderr if player.as_json else sys.stdout), DuelTalk("")
    for number in range(1, (player.rounds or 1) + 1):
        alone = game.deal([])
        while beat := alone.advance():
            console.say(*(line for event in events for line in talk.tell(event, rules)))
            events.clear()
            time.sleep(pacing.pause_after(beat))
        record = alone.record(name, number, shuffled=False)
        console.say(*talk.tell(RoundEnded(record), rules))
        if player.as_json:
            print_json(record)
