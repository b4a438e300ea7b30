"""The rules of a tournament, written from their words. Shares no product code."""

from collections.abc import Collection, Mapping


class Race:
    """One table's part in a stage. Amounts are in tenths of a chip."""

    def __init__(self, seats: Mapping[str, int], advance: int, tournament: "Tournament") -> None:
        self.seats = dict(seats)
        self.advance = advance
        self.button: int | None = None
        """The first is drawn, so it is not known until it is seen."""
        self.balances = {name: [tournament.chips] for name in seats}
        """At the start, and after each hand that they played."""
        self.played = 0
        self.tournament = tournament

    def chips(self, name: str) -> int:
        return self.balances[name][-1]

    def is_out(self, name: str) -> bool:
        return self.chips(name) < self.tournament.min_bet

    @property
    def hands_left(self) -> int:
        return self.tournament.hands - self.played if len(self.in_turn()) > self.advance else 0

    def in_turn(self) -> list[str]:
        """Those still in, from the button to the highest seat, and round again."""
        still_in = (name for name in self.seats if not self.is_out(name))
        return sorted(still_in, key=lambda name: (self.seats[name] - (self.button or 0)) % 100)

    def order(self) -> list[str]:
        def merit(name: str) -> tuple:
            balances = self.balances[name]
            return not self.is_out(name), len(balances), balances[::-1], -self.seats[name]

        return sorted(self.seats, key=merit, reverse=True)

    def through(self) -> list[str]:
        return [] if self.hands_left else self.order()[: self.advance]

    def see_button(self, button: int) -> None:
        if self.button is None:
            assert button in self.seats.values(), "the button began at an empty seat"
            self.button = button
        assert button == self.button, "the button is at the wrong seat"

    def play(self, button: int, nets: Mapping[str, int]) -> None:
        assert self.hands_left, "a table played on after its race was over"
        self.see_button(button)
        assert nets.keys() == set(self.in_turn()), "others were dealt in than those still in"
        self.played += 1
        for name, net in nets.items():
            self.balances[name].append(self.chips(name) + net)
        seats = [self.seats[name] for name in self.in_turn()]
        self.button = next((seat for seat in seats if seat != button), button)


class Tournament:
    """Tell it each draw and each hand. It objects to any that breaks a rule."""

    def __init__(self, entrants: Collection[str], hands: int, rules) -> None:
        assert rules.betting and rules.seats >= 2, "a tournament under rules that allow none"
        assert len(entrants) >= 2, "a tournament with nobody to beat"
        self.entrants = set(entrants)
        self.hands, self.seats = hands, rules.seats
        self.chips, self.min_bet = rules.starting_chips * 10, rules.min_bet * 10
        self.stages: list[dict[str, Race]] = []

    @property
    def races(self) -> dict[str, Race]:
        return self.stages[-1] if self.stages else {}

    @property
    def champion(self) -> str | None:
        final, *others = self.races.values()
        return None if others or final.hands_left else final.order()[0]

    def still_in(self) -> set[str]:
        races = self.races.values()
        return {name for race in races for name in race.through() or race.in_turn()}

    def draw(self, tables: Mapping[str, Mapping[str, int]]) -> None:
        """Begin a stage, with each table's players and their seats."""
        assert not any(race.hands_left for race in self.races.values()), "a draw came too soon"
        assert len(self.races) != 1, "a stage came after the final"
        field = self.still_in() if self.stages else self.entrants
        drawn = sorted(name for seats in tables.values() for name in seats)
        assert drawn == sorted(field), f"the draw is not of those who are in: {drawn}, {field}"
        sizes = [len(seats) for seats in tables.values()]
        assert (len(tables) - 1) * self.seats < len(field), "more tables than are needed"
        assert max(sizes) - min(sizes) <= 1, "the tables differ in size by more than one"
        for seats in tables.values():
            numbers = set(seats.values()) & set(range(1, self.seats + 1))
            assert len(numbers) == len(seats), "somebody was drawn to no seat of their own"
        advance = max(1, min(self.seats // len(tables), min(sizes) // 2)) if sizes[1:] else 1
        self.stages.append({name: Race(seats, advance, self) for name, seats in tables.items()})

    def standings(self) -> dict[str, int]:
        """Everybody's place. Those who went equally far, and did as well at their table, share."""
        reached = {
            name: (-stage, place)
            for stage, races in enumerate(self.stages)
            for race in races.values()
            for place, name in enumerate(race.order())
        }
        ordered = sorted(reached.values())
        return {name: ordered.index(how_far) + 1 for name, how_far in reached.items()}

    def check_result(self, result, who=str) -> None:
        """Hold a `TournamentResult` to the hands. `who` gives the player that a name stands for."""
        assert result.finished == bool(self.champion), "the tournament ended at the wrong time"
        for stage, races in zip(result.stages, self.stages, strict=True):
            assert [table.table for table in stage.tables] == list(races), "the draw changed"
            for table, race in zip(stage.tables, races.values(), strict=True):
                told = [(who(p.name), p.seat, round(p.chips * 10)) for p in table.players]
                right = [(name, race.seats[name], race.chips(name)) for name in race.order()]
                assert told == right, f"the order at a table is wrong: {told}, {right}"
                through = [who(player.name) for player in table.players if player.advanced]
                assert through == race.through(), "the wrong players went through"
        places = [(placing.place, who(placing.name)) for placing in result.standings]
        right = self.standings().items() if self.champion else ()
        assert sorted(places) == sorted((p, name) for name, p in right), "wrong final standings"
        assert places == sorted(places, key=lambda each: each[0]), "standings out of order"
