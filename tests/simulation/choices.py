"""The simulation's random rule sets, commands and answers."""

from random import Random

from msgspec.structs import replace

from upcard_protocol import commands
from upcard_protocol.rules import NATURAL_PAYS_TENTHS, PRESETS, Rules
from upcard_protocol.strategy import Strategy
from upcard_protocol.view import Question
from upcard_server.pit.saved import Setup

NAMES = ("ada", "bo", "cy", "di", "ed", "flo", "gus", "hal", "ivy", "jo")
CROWD = (*NAMES, *(f"guest{number}" for number in range(11, 41)))
TABLES = ("north", "south")
COPIES = ("north-2", "north-3")
ADMIN_KEY = "the host's key"


def any_setup(rng: Random, theme: str) -> Setup:
    """A `theme` is what the host mostly wants: `anything`, `matches` or `tournaments`."""
    rules, robots = any_rules(rng), rng.choice((0, 0, 1, 3, 7))
    if theme == "tournaments":
        while not (rules.betting and rules.seats > 1):
            rules = any_rules(rng)
        hands, entrants = rng.choice((0, 1, 2, 3, 5)), rng.choice((0, 2, 2, 4))
        return Setup(rules, robots, 0, hands, entrants if hands else 0)
    return Setup(rules, robots, rng.choice((1, 2, 3, 4) if theme == "matches" else (0, 0, 0, 1, 4)))


def any_rules(rng: Random) -> Rules:
    rules = rng.choice(list(PRESETS.values()))
    if rng.random() < 0.6:
        hole_card, min_bet = rng.random() < 0.7, rng.choice((1, 5, 7))
        rules = replace(
            rules,
            decks=rng.choice((1, 1, 2, 8)),
            seats=rng.choice((1, 2, 3, 4, 7, 7)),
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
    return rules


def greedy_robot(rules: Rules) -> Strategy:
    """Splits whatever it can and hits long, so that shoes run dry."""

    def decide(kind, view):
        if kind == "bet":
            return rules.min_bet
        wanted = ("yes", "split", "hit" if view.total < 19 else "stand", "stand")
        return next(move for move in wanted if move in view.moves)

    return decide


def any_answer(rng: Random, question: Question, willing: bool) -> commands.Answer:
    """A `willing` player's answer is always valid, and never gives the seat up."""
    if not willing and rng.random() < 0.05:
        choice = rng.choice((0, -5, 10**13, "split", "withdraw", "later", "", 7))
    elif question.kind == "bet":
        least, most = question.least, question.most
        choice = rng.choice((least, most, rng.randint(least, most)))
    elif question.kind in ("rebuy", "rematch"):
        choice = "yes" if willing or rng.random() < 0.7 else "no"
    else:
        likelier = [move for move in ("hit", "split", "split") if move in question.options]
        choice = rng.choice([*question.options, *likelier])
    return commands.Answer(question.id, choice)


def any_join(rng: Random, tables: list[str]) -> commands.Join:
    return commands.Join(
        table=rng.choice((None, TABLES[0], rng.choice(tables))),
        seat=rng.choice((None, None, rng.randint(1, 7))),
        watch=rng.random() < 0.15,
        rounds=rng.choice((None, None, None, 1, 3)),
        lingers=rng.random() < 0.4,
        waits=rng.random() < 0.5,
        follow=rng.random() < 0.5,
    )


def any_request(rng: Random, person: str, names: list[str], tables: list[str]) -> commands.Command:
    requests = {
        any_join(rng, tables): 12,
        commands.SitOut(True): 2,
        commands.SitOut(False): 4,
        commands.Say("hello"): 1,
        commands.ListTables(): 1,
        commands.OpenTable(rng.choice([*PRESETS, "poker"]), lingers=rng.random() < 0.5): 1,
        commands.Leave(): 2,
        commands.TakeBackBet(): 1,
        commands.Rename(rng.choice((person, f"{person} b", f"{person} c", "robot-1"))): 8,
        commands.React(rng.choice(("clap", "boo"))): 1,
        commands.Ping(): 1,
        commands.GetParty(): 2,
        commands.PickChampion(rng.choice([*names, "robot-1"])): 4,
    }
    return rng.choices(list(requests), list(requests.values()))[0]


def any_control(rng: Random, theme: str, names: list[str], tables: list[str]) -> commands.Control:
    controls = {
        commands.Pause(True): 2,
        commands.Pause(False): 6,
        commands.SetClocks(rng.choice((None, 0, 3, 30)), rng.choice((None, 0, 3, 20))): 2,
        commands.SetBots(rng.choice((0, 0, 1, 2, 7))): 3,
        commands.SetMatch(rng.choice((0, 1, 3))): 0.5 if theme == "tournaments" else 3,
        commands.SetTournament(0): 0.5,
        commands.Start(): 1,
        commands.Close(): 0.3,
        commands.MovePlayer(rng.choice(names), rng.choice(tables)): 12,
        commands.ShowParty(): 1,
        commands.Remove(rng.choice(names)): 1,
        commands.Release(rng.choice(names)): 1,
        commands.SetRules(any_setup(rng, theme).rules): 3,
        commands.SetPreset(rng.choice([*PRESETS, "poker"])): 0.5,
        commands.Skip(rng.choice(names)): 2,
        commands.SitOutPlayer(rng.choice(names)): 2,
        commands.AnswerClaim(rng.choice(names), rng.random() < 0.8): 2,
    }
    return rng.choices(list(controls), list(controls.values()))[0]
