"""The order of play at a table: bets, the round, its result, and a match's podium."""

from typing import Literal

from msgspec.structs import replace

from upcard_protocol.chips import to_chips
from upcard_protocol.events import Announced, Answered, MatchEnded, MatchStarted
from upcard_protocol.refusals import MAX_BET, checked_bet
from upcard_protocol.view import YES_OR_NO
from upcard_protocol.words import rebuy_prompt
from upcard_server.game.round import Ask, Beat, Entry, Round
from upcard_server.table.match import Match
from upcard_server.table.seating import Player
from upcard_server.table.state import TableState

ROBOTS_ONLY_ROUND_SECONDS = 0.05
"""The least time between rounds that no person plays, so that bots alone cannot spin."""
SECONDS_TO_GO = 1
"""Time for the last person to disconnect, before the bots are dealt a round for them to watch."""

_BET = Ask("bet")

AnsweredBy = Literal["player", "clock", "skip"]


def step(table: TableState, now: float) -> bool:
    """Take the next step that needs no answer. False if there is none."""
    if live := table.dealer.live_round:
        return not table.questions.open and _play(table, live, now)
    if table.phase == "result":
        return _clear_result(table, now)
    if table.phase == "podium":
        return _settle_rematch(table, now)
    return _prepare_round(table, now)


def answer(table: TableState, player: Player, choice: str | int, by: AnsweredBy = "player") -> None:
    """Carry out the answer to a player's open question, and close the question."""
    name, timed_out = player.name, by != "player"
    kind = table.questions.open[name].kind
    if live := table.dealer.live_round:
        live.answer(player.seat, str(choice), forced=timed_out or player.leaving)
    elif kind == "rematch":
        table.rematch_votes[name] = str(choice)
    elif timed_out:
        player.bet = 0
    elif kind == "bet":
        player.bet = checked_bet(choice, table.rules, to_chips(table.bank.accounts[name].chips))
    elif kind == "rebuy" and choice == "yes":
        table.bank.rebuy(name, table.rules)
        if table.match:
            table.match.scores[name].rebuys += 1
    elif kind == "rebuy":
        player.leaving = True
    del table.questions.open[name]
    table.events.append(Answered(player.seat, name, kind, choice, timed_out, by == "skip"))
    if player.leaving:
        table.arrange()


def _prepare_round(table: TableState, now: float) -> bool:
    # A round on which somebody has bet has begun, and keeps the rules that they bet on.
    if table.has_new_rules and not _people_have_bet(table):
        table.adopt_rules()
        return not table.has_new_rules
    playing = table.seating.in_play()
    if not playing or table.seats_awaited:
        table.start_over()
        return False
    _open_match(table)
    undecided = [p for p in playing if p.bet is None and p.name not in table.questions.open]
    if undecided and (reason := _shuffle_due(table, playing)):
        if not _people_have_bet(table):
            table.dealer.shuffle(reason)
            table.pause_after("shuffle", now)
            return True
        # People have bet on this shoe, and it is too low for more: latecomers wait.
        for player in undecided:
            player.bet = 0
        return True
    if table.match:
        for player in undecided:
            table.match.enter(player.name, table.bank, table.rules)
    if table.rules.betting:
        return _take_bets(table, playing, undecided)
    _deal(table, playing)
    return True


def _shuffle_due(table: TableState, playing: list[Player]) -> str | None:
    return table.dealer.game.shuffle_due(sum(player.bet != 0 for player in playing))


def _people_have_bet(table: TableState) -> bool:
    return any(player.bet and not player.robot for player in table.seating.in_play())


def _take_bets(table: TableState, playing: list[Player], undecided: list[Player]) -> bool:
    table.phase, rules = "betting", table.rules
    for player in undecided:
        chips = to_chips(table.bank.accounts[player.name].chips)
        if table.bank.can_bet(player.name, rules):
            most = rules.most_bet(chips)
            table.questions.ask(player.name, _BET, rules.min_bet, min(most, MAX_BET))
        else:
            rebuy = Ask("rebuy", YES_OR_NO, prompt=rebuy_prompt(chips, rules))
            table.questions.ask(player.name, rebuy)
    if table.questions.open:
        return bool(undecided)
    if bettors := [player for player in playing if player.bet]:
        _deal(table, bettors)
    else:
        table.start_over()
    return True


