"""`play --dealer-only`: the duel's dealer plays alone, with no table."""

import sys
import time

from upcard_client.host.options import TableOptions, chance_for
from upcard_client.output.printing import print_json
from upcard_client.terminal.lines.console import Console
from upcard_client.terminal.lines.formats import DuelFormat
from upcard_protocol.events import Event, RoundEnded
from upcard_server.game.catalogue import open_game
from upcard_server.game.round import SavedShoe
from upcard_server.table.settings import Pacing


def play_dealer_only(tables: TableOptions, rounds: int, as_json: bool) -> None:
    name, rules = tables.rules[0].name, tables.rules[0].rules
    chance, pacing = chance_for(rules, tables), Pacing(tables.pace or "normal")
    events: list[Event] = []
    game = open_game(rules, SavedShoe(chance.next_secret()), chance, events)
    console, talk = Console(sys.stderr if as_json else sys.stdout), DuelFormat()
    for number in range(1, rounds + 1):
        alone = game.deal([])
        while beat := alone.advance():
            console.say(*(line for event in events for line in talk.tell(event, (), "")))
            events.clear()
            time.sleep(pacing.pause_after(beat))
        record = alone.record(name, number, shuffled=False)
        console.say(*talk.tell(RoundEnded(record), (), ""))
        if as_json:
            print_json(record)
