"""How places and lists of standings are put into words."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from upcard_protocol.chips import signed
from upcard_protocol.messages import Party
from upcard_protocol.text import counted, ordinal
from upcard_protocol.view import Ending, Standing, standing_of

Board = tuple[str, Sequence[Standing]]
"""A list of standings, with its title."""


def place_of(standing: Standing) -> str:
    """`2.`, or a dash for somebody with no place."""
    return f"{standing.place}." if standing.place else "- "


def rebuys_note(standing: Standing) -> str:
    """` (1 rebuy)`, or nothing."""
    return f" ({counted(standing.rebuys, 'rebuy')})" if standing.rebuys else ""


def standing_line(standing: Standing) -> str:
    """`1. ada: +35 (1 rebuy)`."""
    return f"{place_of(standing)} {standing.name}: {signed(standing.score)}{rebuys_note(standing)}"


def place_words(standings: Sequence[Standing], name: str, ranked: int) -> str:
    """`3rd of 40`, or nothing. `ranked` is the length of the whole list, if this is a part."""
    mine = standing_of(name, standings)
    field = max(ranked, len(standings)) - sum(each.robot and not each.place for each in standings)
    return f"{ordinal(mine.place)} of {field}" if mine and mine.place and field > 1 else ""


def bots_unplaced(evening: Sequence[Standing]) -> list[Standing]:
    """An evening lists the table's bots last whatever they have won, so they take no place."""
    return [replace(each, place=0) if each.robot else each for each in evening]


def ending_boards(ending: Ending) -> list[Board]:
    """The final standings and, if the evening had both units, the others."""
    unit, other = ending.unit, "hands" if ending.unit == "chips" else "chips"
    boards: list[Board] = [(f"Final standings, in {_unit(unit)}", bots_unplaced(ending.standings))]
    if ending.other_standings:
        boards.append((f"Earlier, in {_unit(other)}", bots_unplaced(ending.other_standings)))
    return boards


def party_boards(party: Party) -> Iterator[Board]:
    """The party's match and its evening, as far as it has them."""
    if match := party.match:
        yield (
            f"The match, after {match.played} of {counted(match.rounds, 'round')}",
            match.standings,
        )
    if party.evening:
        yield f"The evening, in {_unit(party.unit)}", bots_unplaced(party.evening)


def tournament_lists(party: Party) -> Iterator[tuple[str, list[tuple[str, str, str]]]]:
    """The race at each table, or else the last result: a title, and places, names and notes."""
    if party.results and party.results.finished:
        yield "The tournament", [(f"{p.place}.", p.name, "") for p in party.results.standings]
        return
    for race in filter(None, (table.race for table in party.tables)):
        yield (
            f"{race.table}. {race.headline}",
            [
                (f"{place}.", each.name, "out" if each.out else f"{each.chips} chips")
                for place, each in enumerate(race.contenders, start=1)
            ],
        )


def party_standings(party: Party) -> list[str]:
    """Each of the party's lists, whole, under its title."""
    lines = []
    for title, rows in tournament_lists(party):
        lines.append(f"{title}:")
        lines += (f"  {place} {name}{note and f': {note}'}" for place, name, note in rows)
    for title, standings in party_boards(party):
        lines += [f"{title}:", *(f"  {standing_line(standing)}" for standing in standings)]
    return lines or ["Nobody has played a round yet."]


def _unit(unit: str) -> str:
    return "hands won" if unit == "hands" else unit
