"""The order of play at a table: bets, the round, its result, and any podium."""

from typing import Literal

from upcard_protocol.events import Answered
from upcard_protocol.refusals import MAX_BET
from upcard_protocol.view import YES_OR_NO
from upcard_protocol.words import rebuy_prompt
from upcard_server.game.round import Ask, Beat, Box, Entry, PersonId, Round
from upcard_server.table.names import is_robot
from upcard_server.table.questions import default_choice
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
    table.last_scoreboard = None
    if table.phase == "result":
        return _clear_result(table, now)
    if table.phase == "podium":
        return not table.questions.open and _leave_podium(table, now)
    return _open_podium(table, now) or _prepare_round(table, now)


def ask_for_bet(table: TableState, player: Player) -> None:
    """Ask a player for a bet or, if they cannot meet the minimum, whether they will rebuy."""
    person, rules = player.person, table.dealer.rules
    if table.bank.can_bet(person, rules):
        table.questions.ask(person, _BET, *_bet_range(table, person))
    else:
        prompt = rebuy_prompt(table.bank.chips_of(person), rules)
        table.questions.ask(person, Ask("rebuy", YES_OR_NO, prompt=prompt))


def offer_bets(table: TableState, players: list[Player]) -> None:
    """Let these people choose their next bet before they are asked for it."""
    for player in players:
        person = player.person
        is_new = not player.robot and person not in table.questions.ahead
        if is_new and table.bank.can_bet(person, table.rules):
            table.questions.offer(person, _BET, *_bet_range(table, person))


def answer_by_default(table: TableState, player: Player, by: AnsweredBy) -> None:
    """Answer for a player who has not. Where nobody may miss a hand, their bet is the minimum."""
    question = table.questions.open[player.person]
    least = table.format.is_tournament and question.least
    answer(table, player, least or default_choice(question), by)


def answer(table: TableState, player: Player, choice: str | int, by: AnsweredBy = "player") -> None:
    """Carry out a valid answer to a player's open question, and close the question."""
    person, timed_out = player.person, by != "player"
    kind = table.questions.open[person].kind
    if live := table.dealer.live_round:
        live.answer(player.seat, str(choice), forced=timed_out or player.leaving)
    elif table.phase == "podium":
        table.format.take_vote(person, str(choice))
    elif kind == "bet":
        player.bet = int(choice)
    elif timed_out and kind != "continue":
        player.bet = 0
    elif kind == "rebuy" and choice == "yes":
        table.bank.rebuy(person, table.rules)
        table.format.count_rebuy(person)
        table.last_scoreboard = None
    elif kind == "rebuy":
        player.leaving = True
    table.questions.close(person)
    if not (kind == "bet" and table.format.seals_bets):
        name = table.names[person]
        table.events.append(Answered(player.seat, name, kind, choice, timed_out, by == "skip"))
    if player.leaving:
        table.arrange()


def end_round(table: TableState, boxes: list[Box], now: float) -> None:
    """Free the chips of everybody who was dealt in, and tell the format which hands counted."""
    in_round, table.last_scoreboard = table.bank.in_round, None
    people = [person for person in table.players if in_round.get(person) == table.name]
    for person in people:
        del in_round[person]
    table.format.end_round(people, boxes, now)


def _bet_range(table: TableState, person: PersonId) -> tuple[int, int]:
    rules = table.dealer.rules
    return rules.min_bet, min(rules.most_bet(table.bank.chips_of(person)), MAX_BET)


def _prepare_round(table: TableState, now: float) -> bool:
    # A round on which somebody has bet has begun, and keeps the rules that they bet on.
    if table.has_new_rules and not table.has_begun:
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
    # A tournament's bets outlast a restart, and the shuffle that it makes due waits for their hand.
    keeps_shoe = table.format.is_tournament and len(undecided) < len(playing)
    reason = undecided and table.dealer.shuffle_due(sum(p.bet != 0 for p in playing))
    if reason and not keeps_shoe:
        if table.has_begun:  # on this shoe, which is too low for more: latecomers wait
            for player in undecided:
                player.bet = 0
        else:
            table.start_over()  # or an answer that is on its way would bet on an unseen shoe
            table.dealer.shuffle(reason)
            table.pause_after("shuffle", now)
        return True
    for player in undecided:
        table.format.admit(player.person)
    if table.rules.betting:
        return _take_bets(table, playing, undecided, now)
    _deal(table, playing, now)
    return True


