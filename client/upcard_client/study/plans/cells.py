"""The names of hands, up cards and moves in a chart or a plan, as people write them."""

import re
from functools import lru_cache

from upcard_client.study.coach.chart import LETTERS, NUMBERS, Kind, Row
from upcard_client.study.coach.shoe import ACE, TEN

NO_SPLIT, SPLIT_IF_DOUBLING = "N", "Y/N"
"""The two cells of a pair's row that are not a list of moves."""


class PlanError(ValueError):
    """A chart or a plan cannot be used. The message names the file, the place and the cause."""


_NUMBER_WORDS = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_VALUE_OF = {
    **{str(value): value for value in NUMBERS["pair"]},
    **{word: value for value, word in enumerate(_NUMBER_WORDS, ACE)},
    **dict.fromkeys(("t", "j", "q", "k", "jack", "queen", "king", "10-k", "t-k", "10/j/q/k"), TEN),
    **dict.fromkeys(("a", "11"), ACE),
}
_RANK, _JOIN = "ace|10|[2-9atjqk]", r"\\?[-+,:;/|]?"
# 11 is an ace only beside another 11, since 9-11 is a range of totals.
_TWO_CARDS = re.compile(f"({_RANK}){_JOIN}({_RANK})|(11){_JOIN}(11)")
# 18s is soft 18, but 8s and 10s are pairs.
_KIND_LAST = re.compile(r"(?!\ds$|10s$)(\d+)(hard|soft|h|s)")
_KIND_OF: dict[str, Kind] = {
    **dict.fromkeys(("hard", "h"), "hard"),
    **dict.fromkeys(("soft", "s"), "soft"),
    **dict.fromkeys(("pairsof", "pairof", "pairs", "pair", "split", "p"), "pair"),
}


def _without_spaces(text: str) -> str:
    # A spreadsheet may have made 16.0 of 16.
    return re.sub(r"[\s_']|(?<=\d)\.0+\s*$", "", text.lower())


@lru_cache(maxsize=1024)
def parse_up_card(text: str) -> int | None:
    """The value of the card that a column's heading names, if it names one."""
    return _VALUE_OF.get(re.sub(r"^(dealer|vs?\.?)", "", _without_spaces(text)))


def parse_rows(label: str, kind: Kind = "hard") -> tuple[Row, ...]:
    """The rows that a label stands for, even if they cannot occur; none if it names no hand.

    A bare number is of the given kind.
    """
    if len(label) > 60:
        return ()
    if sized := re.fullmatch(r"(.*\S)\s*(?:with\s|\()\s*([3-6]) ?cards\)?", label.strip().lower()):
        rows = parse_rows(sized[1], kind)
        return tuple(row._replace(cards=int(sized[2])) for row in rows if row.kind != "pair")
    text = _without_spaces(label)
    if (row := _one_row(text, kind)) is not None:
        return (row,)
    if end := re.fullmatch(r"(.+?)(?:\+|ormore|orhigher|andup)|(?:>=|≥)(.+)", text):
        row = _one_row(end[1] or end[2], kind)
        return _between(row, max(row.number, *NUMBERS[row.kind])) if row else ()
    if end := re.fullmatch(r"(.+?)(?:-|orless|orlower|andunder)|(?:<=|≤)(.+)", text):
        row = _one_row(end[1] or end[2], kind)
        return _between(row, min(row.number, *NUMBERS[row.kind])) if row else ()
    for dash in re.finditer("-|to", text):
        start, rest = text[: dash.start()], text[dash.end() :]
        if first := _one_row(start, kind):
            # The end may leave out what it shares with the start: `soft 13-14`, `A,2-3`.
            for last in (_one_row(rest, first.kind), _one_row(start[:-1] + rest, first.kind)):
                if last and last.kind == first.kind and (last.can_occur or last > first):
                    return _between(first, last.number)
    return ()


def _between(first: Row, last: int) -> tuple[Row, ...]:
    low, high = sorted((first.number, last))
    return tuple(Row(first.kind, number) for number in range(low, high + 1))


def _one_row(text: str, kind: Kind) -> Row | None:
    if (last := _KIND_LAST.fullmatch(text)) and (kind, text) != ("pair", "11s"):
        text = last[2] + last[1]
    prefix = max(filter(text.startswith, _KIND_OF), key=len, default="")
    kind, text = _KIND_OF.get(prefix, kind), text.removeprefix(prefix).lstrip("-:")
    # A bare 22 is a pair of twos.
    if kind != "pair" and text in map(str, range(2, 32 if prefix else 22)):
        return Row(kind, int(text))
    if two := _TWO_CARDS.fullmatch(text):
        low, high = sorted(_VALUE_OF[rank] for rank in two.groups() if rank)
        row = Row("pair", low) if low == high else Row("soft", 11 + high) if low == ACE else None
        return row if row and (not prefix or row.kind == kind) else None
    value = _VALUE_OF.get(text.removesuffix("s"))
    return Row(kind, value) if value and kind == "pair" else None


_LETTER_OF = {
    **LETTERS,
    **{letter.lower(): letter for letter in LETTERS.values()},
    **dict.fromkeys(("stay", "stick"), "S"),
    **dict.fromkeys(("doubledown", "dbl", "dd"), "D"),
    "sp": "P",
    **dict.fromkeys(("sr", "sur", "u"), "R"),
}
_MOVE_WORD = re.compile("|".join(sorted(_LETTER_OF, key=len, reverse=True)))
_PAIR_CELLS = {
    **dict.fromkeys(("y", "yes"), "P"),
    **dict.fromkeys(("n", "no"), NO_SPLIT),
    **dict.fromkeys(("yn", "yesno"), SPLIT_IF_DOUBLING),
}


@lru_cache(maxsize=1024)
def parse_cell(text: str, row: Row) -> str | None:
    """A cell in its standard form, such as `Dh`; None if it is no move for this row.

    It ends in hit or stand. Only a pair's may not, and `spelt_out` then completes it.
    """
    word = re.sub(r"\b(or|else|otherwise)\b|[-\s/,]", "", text.lower())
    if row.kind == "pair" and word in _PAIR_CELLS:
        return _PAIR_CELLS[word]
    words = _MOVE_WORD.findall(word)
    letters = "".join(_LETTER_OF[each] for each in words)
    if not letters or "".join(words) != word or not re.fullmatch("R?P?D?[HS]?", letters):
        return None
    if "P" in letters and row.kind != "pair":
        return None
    total = row.by_total
    if letters.endswith("D"):
        letters += "S" if total.kind == "soft" and total.number >= 18 else "H"
    elif letters == "R" and row == Row("pair", 8):
        letters += "P"
    elif letters == "R":
        letters += "S" if total.kind == "hard" and total.number >= 17 else "H"
    return letters.capitalize()


def cell_advice(row: Row) -> str:
    more = "P, Rp, Y, N or Y/N" if row.kind == "pair" else "or a move's name"
    return f"For {row}, write H, S, D, Dh, Ds, R, Rh, Rs, {more}."