def _deal(table: TableState, players: list[Player]) -> None:
    betting = table.rules.betting
    entries = []
    for player in players:
        account = table.bank.accounts[player.name]
        chips, bet = (account.chips, player.bet or 0) if betting else (0, 0)
        entries.append(Entry(player.seat, player.name, chips, bet, account.rebuys))
    table.start_over()
    table.dealer.deal(entries)
    table.phase, table.wait_for = "playing", 0


def _play(table: TableState, live: Round, now: float) -> bool:
    # With no pauses, nobody could be shown the beats between one question and the next.
    if table.pacing.is_instant:
        beat: Beat | None = "ask" if live.run() else None
    else:
        beat = live.advance()
    if beat is None:
        _settle(table, now)
    elif beat == "ask":
        table.questions.reset_clock()
        for seat, ask in live.asks.items():
            name = live.boxes[seat].entry.name
            table.questions.ask(name, ask)
            if table.seating.players[name].robot:
                table.pause_after("robot", now)
    else:
        table.pause_after(beat, now)
    return True


def _settle(table: TableState, now: float) -> None:
    boxes = table.dealer.settle(table.bank)
    if not boxes:  # Everyone withdrew, so there is no result to show.
        table.dealer.round = None
        table.start_over()
        table.arrange()
        return
    table.phase = "result"
    table.questions.reset_clock()
    everyone, match = table.seating.players, table.match
    players = [everyone[box.entry.name] for box in boxes]
    for player in players:
        if player.rounds_left is not None:
            player.rounds_left -= 1
            player.leaving |= player.rounds_left <= 0
    if match:
        match.add_round(boxes)
        if match.finished:
            match.undo_levelling(table.bank)
            table.finished_matches.append(result := match.view(table.rules))
            table.events.append(MatchEnded(result.standings))

    lingerer = _lone_lingerer(table)
    if lingerer and lingerer in players:
        # With betting, the result stays on show until they bet again.
        if not table.rules.betting or (match and match.finished):
            table.questions.ask(lingerer.name, Ask("continue", ("deal",)))
    else:
        table.pause_after("result", now)
    if all(player.robot for player in players):
        table.resume_at = max(table.resume_at, now + ROBOTS_ONLY_ROUND_SECONDS)
    elif table.setup.robots and all(p.robot or p.leaving for p in everyone.values()):
        table.resume_at = max(table.resume_at, now + SECONDS_TO_GO)


def _lone_lingerer(table: TableState) -> Player | None:
    people = [player for player in table.seating.players.values() if player.attentive]
    return people[0] if len(people) == 1 and people[0].lingers else None


def _clear_result(table: TableState, now: float) -> bool:
    if table.questions.open:
        lingerer = _lone_lingerer(table)
        if lingerer and lingerer.name in table.questions.open:
            return False
    table.start_over()
    table.arrange()
    if table.match and table.match.podium_due:
        _open_podium(table, now)
    elif table.match and table.match.dismissed:
        table.end_match()
    return True


def _open_match(table: TableState) -> None:
    if table.match and (table.match.dismissed or table.match.finished):
        table.end_match()
    if table.setup.match_rounds and not (table.match or table.matches_declined):
        table.start_over()
        table.match = Match(table.setup.match_rounds)
        table.events.append(MatchStarted(table.match.rounds))


def _open_podium(table: TableState, now: float) -> None:
    table.phase = "podium"
    table.rematch_votes = {}
    for player in table.seating.in_play():
        if not player.robot:
            table.questions.ask(player.name, Ask("rematch", YES_OR_NO))
    table.pause_after("podium", now)


def _settle_rematch(table: TableState, now: float) -> bool:
    if table.questions.open:
        return False
    if table.match:
        table.match.dismissed = True
    votes = table.rematch_votes
    voters = [player for player in table.seating.seated if player.name in votes]
    if any(votes[player.name] == "yes" and player.in_play for player in voters):
        for player in voters:
            if votes[player.name] == "no":
                player.leaving = True
            elif votes[player.name] != "yes":
                table.seating.sit_out(player, True, now, "clock")
    elif votes:
        table.setup = replace(table.setup, match_rounds=table.configured.match_rounds)
        if voters:  # a table that was opened for matches has them again once these have gone
            table.matches_declined = True
            table.events.append(Announced("Nobody wanted a rematch, so the table plays on freely."))
    table.start_over()
    table.arrange()
    return True