def _take_bets(
    table: TableState, playing: list[Player], undecided: list[Player], now: float
) -> bool:
    table.phase, asked = "betting", len(table.questions.open)
    table.format.ask_for_bets(undecided)
    if table.questions.open:
        return len(table.questions.open) > asked
    if bettors := [player for player in playing if player.bet]:
        _deal(table, bettors, now)
    else:
        table.start_over()
    return True


def _deal(table: TableState, players: list[Player], now: float) -> None:
    betting, bank = table.rules.betting, table.bank
    entries = []
    for player in players:
        person = player.person
        account = bank.accounts[person]
        chips, bet = (account.chips, player.bet or 0) if betting else (0, 0)
        entries.append(Entry(player.seat, table.names[person], chips, bet, account.rebuys, person))
        bank.in_round[person] = table.name
    if table.format.seals_bets:
        table.events += [Answered(entry.seat, entry.name, "bet", entry.bet) for entry in entries]
        table.pause_after("reveal", now)
    table.start_over()
    table.dealer.deal(entries, table.format.tournament_hand())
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
            box = live.boxes[seat]
            table.questions.ask(box.entry.person, ask)
            if box.moves and is_robot(box.entry.person):  # or its last card would pass unseen
                table.pause_after("robot", now)
    else:
        table.pause_after(beat, now)
    if not table.questions.ahead:
        for box in live.yet_to_play:
            if not is_robot(box.entry.person) and (first := live.first_ask(box)):
                table.questions.offer(box.entry.person, first)
    return True


def _settle(table: TableState, now: float) -> None:
    boxes = table.dealer.settle(table.bank, table.names)
    table.phase = "result"
    table.questions.reset_clock()
    end_round(table, boxes, now)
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
    if lingerer and lingerer in players and not table.format.has_podium:
        # With betting, the result stays on show until they bet again.
        if not table.rules.betting:
            table.questions.ask(lingerer.person, Ask("continue", ("deal",)))
    else:
        table.pause_after("result", now)
        if table.resume_at > now:
            _offer_next_bets(table)
    if table.format.is_tournament:
        return
    if all(player.robot for player in players):
        table.resume_at = max(table.resume_at, now + ROBOTS_ONLY_ROUND_SECONDS)
    elif table.robots and all(p.robot or p.leaving for p in table.players.values()):
        table.resume_at = max(table.resume_at, now + SECONDS_TO_DISCONNECT)


def _offer_next_bets(table: TableState) -> None:
    """No bet is taken ahead of a shuffle, since a shoe's commitment must be public first."""
    playing = table.format.dealt_in()
    changes = table.has_new_rules or table.dealer.shuffle_due(len(playing))
    if table.rules.betting and not (changes or table.format.has_podium):
        offer_bets(table, playing)


def _lone_lingerer(table: TableState) -> Player | None:
    """The only person here, if they have asked to be shown each result until they are ready."""
    if table.format.is_tournament:
        return None
    people = [player for player in table.players.values() if player.attentive]
    return people[0] if len(people) == 1 and people[0].lingers else None


def _clear_result(table: TableState, now: float) -> bool:
    if table.questions.open:
        lingerer = _lone_lingerer(table)
        if lingerer and lingerer.person in table.questions.open:
            return False
    if table.awaits_frame:
        return False
    table.stop_asking()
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


def _leave_podium(table: TableState, now: float) -> bool:
    if not table.format.leave_podium(now):
        return False
    table.start_over()
    table.arrange()
    return True
