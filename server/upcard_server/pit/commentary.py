"""A tournament as a table shows it, with the words that say where everybody stands."""

from upcard_protocol.chips import to_chips
from upcard_protocol.text import counted, listed, ordinal
from upcard_protocol.tournament import Contender, RaceView, TournamentView
from upcard_server.pit.state import PitState
from upcard_server.pit.tournament import Race, Tournament

MAX_NAMES_IN_NEWS = 3


def tournament_view(pit: PitState, race: Race | None = None) -> TournamentView | None:
    if pit.is_gathering:
        return TournamentView(pit.setup.tournament_hands, headline=_gathering(pit))
    if (tournament := pit.shown_tournament) is None:
        return None
    champion = tournament.champion
    return TournamentView(
        hands=tournament.hands,
        stage=len(tournament.stages),
        tables=len(tournament.races),
        headline=_progress(pit, tournament),
        race=race_view(pit, tournament, race) if race else None,
        may_pick=pit.takes_picks,
        champion=pit.names[champion] if champion else None,
        backers=tuple(pit.names[who] for who, pick in tournament.picks if pick == champion),
    )


def race_view(pit: PitState, tournament: Tournament, race: Race) -> RaceView:
    contenders = tuple(
        Contender(
            name=pit.names[runner.person],
            seat=runner.seat,
            chips=to_chips(runner.chips),
            out=bool(runner.out_after),
            standing=_standing(race, index, tournament.is_at_final),
        )
        for index, runner in enumerate(race.runners)
    )
    left = 0 if race.is_over else race.hands - race.played
    hand = "last hand" if left == 1 else f"hand {race.played + 1} of {race.hands}"
    if pit.tables[race.table].phase == "result":
        hand = f"after hand {race.played} of {race.hands}"
    headline = f"{_stage(tournament)}, {hand}: {_prize(tournament)}"
    if race.is_over:
        headline = race_outcome(pit, tournament, race).removesuffix(".")
    return RaceView(race.table, left, race.advance, race.button, contenders, left == 1, headline)


def draw_news(tournament: Tournament) -> str:
    players = sum(len(race.runners) for race in tournament.races)
    where = "" if tournament.is_at_final else f" at {len(tournament.races)} tables"
    hands = counted(tournament.hands, "hand")
    return f"{_stage(tournament)}: {players} players{where}. After {hands}, {_prize(tournament)}."


def race_outcome(pit: PitState, tournament: Tournament, race: Race) -> str:
    names = listed(pit.names[runner.person] for runner in race.survivors)
    if tournament.is_at_final:
        return f"{names} is the champion."
    return f"{names} {'goes' if race.advance == 1 else 'go'} through."


def out_news(names: list[str]) -> str:
    who = listed(names) if len(names) <= MAX_NAMES_IN_NEWS else f"{len(names)} players"
    return f"{who} {'are' if names[1:] else 'is'} out."


def _stage(tournament: Tournament) -> str:
    return "The final" if tournament.is_at_final else f"Stage {len(tournament.stages)}"


def _prize(tournament: Tournament) -> str:
    if tournament.is_at_final:
        return "most chips wins"
    advance = tournament.races[0].advance
    return "the leader goes through" if advance == 1 else f"the top {advance} go through"


def _gathering(pit: PitState) -> str:
    here, wanted = len(pit.entrants()), pit.setup.entrants
    if not wanted:
        return f"A tournament starts when the host says. {counted(here, 'player')} so far."
    if here < wanted:
        return f"A tournament starts with {wanted} players. {here} so far."
    return "A tournament starts after the rounds in play."


def _progress(pit: PitState, tournament: Tournament) -> str:
    if not any(
        race.played or pit.tables[race.table].phase != "waiting" for race in tournament.races
    ):
        return f"{_stage(tournament)}: the draw is made."
    if tournament.is_at_final:
        final = tournament.races[0]
        return race_outcome(pit, tournament, final) if final.is_over else "The final is on."
    playing = [race.table for race in tournament.races if not race.is_over]
    if not playing:
        return f"{_stage(tournament)} is over. The next draw is coming."
    who = f"{playing[0]} is" if len(playing) == 1 else f"{len(playing)} tables are"
    return f"{_stage(tournament)}: {who} still playing."


def _standing(race: Race, index: int, is_final: bool) -> str:
    runners, cut = race.runners, race.advance
    place, is_above = f"{ordinal(index + 1)} of {len(runners)}", index < cut
    if race.is_over and is_above:
        return "Champion" if is_final else f"{place}, and through"
    if race.is_over or runners[index].out_after:
        return place if is_final else f"{place}, and out"
    if not race.played:
        return f"All {len(runners)} start level"
    gap = to_chips(abs(runners[index].chips - runners[cut if is_above else cut - 1].chips))
    if not gap:
        return f"{place}, {'ahead' if is_above else 'behind'} only on the tie-break"
    if is_final:
        return f"{place}, {gap:,} {'ahead' if is_above else 'behind the leader'}"
    return f"{place}, {gap:,} {'above' if is_above else 'below'} the cut"
