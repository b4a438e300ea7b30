"""The order of play at a table: bets, the round, its result, and any podium."""

from typing import Literal

from upcard_protocol.chips import to_chips
from upcard_protocol.events import Answered
from upcard_protocol.refusals import MAX_BET, checked_bet
from upcard_protocol.view import YES_OR_NO
from upcard_protocol.words import rebuy_prompt
from upcard_server.game.round import Ask, Beat, Box, Entry, Round
from upcard_server.table.seating import Player
from upcard_server.table.state import TableState

ROBOTS_ONLY_ROUND_SECONDS = 0.05
"""The least time between rounds that no person plays, so that bots alone cannot spin."""
SECONDS_TO_DISCONNECT = 1
"""Time for the last person to go, before the bots are dealt a round for them to watch."""

_BET = Ask("bet")

AnsweredBy = Literal["player", "clock", "skip"]


def step(table: TableState, now: float) -> bool:
    """Take the next step that needs no answer. False if there is none."""
    if live := table.dealer.live_round:
        return not table.questions.open and _play(table, live, now)
    if table.phase == "result":
        return _clear_result(table, now)
    if table.phase == "podium":
        return not table.questions.open and _close_podium(table, now)
    return _open_podium(table, now) or _prepare_round(table, now)


def ask_for_bet(table: TableState, player: Player) -> None:
    """Ask a player for a bet or, if they cannot meet the minimum, whether they will rebuy."""
    person, rules = player.person, table.rules
    chips = to_chips(table.bank.accounts[person].chips)
    if table.bank.can_bet(person, rules):
        table.questions.ask(person, _BET, rules.min_bet, min(rules.most_bet(chips), MAX_BET))
    else:
        table.questions.ask(person, Ask("rebuy", YES_OR_NO, prompt=rebuy_prompt(chips, rules)))


def answer(table: TableState, player: Player, choice: str | int, by: AnsweredBy = "player") -> None:
    """Carry out the answer to a player's open question, and close the question."""
    person, timed_out = player.person, by != "player"
    kind = table.questions.open[person].kind
    if live := table.dealer.live_round:
        live.answer(player.seat, str(choice), forced=timed_out or player.leaving)
    elif table.phase == "podium":
        table.format.take_vote(person, str(choice))
    elif timed_out:
        player.bet = 0
    elif kind == "bet":
        player.bet = checked_bet(choice, table.rules, to_chips(table.bank.accounts[person].chips))
    elif kind == "rebuy" and choice == "yes":
        table.bank.rebuy(person, table.rules)
        table.format.count_rebuy(person)
    elif kind == "rebuy":
        player.leaving = True
    del table.questions.open[person]
    name = table.names[person]
    table.events.append(Answered(player.seat, name, kind, choice, timed_out, by == "skip"))
    if player.leaving:
        table.arrange()


def end_round(table: TableState, boxes: list[Box]) -> None:
    """Free the chips of everybody who was dealt in, and tell the format which hands counted."""
    in_round = table.bank.in_round
    people = [person for person in table.players if in_round.get(person) == table.name]
    for person in people:
        del in_round[person]
    table.format.end_round(people, boxes)


def _prepare_round(table: TableState, now: float) -> bool:
    # A round on which somebody has bet has begun, and keeps the rules that they bet on.
    if table.has_new_rules and not _people_have_bet(table):
        table.adopt_rules()
        return not table.has_new_rules
    playing = table.format.dealt_in()
    if not playing or table.seats_awaited:
        table.start_over()
        return False
    if (successor := table.format.successor()) is not table.format:
        table.format = successor
        table.start_over()
        return True
    undecided = [p for p in playing if p.bet is None and p.person not in table.questions.open]
    if undecided and (reason := table.dealer.shuffle_due(sum(p.bet != 0 for p in playing))):
        if _people_have_bet(table):  # on this shoe, which is too low for more: latecomers wait
            for player in undecided:
                player.bet = 0
        else:
            table.dealer.shuffle(reason)
            table.pause_after("shuffle", now)
        return True
    for player in undecided:
        table.format.admit(player.person)
    if table.rules.betting:
        return _take_bets(table, playing, undecided)
    _deal(table, playing)
    return True


