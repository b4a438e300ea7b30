"""A party's standings for a script or a spreadsheet."""

from collections import defaultdict

from msgspec.structs import asdict

from upcard_client.output.standings import bots_unplaced
from upcard_protocol.messages import Party

COLUMNS = (
    "name", "place", "score", "unit", "rebuys", "match_place", "match_score", "tournament_place",
)  # fmt: skip


def standings_facts(party: Party) -> dict[str, object]:
    """What `admin standings --json` prints. Unlike the wire, it leaves out no default."""
    match = party.match and {
        "finished": party.match.finished,
        "rounds": party.match.rounds,
        "standings": list(map(asdict, party.match.standings)),
    }
    evening = list(map(asdict, party.evening))
    return {"evening": evening, "unit": party.unit, "match": match, "tournament": party.results}


def standings_rows(party: Party) -> list[dict[str, object]]:
    """Each player's `COLUMNS`, in the evening's order. Somebody with no place has an empty cell."""
    rows: defaultdict[str, dict[str, object]] = defaultdict(dict)
    for each in bots_unplaced(party.evening):
        rows[each.name].update(
            place=each.place or "", score=each.score, unit=party.unit, rebuys=each.rebuys
        )
    for each in party.match.standings if party.match else ():
        rows[each.name].update(match_place=each.place or "", match_score=each.score)
    for placing in party.results.standings if party.results else ():
        rows[placing.name].update(tournament_place=placing.place)
    return [{"name": name, **row} for name, row in rows.items()]
