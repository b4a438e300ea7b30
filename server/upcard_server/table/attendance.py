"""People coming, going and sitting out, and what is done about those who hold others up."""

from upcard_protocol.commands import Join
from upcard_protocol.events import PlayerChanged, Renamed
from upcard_protocol.refusals import Code, Refusal
from upcard_server.table import flow
from upcard_server.table.questions import default_choice
from upcard_server.table.seating import Player, SatOutBy
from upcard_server.table.state import TableState

TIMEOUTS_BEFORE_SITTING_OUT = 2


def check_join(table: TableState, name: str, request: Join) -> None:
    """Refuse a request for a seat that cannot be met."""
    if not request.watch:
        table.seating.check_room(name, request.seat, table.rules.seats)


def join(table: TableState, name: str, request: Join, now: float) -> None:
    """Seat or queue this person, give them their kept seat, or let them watch."""
    check_join(table, name, request)
    table.present.add(name)
    if request.watch:
        give_up_seat(table, name)
        return
    newcomer = name not in table.seating.players
    if newcomer:
        table.rematch_votes.pop(name, None)
    player = table.seating.players.setdefault(name, Player(name))
    if player.dropped_at is not None:
        table.events.append(PlayerChanged(name, "returned", player.seat))
    player.dropped_at, player.leaving = None, False
    player.rounds_left, player.lingers = request.rounds, request.lingers
    player.waits = request.waits
    player.wants_seat = request.seat or player.wants_seat
    if request.since is None:
        table.seating.sit_out(player, False, now)
    table.arrange()
    if newcomer and not player.seat:
        table.events.append(PlayerChanged(name, "queued"))


def drop(table: TableState, name: str, now: float) -> None:
    """This person's link is gone. Any seat is kept for them for a while."""
    table.present.discard(name)
    if (player := table.seating.players.get(name)) and not player.leaving:
        player.dropped_at = now
        table.events.append(PlayerChanged(name, "dropped", player.seat))


def give_up_seat(table: TableState, name: str) -> None:
    """Free this person's seat once any hands of theirs have stood and settled."""
    player = table.seating.players.get(name)
    if player is None:
        return
    player.leaving = True
    live = table.dealer.live_round
    if live and not table.match and live.may_withdraw(player.seat):
        live.withdraw(player.seat)
        table.questions.open.pop(name, None)
    table.arrange()


def sit_out(
    table: TableState, name: str, out: bool, now: float, by: SatOutBy | None = None
) -> None:
    """Keep the seat but miss rounds; with `out` false, come back."""
    table.seating.sit_out(player_named(table, name), out, now, by)
    table.arrange()


def take_back_bet(table: TableState, name: str) -> None:
    """Undo a bet that has not been dealt to. The clock that others are waiting on runs on."""
    player = player_named(table, name)
    if not player.bet:
        raise Refusal(Code.NOT_ON_OFFER, "You have no bet to take back: it stands once dealt to.")
    player.bet = None
    table.events.append(PlayerChanged(name, "took_back", player.seat))


def skip(table: TableState, name: str, now: float) -> None:
    """Answer for this player as the clock would, for the rest of the round, and sit them out."""
    player = player_named(table, name)
    if question := table.questions.open.get(name):
        flow.answer(table, player, default_choice(question), by="skip")
    sit_out(table, name, True, now, "host")
    player.timeouts = TIMEOUTS_BEFORE_SITTING_OUT


def rename(table: TableState, old: str, new: str) -> None:
    """Put everything of this person's under their new name."""
    if old in table.present:
        table.present = table.present - {old} | {new}
    if new in table.present or old in table.seating.players:
        table.events.append(Renamed(old, new))
    table.seating.rename(old, new)
    table.bank.rename(old, new)
    table.dealer.rename(old, new)
    if table.match:
        table.match.rename({old: new})
    if old in table.questions.open:
        table.questions.open[new] = table.questions.open.pop(old)
    if old in table.rematch_votes:
        table.rematch_votes[new] = table.rematch_votes.pop(old)


def run_out_clocks(table: TableState, now: float) -> None:
    """Answer the questions whose time is up, and free the seats that have been kept long enough."""
    questions, players, rules = table.questions, table.seating.players, table.rules
    while (first := questions.first_deadline(players, rules)) is not None and now >= first:
        name = next(n for n in questions.open if questions.deadline(players[n], rules) == first)
        _time_out(table, players[name], now)
    while (expiry := table.seating.next_expiry(rules.seats)) and now >= expiry[0]:
        give_up_seat(table, expiry[1])


def holds_nobody_up(player: Player) -> bool:
    """Whether this person's questions are answered for them at once."""
    return player.leaving or player.timeouts >= TIMEOUTS_BEFORE_SITTING_OUT


def player_named(table: TableState, name: str) -> Player:
    """The player who has a seat or is queueing under this name; refused if there is none."""
    player = table.seating.players.get(name)
    if player is None:
        raise Refusal(Code.UNEXPECTED, "You have no seat here. Sit down first.")
    return player


def _time_out(table: TableState, player: Player, now: float) -> None:
    timeouts = player.timeouts + table.questions.had_full_time(player.name)
    flow.answer(table, player, default_choice(table.questions.open[player.name]), by="clock")
    if timeouts >= TIMEOUTS_BEFORE_SITTING_OUT:
        table.seating.sit_out(player, True, now, "clock")
    player.timeouts = timeouts