def _people_have_bet(table: TableState) -> bool:
    return any(player.bet and not player.robot for player in table.seating.in_play())


def _take_bets(table: TableState, playing: list[Player], undecided: list[Player]) -> bool:
    table.phase, asked = "betting", len(table.questions.open)
    table.format.ask_for_bets(undecided)
    if table.questions.open:
        return len(table.questions.open) > asked
    if bettors := [player for player in playing if player.bet]:
        _deal(table, bettors)
    else:
        table.start_over()
    return True


def _deal(table: TableState, players: list[Player]) -> None:
    betting, bank = table.rules.betting, table.bank
    entries = []
    for player in players:
        person = player.person
        account = bank.accounts[person]
        chips, bet = (account.chips, player.bet or 0) if betting else (0, 0)
        entries.append(Entry(player.seat, table.names[person], chips, bet, account.rebuys, person))
        bank.in_round[person] = table.name
    table.start_over()
    table.dealer.deal(entries)
    table.phase, table.wait_for = "playing", 0


def _play(table: TableState, live: Round, now: float) -> bool:
    # With no pauses, nobody could be shown the beats between one question and the next.
    if table.environment.pacing.is_instant:
        beat: Beat | None = "ask" if live.run() else None
    else:
        beat = live.advance()
    if beat is None:
        _settle(table, now)
    elif beat == "ask":
        table.questions.reset_clock()
        for seat, ask in live.asks.items():
            person = live.boxes[seat].entry.person
            table.questions.ask(person, ask)
            if table.players[person].robot:
                table.pause_after("robot", now)
    else:
        table.pause_after(beat, now)
    return True


def _settle(table: TableState, now: float) -> None:
    boxes = table.dealer.settle(table.bank, table.names)
    table.phase = "result"
    table.questions.reset_clock()
    end_round(table, boxes)
    if not boxes:  # Everyone withdrew, so there is no result to show.
        table.dealer.round = None
        table.start_over()
        table.arrange()
        return
    players = [table.players[box.entry.person] for box in boxes]
    for player in players:
        if player.rounds_left is not None:
            player.rounds_left -= 1
            player.leaving |= player.rounds_left <= 0

    lingerer = _lone_lingerer(table)
    if lingerer and lingerer in players:
        # With betting, the result stays on show until they bet again.
        if not table.rules.betting or table.format.has_podium:
            table.questions.ask(lingerer.person, Ask("continue", ("deal",)))
    else:
        table.pause_after("result", now)
    if all(player.robot for player in players):
        table.resume_at = max(table.resume_at, now + ROBOTS_ONLY_ROUND_SECONDS)
    elif table.robots and all(p.robot or p.leaving for p in table.players.values()):
        table.resume_at = max(table.resume_at, now + SECONDS_TO_DISCONNECT)


def _lone_lingerer(table: TableState) -> Player | None:
    """The only person here, if they have asked to be shown each result until they are ready."""
    people = [player for player in table.players.values() if player.attentive]
    return people[0] if len(people) == 1 and people[0].lingers else None


def _clear_result(table: TableState, now: float) -> bool:
    if table.questions.open:
        lingerer = _lone_lingerer(table)
        if lingerer and lingerer.person in table.questions.open:
            return False
    table.start_over()
    table.arrange()
    _open_podium(table, now)
    return True


def _open_podium(table: TableState, now: float) -> bool:
    if not table.format.has_podium:
        return False
    table.start_over()
    table.phase = "podium"
    table.format.open_podium()
    table.pause_after("podium", now)
    return True


def _close_podium(table: TableState, now: float) -> bool:
    table.format.close_podium(now)
    table.start_over()
    table.arrange()
    return True
