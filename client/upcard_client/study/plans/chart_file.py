"""A chart file: reading one, what it means under a table's rules, and writing one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from upcard_client.study.coach.chart import (
    FIRST_HANDS,
    NUMBERS,
    ROWS,
    UP_CARDS,
    Cells,
    Kind,
    Row,
    Rows,
    Spot,
    first_on_offer,
    rank_of,
    row_of,
)
from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.plans.cells import (
    NO_SPLIT,
    SPLIT_IF_DOUBLING,
    PlanError,
    cell_advice,
    parse_cell,
    parse_rows,
)
from upcard_client.study.plans.grid import (
    SURRENDER_PREFIX,
    HandLine,
    WrittenCell,
    hand_lines,
    has_header,
)
from upcard_protocol.hands import moves_on_offer
from upcard_protocol.rules import PRESETS, Rules

CHART_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
HEADER = ("hand", *map(rank_of, UP_CARDS))

_SECTION_KINDS: dict[str, Kind] = {"soft": "soft", "pair": "pair"}
_EXPECTED = (*ROWS["hard"][:-1], *ROWS["soft"][:-1], *sorted(ROWS["pair"]))
"""The rows of a whole chart. Only a pair makes hard 4 or soft 12, and 21 has no choice."""


@dataclass(frozen=True)
class ChartFile:
    """A chart as somebody wrote it. With no cells, it is basic strategy."""

    cells: Cells = field(default_factory=dict)
    surrenders: Mapping[Spot, bool] = field(default_factory=dict)
    """From rows such as `surrender16`, which say only whether to surrender."""
    path: Path | None = field(default=None, compare=False)

    def missing_rows(self, rules: Rules = PRESETS["casino"]) -> list[Row]:
        """The rows that the file leaves to basic strategy, each with all ten of its cells."""
        if not (self.cells or self.surrenders):
            return []
        written = {row for row, _ in self.cells}
        needed = (row for row in _EXPECTED if row.kind != "pair" or "split" in rules.moves)
        return [row for row in needed if row not in written]

    def notices(self) -> Iterator[str]:
        if missing := self.missing_rows():
            yield f"no row for {describe_rows(missing)}. Basic strategy plays those."
        if {"P", "Ph"} <= set(self.cells.values()):
            yield (
                'Ph is read as "split, or else hit". '
                'For "split only if doubling may follow", write Y/N.'
            )

    def under(self, rules: Rules) -> Cells:
        """The cells that the file has, each spelt out as moves that end in hit or stand."""
        known = {**_basic_cells(rules), **self.cells}
        cells = dict(self.cells)
        for spot, surrender in self.surrenders.items():
            cell = known.get(spot) or known[spot[0].by_total, spot[1]]
            rest = spelt_out(cell, "", rules).upper().removeprefix("R")
            cells[spot] = ("R" + rest if surrender else rest).capitalize()
        known |= cells
        return {
            (row, up): spelt_out(cell, known[row.by_total, up], rules)
            for (row, up), cell in cells.items()
        }

    def completed(self, rules: Rules) -> Cells:
        """Every cell: the file's, and basic strategy's for the rows that it lacks."""
        written = self.under(rules)
        # The file's row for a total also replaces basic strategy's rows for 3 or more cards.
        return {
            (row, up): cell
            for (row, up), cell in _basic_cells(rules).items()
            if not (row.cards and (row.by_total, up) in written)
        } | dict(written)

    def departures(self, rules: Rules) -> list[Spot]:
        """The cells whose hands are not played as basic strategy plays them under these rules."""
        basic = _basic_cells(rules)
        return [
            (row, up)
            for (row, up), cell in self.under(rules).items()
            if any(
                first_on_offer(cell, moves)
                != first_on_offer(basic.get((row, up)) or basic[row.by_total, up], moves)
                for moves in _offers(row, up, rules)
            )
        ]


def describe_rows(rows: Sequence[Row]) -> str:
    """Rows that are in order, as runs: `hard 5 to hard 8; soft 20`."""
    runs: list[list[Row]] = []
    for row in rows:
        if row._replace(number=row.number - 1) not in rows:
            runs.append([])
        runs[-1].append(row)
    return "; ".join(f"{first} to {rest[-1]}" if rest else str(first) for first, *rest in runs)


def _offers(row: Row, up: int, rules: Rules) -> list[tuple[str, ...]]:
    """Each set of moves that a row's hands can be offered: with two cards, and with more."""
    hands = [hand for hand in FIRST_HANDS if row == row_of(hand)]
    offers: list[tuple[str, ...]] = [moves_on_offer(rules, hand, up=up) for hand in hands[:1]]
    if row.kind != "pair" and (row.cards or row in _EXPECTED):
        offers.append(("hit", "stand"))
    return offers


def spelt_out(cell: str, total_cell: str, rules: Rules) -> str:
    """A pair's cell, such as `P` or `N`, completed with the moves in the cell of its total."""
    letters = cell.upper()
    if letters == SPLIT_IF_DOUBLING:
        letters = "P" if rules.double_after_split and rules.double != "never" else ""
    elif letters == NO_SPLIT:
        letters = ""
    if not letters.endswith(("H", "S")):
        letters += total_cell.upper()
    return "".join(dict.fromkeys(letters)).capitalize()


