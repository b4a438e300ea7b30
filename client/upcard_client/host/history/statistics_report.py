"""What `stats` prints."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from upcard_client.host.history.selection import iso_time, main_player, short_time
from upcard_client.host.history.statistics import PlayerResults, Statistics
from upcard_client.output.line_chart import MAX_CURVES, draw
from upcard_client.output.report import Report
from upcard_protocol.chips import signed, to_chips
from upcard_protocol.text import counted, name_key
from upcard_protocol.tournament import Placing
from upcard_protocol.view import Standing
from upcard_server.store.archive import PastMatch, PastTournament
from upcard_server.table.names import is_robot_name

MAX_CONTESTS_LISTED = 10
COLUMNS = (
    *("name", "rounds", "wins", "losses", "pushes", "net", "rebuys"),
    *("matches_won", "tournaments_won", "robot"),
)
_HEADINGS = ("Player", "Rounds", "Wins", "Losses", "Pushes", "Won", "Net", "Rebuys")


def statistics_facts(found: Statistics) -> dict[str, object]:
    """For JSON. All but `players` are there only if there were any."""
    more = {
        "matches": [_match_facts(match) for match in found.matches],
        "tournaments": [_tournament_facts(each) for each in found.tournaments],
        "rounds_as_guest": found.rounds_as_guest,
    }
    players = [_player_facts(player) for player in found.ranked()]
    return {"players": players} | {key: value for key, value in more.items() if value}


def statistics_lines(page: Report, found: Statistics) -> list[str]:
    lines = page.table(_HEADINGS, [_player_row(page, player) for player in found.ranked()])
    if found.matches:
        lines += ["", *_matches(page, found.matches)]
    if found.tournaments:
        lines += ["", *_tournaments(page, found.tournaments)]
    if chart := _chart(page, found):
        lines += ["", *chart]
    if found.rounds_as_guest:
        note = (
            f"Partial records: {counted(found.rounds_as_guest, 'round')} as a guest, where only "
            "the rounds that you played are kept. The host's `stats` has everyone's whole evening."
        )
        lines += ["", *page.paragraph(note, "quiet")]
    return lines


def statistics_rows(found: Statistics) -> Iterator[dict[str, object]]:
    """For a spreadsheet: each player's `COLUMNS`."""
    matches = _wins(each.standings for each in found.matches)
    tournaments = _wins(each.result.standings for each in found.tournaments)
    for player in found.ranked():
        key = name_key(player.name)
        yield _player_facts(player) | {
            "matches_won": matches[key],
            "tournaments_won": tournaments[key],
            "robot": int(is_robot_name(player.name)),
        }


def _player_facts(player: PlayerResults) -> dict[str, object]:
    tally = player.tally
    return {
        "name": player.name,
        "rounds": tally.rounds,
        "wins": tally.wins,
        "losses": tally.losses,
        "pushes": tally.pushes,
        "net": tally.net,
        "rebuys": player.rebuys,
        "net_by_round": [(point.step, to_chips(point.total)) for point in player.chips.points()],
        "robot": is_robot_name(player.name),
    }


def _match_facts(match: PastMatch) -> dict[str, object]:
    return {
        "time": iso_time(match.time),
        "table": match.table,
        "winners": [winner.name for winner in _winners(match)],
        "standings": match.standings,
    }


def _tournament_facts(past: PastTournament) -> dict[str, object]:
    return {"time": iso_time(past.time), "table": past.table, **asdict(past.result)}


def _winners(match: PastMatch) -> list[Standing]:
    return [standing for standing in match.standings if standing.place == 1]


def _wins(contests: Iterable[Iterable[Standing | Placing]]) -> Counter[str]:
    """By name key."""
    return Counter(name_key(s.name) for standings in contests for s in standings if s.place == 1)


def _player_row(page: Report, player: PlayerResults) -> list[str]:
    tally = player.tally
    return [
        page.paint(player.name, "quiet" if is_robot_name(player.name) else ""),
        *map(str, (tally.rounds, tally.wins, tally.losses, tally.pushes)),
        f"{tally.percentages()[0]}%",
        page.gain(signed(tally.net), tally.net),
        str(player.rebuys),
    ]


def _matches(page: Report, matches: list[PastMatch]) -> list[str]:
    rows = []
    for match in matches[-MAX_CONTESTS_LISTED:]:
        if winners := _winners(match):
            names, score = ", ".join(winner.name for winner in winners), winners[0].score
            texts = (short_time(match.time), match.table, names)
            rows.append([*map(page.paint, texts), page.gain(signed(score), score)])
    lines = page.table(("Match ended", "Table", "Winner", "Score"), rows, left=(0, 1, 2))
    if len(matches) > 1:
        wins = _wins(match.standings for match in matches)
        names_by_key = {name_key(w.name): w.name for match in matches for w in _winners(match)}
        leaders = ", ".join(f"{names_by_key[key]} {count}" for key, count in wins.most_common(10))
        lines += page.paragraph(f"Wins in {len(matches)} matches: {leaders}")
    return lines


def _tournaments(page: Report, tournaments: list[PastTournament]) -> list[str]:
    rows = []
    for each in tournaments[-MAX_CONTESTS_LISTED:]:
        champion, runner_up, *_ = *(placing.name for placing in each.result.standings), "", ""
        texts = (short_time(each.time), each.table, champion, runner_up)
        rows.append([*map(page.paint, texts), str(len(each.result.standings))])
    headings = ("Tournament ended", "Table", "Champion", "Second", "Entrants")
    note = "A tournament's hands are counted above, but its chips are not in anybody's net."
    return page.table(headings, rows, left=(0, 1, 2, 3)) + page.paragraph(note, "quiet")


def _chart(page: Report, found: Statistics) -> list[str]:
    own_rounds = {key: c.chips.steps + c.lead.steps for key, c in found.players.items()}
    if not any(own_rounds.values()):
        return []
    main = found.players[main_player({key: count for key, count in own_rounds.items() if count})]
    has_bet = main.chips.steps > 0
    timeline = found.with_betting if has_bet else found.without_betting
    others = [each for each in found.ranked() if each is not main and not is_robot_name(each.name)]
    others.sort(key=lambda player: -player.tally.rounds)
    curves = {each.name: each.chips if has_bet else each.lead for each in (main, *others)}
    charted = [(name, curve) for name, curve in curves.items() if curve.steps][:MAX_CURVES]

    what = "net chips" if has_bet else "wins less losses"
    rounds = counted(timeline.rounds, "round")
    if found.with_betting.rounds and found.without_betting.rounds:
        rounds += " with betting" if has_bet else " without betting"
    if len(charted) == 1:
        curve = charted[0][1]
        if curve.steps < timeline.rounds:
            rounds = f"{curve.steps} of {rounds}"
        title = f"{main.name}: {what} over {rounds}, ending on {signed(to_chips(curve.total))}"
    else:
        title = f"{what.capitalize()} over {rounds}"
    ends = short_time(timeline.start), short_time(timeline.end)
    return [*page.paragraph(title, "strong"), *draw(page, dict(charted), timeline.rounds, ends)]
