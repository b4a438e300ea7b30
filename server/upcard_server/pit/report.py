"""The whole party at once, for those who ask: who sits where, and every list of standings."""

from upcard_protocol.messages import Party, PartyTable
from upcard_protocol.view import MatchView, Standing
from upcard_server.pit.commentary import out_news, race_view, tournament_view
from upcard_server.pit.evening import unit_of
from upcard_server.pit.formats import slowest_progress
from upcard_server.pit.heat import Heat
from upcard_server.pit.pit import Pit
from upcard_server.table.table import Table


def party_of(pit: Pit) -> Party:
    rules = pit.setup.rules
    return Party(
        rules=rules,
        tables=tuple(_table(pit, table) for table in pit.open_tables),
        evening=pit.evening.standings(rules.betting).everybody(),
        unit=unit_of(rules.betting),
        highlights=pit.evening.highlights(),
        match=_match(pit),
        tournament=tournament_view(pit),
        results=pit.tournament.result(pit.names) if pit.tournament else None,
        ending=pit.ending,
    )


def news_between(before: Party, after: Party) -> tuple[str, ...]:
    """The big moments: somebody going out of a tournament, a new leader, a new best."""
    if after.tournament:
        were_out = set(_out(before))
        out = [name for name in _out(after) if name not in were_out]
        return (out_news(out),) if out and before.tournament else ()
    news, old, new = [], _leader(before), _leader(after)
    # As a match ends, the evening's leader comes back into view, and has passed nobody.
    is_same_board = _in_match(before) == _in_match(after)
    if new and before.evening and is_same_board and (old is None or old.name != new.name):
        news.append(f"{new.name} takes the lead, with {new.score:+,}.")
    # The first of each kind has beaten nothing.
    held = {best.title: best.text for best in before.highlights}
    beaten = (best for best in after.highlights if held.get(best.title, best.text) != best.text)
    return (*news, *(f"{best.title} so far: {best.name}, {best.text}." for best in beaten))


def _table(pit: Pit, table: Table) -> PartyTable:
    seated, names, tournament = table.seating.seated, pit.names, pit.tournament
    return PartyTable(
        name=table.name,
        players=tuple(names[player.person] for player in seated if not player.robot),
        robots=sum(player.robot for player in seated),
        queue=tuple(names[player.person] for player in table.seating.queue),
        wait_for=table.seats_awaited,
        paused=table.paused,
        voting=tuple(names[person] for person in table.questions.open if table.phase == "podium"),
        race=race_view(pit, tournament, table.format.race)
        if tournament and isinstance(table.format, Heat)
        else None,
    )


def _match(pit: Pit) -> MatchView | None:
    """While it runs, `played` is that of the slowest table at which somebody is playing."""
    match = pit.match
    if match is None or not (match.finished or match.is_running):
        return None
    played = match.rounds if match.finished else slowest_progress(pit, match)
    board = match.standings()
    return MatchView(match.rounds, played, board.everybody(), len(board))


def _leader(party: Party) -> Standing | None:
    """Whoever is alone in front: of the match while there is one, and else of the evening."""
    standings = party.match.standings if party.match and _in_match(party) else party.evening
    first = [standing for standing in standings[:2] if standing.place == 1]
    return first[0] if len(first) == 1 else None


def _in_match(party: Party) -> bool:
    return party.match is not None and not party.match.finished


def _out(party: Party) -> list[str]:
    races = (table.race for table in party.tables if table.race and not table.race.is_over)
    return [each.name for race in races for each in race.contenders if each.out]
