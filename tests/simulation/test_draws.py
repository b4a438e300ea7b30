"""The draw, the races and the standings of large tournaments, with dice in place of cards."""

import math
from random import Random

import pytest
from msgspec.structs import replace

from tests.simulation import sabotage, tournament_rules
from upcard_protocol.rules import PRESETS
from upcard_server.pit.tournament import Tournament


def play(entrants, seats, rng):
    """Few chips and small swings, so that many tie and many go out. Returns each stage's size."""
    rules = replace(PRESETS["casino"], seats=seats, starting_chips=10, min_bet=5)
    names = {number: f"guest{number}" for number in range(1, entrants + 1)}
    hands, field, sizes = rng.randint(1, 4), list(names), []
    ours, theirs = (
        Tournament(hands, rng.randbytes(32), 0),
        tournament_rules.Tournament(names.values(), hands, rules),
    )
    while not sizes or not ours.champion:
        sizes.append(len(field))
        tables = {f"table-{number}": 1 for number in range(math.ceil(len(field) / seats))}
        ours = ours.with_stage(field, tables, rules)
        theirs.draw({r.table: {names[x.person]: x.seat for x in r.runners} for r in ours.races})
        for race in ours.races:
            while not race.is_over:
                nets = {runner: rng.choice((-50, -50, 0, 50, 75)) for runner in race.in_turn()}
                theirs.races[race.table].play(
                    race.button, {names[r.person]: n for r, n in nets.items()}
                )
                race = race.after_hand(
                    {r.person: r.chips + n for r, n in nets.items()}, rules.min_bet
                )
            ours = ours.with_race(race)
        theirs.check_result(ours.result(names))
        field = ours.survivors
    return sizes


def test_every_size_of_field_follows_the_rules():
    rng = Random(1)
    for entrants in [*range(2, 51), 99, 343, 499, 500]:
        play(entrants, rng.randint(2, 7), rng)


@pytest.mark.parametrize(("entrants", "finalists"), [(8, 4), (14, 6), (20, 6), (30, 5)])
def test_the_size_of_a_final(entrants, finalists):
    assert play(entrants, 7, Random(1)) == [entrants, finalists]


def test_the_draw_and_the_button_follow_from_the_secret():
    def draws(secrets):
        tournaments = (Tournament(1, bytes([secret]), 0) for secret in secrets)
        stages = (
            each.with_stage(range(1, 9), {"a": 1, "b": 1}, PRESETS["casino"])
            for each in tournaments
        )
        return [each.races[0] for each in stages]

    races = draws(range(60))
    assert races == draws(range(60))
    assert {race.button for race in races} == {1, 2, 3, 4}
    assert {race.runners[0].person for race in races} == set(range(1, 9))


def test_the_rules_object_to_places_that_are_not_shared(monkeypatch):
    def unshared(placings, *_):
        return tuple(replace(each, place=place) for place, each in enumerate(placings, start=1))

    sabotage.then(monkeypatch, Tournament, "_standings", unshared)
    with pytest.raises(AssertionError, match="wrong final standings"):
        play(20, 7, Random(1))
