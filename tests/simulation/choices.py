"""The simulation's random rule sets, commands and answers."""

from random import Random

from msgspec.structs import replace

from upcard_protocol import commands
from upcard_protocol.rules import NATURAL_PAYS_TENTHS, PRESETS, Rules
from upcard_protocol.strategy import Strategy
from upcard_protocol.view import SeatView
from upcard_server.pit.saved import Setup

NAMES = ("ada", "bo", "cy", "di", "ed", "flo", "gus", "hal", "ivy", "jo")
TABLES = ("north", "south")
COPIES = ("north-2", "north-3")
ADMIN_KEY = "the host's key"


def any_setup(rng: Random) -> Setup:
    rules = rng.choice(list(PRESETS.values()))
    if rng.random() < 0.6:
        hole_card, min_bet = rng.random() < 0.7, rng.choice((1, 5, 7))
        rules = replace(
            rules,
            decks=rng.choice((1, 1, 2, 8)),
            seats=rng.choice((1, 2, 3, 7, 7)),
            shuffle_every=rng.choice((0, 0, 1, 3)),
            penetration=rng.choice((0.1, 0.6, 1.0, 1.0)),
            dealer_hits_soft_17=rng.random() < 0.5,
            hole_card=hole_card,
            starting_chips=min_bet * rng.choice((1, 3, 100)),
            min_bet=min_bet,
            max_bet=min_bet * rng.choice((0, 1, 9)),
            blackjack_pays=rng.choice(list(NATURAL_PAYS_TENTHS)),
            double=rng.choice(("any", "any", "9-11", "10-11", "never")),
            split_hands=rng.randint(1, 4),
            resplit_aces=rng.random() < 0.5,
            surrender=hole_card and rng.random() < 0.5,
            insurance=rng.random() < 0.7,
            turn_seconds=rng.choice((0, 2, 30)),
            bet_seconds=rng.choice((0, 2, 20)),
        )
    if rules.game == "blackjack" and rng.random() < 0.4:
        rules = replace(
            rules,
            charlie=rng.choice((0, 5)),
            hit_split_aces=rng.random() < 0.5,
            early_surrender=rng.choice(("ten", "any")) if rules.surrender else "never",
            original_bets_only=rng.random() < 0.5,
            burn=rng.choice((0, 1, 5)),
        )
    return Setup(rules, rng.choice((0, 0, 1, 3, 7)), rng.choice((0, 0, 0, 1, 4)))


def greedy_robot(rules: Rules) -> Strategy:
    """Splits whatever it can and hits long, so that shoes run dry."""

    def decide(kind, view):
        if kind == "bet":
            return rules.min_bet
        wanted = ("yes", "split", "hit" if view.total < 19 else "stand", "stand")
        return next(move for move in wanted if move in view.moves)

    return decide


def any_answer(rng: Random, seat: SeatView, rules: Rules, willing: bool) -> commands.Answer:
    """A `willing` player's answer is always valid, and never gives the seat up."""
    question = seat.question
    if not willing and rng.random() < 0.05:
        choice = rng.choice((0, -5, 10**13, "split", "withdraw", "later", "", 7))
    elif question.kind == "bet":
        most = min(int(seat.chips), rules.max_bet or 10**6)
        choice = rng.choice((rules.min_bet, most, rng.randint(rules.min_bet, most)))
    elif question.kind in ("rebuy", "rematch"):
        choice = "yes" if willing or rng.random() < 0.8 else "no"
    else:
        likelier = [move for move in ("hit", "split", "split") if move in question.options]
        choice = rng.choice([*question.options, *likelier])
    return commands.Answer(question.id, choice)


def any_join(rng: Random, tables: list[str]) -> commands.Join:
    return commands.Join(
        table=rng.choice([None, TABLES[0], *tables]),
        seat=rng.choice((None, None, rng.randint(1, 7))),
        watch=rng.random() < 0.15,
        rounds=rng.choice((None, None, None, 1, 3)),
        lingers=rng.random() < 0.4,
        waits=rng.random() < 0.5,
    )


def any_request(rng: Random, person: str, tables: list[str]) -> commands.Command:
    requests = {
        any_join(rng, tables): 12,
        commands.SitOut(True): 2,
        commands.SitOut(False): 4,
        commands.Say("hello"): 1,
        commands.ListTables(): 1,
        commands.OpenTable(rng.choice([*PRESETS, "poker"]), rng.random() < 0.5): 1,
        commands.Leave(): 2,
        commands.TakeBackBet(): 1,
        commands.Rename(rng.choice((person, f"{person} b", f"{person} c", "robot-1"))): 4,
        commands.React(rng.choice(("clap", "boo"))): 1,
        commands.Ping(): 1,
    }
    return rng.choices(list(requests), list(requests.values()))[0]


def any_control(rng: Random, tables: list[str]) -> commands.Admin:
    controls = {
        commands.Pause(True): 2,
        commands.Pause(False): 6,
        commands.SetClocks(rng.choice((None, 0, 3, 30)), rng.choice((None, 0, 3, 20))): 2,
        commands.SetBots(rng.choice((0, 0, 1, 2, 7))): 3,
        commands.SetMatch(rng.choice((0, 1, 3))): 3,
        commands.Remove(rng.choice(NAMES)): 1,
        commands.Release(rng.choice(NAMES)): 1,
        commands.SetRules(any_setup(rng).rules): 3,
        commands.Skip(rng.choice(NAMES)): 2,
        commands.SitOutPlayer(rng.choice(NAMES)): 2,
        commands.AnswerClaim(rng.choice(NAMES), rng.random() < 0.8): 2,
    }
    control = rng.choices(list(controls), list(controls.values()))[0]
    return commands.Admin(ADMIN_KEY, control, rng.choice([None, *tables]))
