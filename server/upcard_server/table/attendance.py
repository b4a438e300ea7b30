"""People coming, going and sitting out, and what is done about those who hold others up."""

from upcard_protocol.commands import Join
from upcard_protocol.refusals import Code, Refusal
from upcard_server.game.round import PersonId
from upcard_server.table import flow
from upcard_server.table.seating import Player, SatOutBy
from upcard_server.table.state import TableState

TIMEOUTS_BEFORE_SITTING_OUT = 2


def check_join(table: TableState, person: PersonId, request: Join) -> None:
    """Refuse a request for a seat that cannot be met."""
    if request.watch or table.format.is_tournament:
        return
    table.seating.check_seat(person, request.seat, table.rules.seats)
    if person not in table.players and len(table.seating.queue) >= table.format.max_queued:
        raise Refusal(Code.LIMIT, "The queue for this table is full. Watch, or try another.")


def join(table: TableState, person: PersonId, request: Join, now: float) -> None:
    """Seat or queue this person, give them their kept seat, or let them watch."""
    check_join(table, person, request)
    table.present.add(person)
    newcomer = person not in table.players
    if request.watch or (newcomer and table.format.is_tournament):
        give_up_seat(table, person)
        return
    player = table.players.setdefault(person, Player(person))
    # In a tournament a reconnect is enough to come back, if being away was what ran the clock out.
    was_away = player.dropped_at is not None and player.dropped_at <= (player.sat_out_at or 0)
    if player.dropped_at is not None:
        table.seating.announce(player, "returned")
    player.dropped_at, player.leaving, player.moved = None, False, False
    player.rounds_left, player.lingers = request.rounds, request.lingers
    player.waits = request.waits
    player.wants_seat = request.seat or player.wants_seat
    if newcomer or request.since is None:
        player.any_table = request.table is None
    if request.since is None or (was_away and table.format.is_tournament):
        table.seating.sit_out(player, False, now)
    _cut_pause_short(table, now)
    table.arrange()
    if newcomer and not player.seat:
        table.seating.announce(player, "queued")


def drop(table: TableState, person: PersonId, now: float) -> None:
    """This person's link is gone. Any seat is kept for them for a while."""
    table.present.discard(person)
    if (player := table.players.get(person)) and not player.leaving:
        player.dropped_at = now
        table.seating.announce(player, "dropped")


def leave(table: TableState, person: PersonId) -> None:
    """This person has gone for good.

    A hand that was dealt counts, or anybody could walk away from each bad one. Only at a private
    table, where there is nobody to beat, is a hand with no bet and no move yet dropped.
    """
    table.present.discard(person)
    live, player = table.dealer.live_round, table.players.get(person)
    may_drop = table.environment.private and not table.format.is_contest
    if may_drop and live and player and live.may_withdraw(player.seat):
        live.withdraw(player.seat)
        table.questions.close(person)
    give_up_seat(table, person)


def give_up_seat(table: TableState, person: PersonId) -> None:
    """Free this person's seat once any hands of theirs have stood and settled."""
    if player := table.players.get(person):
        player.leaving = True
        table.arrange()


def sit_out(
    table: TableState, person: PersonId, out: bool, now: float, by: SatOutBy | None = None
) -> None:
    """Keep the seat but miss rounds; with `out` false, come back."""
    if out and table.format.is_tournament:
        raise Refusal(Code.FORBIDDEN, "Nobody sits out in a tournament.")
    table.seating.sit_out(_player(table, person), out, now, by)
    if not out:
        _cut_pause_short(table, now)
    table.arrange()


def take_back_bet(table: TableState, person: PersonId) -> None:
    """Undo a bet that has not been dealt to. The clock that others are waiting on runs on."""
    player = _player(table, person)
    if not player.bet:
        raise Refusal(Code.NOT_ON_OFFER, "You have no bet to take back: it stands once dealt to.")
    if table.format.is_tournament and not table.format.seals_bets:
        raise Refusal(Code.NOT_ON_OFFER, "The others have seen that bet, so it stands.")
    player.bet = None
    table.seating.announce(player, "took_back")


def skip(table: TableState, person: PersonId, now: float) -> None:
    """Answer for this player as the clock would, for the rest of the round, and sit them out."""
    player = _player(table, person)
    if person in table.questions.open:
        flow.answer_by_default(table, player, by="skip")
    _stop_waiting_for(table, player, now, "host")


def run_out_clocks(table: TableState, now: float) -> None:
    """Answer the questions whose time is up, and free the seats that have been kept long enough."""
    questions, players = table.questions, table.players
    while (first := questions.first_deadline(players)) is not None and now >= first:
        late = next(p for p in questions.open if questions.deadline(players[p]) == first)
        _time_out(table, players[late], now)
    while (expiry := table.next_expiry) and now >= expiry[0]:
        give_up_seat(table, expiry[1])


def is_answered_for(player: Player) -> bool:
    """Whether this person's questions are answered for them at once."""
    return player.leaving or player.timeouts >= TIMEOUTS_BEFORE_SITTING_OUT


def _cut_pause_short(table: TableState, now: float) -> None:
    """At instant pace a pause only keeps the bots from spinning, so no person waits it out."""
    if table.environment.pacing.is_instant:
        table.resume_at = min(table.resume_at, now)


def _player(table: TableState, person: PersonId) -> Player:
    if player := table.players.get(person):
        return player
    raise Refusal(Code.UNEXPECTED, "You have no seat here. Sit down first.")


def _time_out(table: TableState, player: Player, now: float) -> None:
    player.timeouts += table.format.is_tournament or table.questions.had_full_time(player.person)
    flow.answer_by_default(table, player, by="clock")
    if player.timeouts >= TIMEOUTS_BEFORE_SITTING_OUT:
        _stop_waiting_for(table, player, now, "clock")


def _stop_waiting_for(table: TableState, player: Player, now: float, by: SatOutBy) -> None:
    bet = player.bet
    table.seating.sit_out(player, True, now, by)
    player.timeouts = TIMEOUTS_BEFORE_SITTING_OUT
    if table.format.is_tournament:
        player.bet = bet
    table.arrange()