def _basic_cells(rules: Rules) -> dict[Spot, str]:
    chart = chart_for(rules)
    usual: dict[Kind, Rows] = {"hard": chart.hard, "soft": chart.soft, "pair": chart.pairs}
    cells = {
        (Row(kind, number, cards), up): cell
        for cards, kinds in {0: usual, **chart.by_cards}.items()
        for kind, rows in kinds.items()
        for number, row in rows.items()
        for up, cell in zip(UP_CARDS, row, strict=True)
    }
    # Only a pair makes a hard 4 or a soft 12.
    for pair in (Row("pair", 2), Row("pair", 1)):
        cells |= {(pair.by_total, up): cells[pair, up][-1].upper() for up in UP_CARDS}
    return cells


def parse_chart(sheets: Mapping[str, str], path: Path | None = None) -> ChartFile:
    """The chart in the text of these sheets, by name. Raises `PlanError`."""
    cells: dict[Spot, WrittenCell] = {}
    surrenders: dict[Spot, WrittenCell] = {}
    for row, line in _written_rows(sheets):
        yes_or_no = line.section == "surrender" or SURRENDER_PREFIX.match(line.label)
        found, read = (surrenders, _surrenders) if yes_or_no else (cells, _cell)
        for written in line.cells:
            earlier = found.setdefault((row, written.up), written)
            if read(row, earlier) != read(row, written):
                raise _disagreement(row, written, earlier)
    for (row, up), written in surrenders.items():
        other = cells.get((row, up))
        if other and _cell(row, other).startswith("R") and not _surrenders(row, written):
            raise _disagreement(row, written, other)
    if not cells and not surrenders:
        raise PlanError("there is a header, but no row for any hand. Add rows such as hard 16.")
    return ChartFile(
        {spot: _cell(spot[0], written) for spot, written in cells.items()},
        {spot: _surrenders(spot[0], written) for spot, written in surrenders.items()},
        path,
    )


def _written_rows(sheets: Mapping[str, str]) -> Iterator[tuple[Row, HandLine]]:
    """Each row that can occur, and the line that gives its cells."""
    if not any(text.strip() for text in sheets.values()):
        raise PlanError("the file is empty. `blackjack chart --csv` prints a chart to start from.")
    grids = [list(hand_lines(text, name)) for name, text in sheets.items() if has_header(text)]
    if not grids:
        raise PlanError(
            "no line names the dealer's cards. A chart has a header such as "
            "Hand,2,3,4,5,6,7,8,9,10,A and then a row for each hand."
        )
    for lines in grids:
        rows = [(row, line) for line in lines for row in _rows_of(line)]
        _refuse_unclear_soft_hands(rows)
        yield from ((row, line) for row, line in rows if row.can_occur)


def _refuse_unclear_soft_hands(rows: list[tuple[Row, HandLine]]) -> None:
    """Refuse soft hands that would otherwise be passed over, or read as hard ones."""
    soft = [line for row, line in rows if row.kind == "soft"]
    if soft and all(_rows_of(line)[0].number < 11 for line in soft):
        raise PlanError(
            f"{soft[0].place}: there is no {_rows_of(soft[0])[0]}. "
            "Name a soft hand by its total or by both cards: soft 18 or A,7."
        )
    hard = [(row, line) for row, line in rows if row.kind == "hard"]
    if soft or any(row.number < 11 for row, _ in hard):
        return
    for row, line in hard:
        moves = {(parse_cell(written.text, row) or "")[:1] for written in line.cells}
        is_bare = not line.section and parse_rows(line.label, "soft") != parse_rows(line.label)
        if is_bare and (("D" in moves and row.number > 12) or ("H" in moves and row.number > 16)):
            raise PlanError(
                f"{line.place}: {line.label!r} is played like a soft hand, but nothing says that "
                "it is one. Put a line that says Soft, or Hard, above these rows."
            )


def _rows_of(line: HandLine) -> tuple[Row, ...]:
    kind = _SECTION_KINDS.get(line.section, "hard")
    if rows := parse_rows(SURRENDER_PREFIX.sub("", line.label), kind):
        return rows
    raise PlanError(
        f"{line.place}: {line.label[:40]!r} is not among the {kind} hands. "
        "Write it like hard 16, soft 18 or pair 8."
    )


def _cell(row: Row, written: WrittenCell) -> str:
    if cell := parse_cell(written.text, row):
        return cell
    if not written.text:
        raise _fault(written, f"the cell is empty or merged. {cell_advice(row)}")
    raise _fault(written, f"{written.text[:40]!r} is not a move here. {cell_advice(row)}")


def _surrenders(_row: Row, written: WrittenCell) -> bool:
    text = written.text.lower()
    if text in ("n", "no", "", "-"):
        return False
    if text in ("y", "yes") or (parse_cell(text, Row("pair", 8)) or "").startswith("R"):
        return True
    raise _fault(written, f"a surrender row holds Y or N, not {written.text[:40]!r}.")


def _disagreement(row: Row, written: WrittenCell, earlier: WrittenCell) -> PlanError:
    both = f"{written.text!r} here, but {earlier.text!r} on {earlier.place}"
    return _fault(written, f"{row} has {both}. Keep one.")


def _fault(written: WrittenCell, message: str) -> PlanError:
    return PlanError(f"{written.place} (against {rank_of(written.up)}): {message}")


def chart_rows(cells: Cells) -> Iterator[list[str]]:
    rows = {row for row, _ in cells}
    for row in sorted(rows, key=lambda row: (row.cards, list(NUMBERS).index(row.kind), row.number)):
        yield [row.name, *(cells[row, up] for up in UP_CARDS)]
