"""A six-seat final between strategies, run by the server's pit with no sockets."""

import random
from dataclasses import replace

from upcard_client.bots.built_in import at_random, basic, tournament
from upcard_protocol.commands import Answer, Join
from upcard_protocol.rules import PRESETS
from upcard_protocol.strategy import view_for
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.pit.pit import Pit
from upcard_server.pit.saved import Setup
from upcard_server.table.names import Names
from upcard_server.table.settings import Environment, Pacing

_BOLD = replace(basic(), bet=lambda view: view.rules.most_bet(view.chips))
FIELD = {
    "tournament": tournament(),
    "basic": basic(),
    "basic-2": basic(),
    "random": at_random(),
    "maximum": _BOLD,
    "maximum-2": _BOLD,
}


def champion_of_final(hands, seed):
    random.seed(seed)
    people, chance = dict(enumerate(FIELD, start=1)), Chance(seeded_secrets(seed))
    around = Environment(Names(people), Pacing("instant"), lambda _: chance, lambda _: None, False)
    setup = Setup(PRESETS["casino"], tournament_hands=hands, entrants=len(FIELD))
    pit = Pit("final", setup, around, now=0)
    table = pit.table("final")
    for person in people:
        pit.join(table, person, Join(), now=0)
    table.take_events()
    pit.carry_on(now=0)
    while not (view := table.view()).tournament.champion:
        table.take_events()
        table.tick(now=0)
        for person, name in people.items():
            if (seat := view.seat_of(name)) and seat.question:
                choice = FIELD[name].decide(seat.question.kind, view_for(view, seat))
                table.answer(person, Answer(seat.question.id, choice), now=0)
    return view.tournament.champion
