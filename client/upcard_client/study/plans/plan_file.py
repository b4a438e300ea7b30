"""A plan as a TOML file: read as forgivingly as a rule file, and written."""

import dataclasses
import json
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from upcard_client.storage.toml_files import as_shown, folded_key, folded_value, parse_settings
from upcard_client.study.coach.chart import Row, Spot
from upcard_client.study.plans.cells import (
    PlanError,
    cell_advice,
    parse_cell,
    parse_rows,
    parse_up_card,
)
from upcard_client.study.plans.chart_file import CHART_SUFFIXES, ChartFile
from upcard_client.study.plans.counts import SYSTEMS, CountingSystem, system_with
from upcard_client.study.plans.plan import FLAT, MAX_COUNT, Plan, Steps, play_name
from upcard_protocol.rules import Rules
from upcard_protocol.text import either, suggestion

T = TypeVar("T")

MAX_UNITS = 10_000
MAX_TAG = 20

_KEYS = ("chart", "count", "insure", "bets", "plays")
_EXAMPLE = 'count = "hi-lo", and under [plays], "16 v T" = { -1 = "H", 0 = "S" }'
_NEVER = ("never", "no", "off", "false")


def parse_plan(text: str, load_chart: Callable[[str], ChartFile]) -> Plan:
    """Read a plan file's text. `load_chart` is given the name of any chart file in it."""
    settings = _settings(text)
    insure = settings.get("insure", "never")
    plan = Plan(
        chart=_chart(settings.get("chart", "basic"), load_chart),
        count=parse_system(settings.get("count", "hi-lo")),
        insure=None if folded_value(insure) in _NEVER else _count(insure, "insure"),
        bets=_steps(settings["bets"], "bets", _units) if settings.get("bets", {}) != {} else FLAT,
        plays=_plays(settings.get("plays", {})),
    )
    return dataclasses.replace(plan, notices=tuple(_notices(plan, settings.get("plays", {}))))


def has_plan_key(text: str) -> bool:
    """Whether this looks like a plan, whatever may be wrong with it."""
    return bool(re.search(rf"^[ \t\[\"']*+({'|'.join(_KEYS)})[ \t\"']*+[]=:.]", text, re.I | re.M))


def _notices(plan: Plan, written_plays: dict[str, Any]) -> Iterator[str]:
    """Warnings for an author who forgot that the lowest value also holds below its count."""
    count, units = plan.bets.items()[0]
    if count > 0 and units > 1:
        yield (
            f"the lowest bet, {units:g} minimums, is also made at every count below {count}. "
            f"To bet less there, add: {count - 1} = 1"
        )
    for name, steps in written_plays.items():
        if isinstance(steps, dict) and len(steps) == 1:
            yield (
                f"the play {name[:40]!r} has one move, so it is made at every count. "
                'Give the move below the index too, as in { -1 = "H", 0 = "S" }.'
            )


def format_plan(plan: Plan, chart_name: str, comment: str) -> str:
    """A file that `parse_plan` reads back to the same plan."""
    count = plan.count.name if plan.count.name in SYSTEMS else plan.count.tags
    lines = [f"# {line}" for line in comment.splitlines()]
    lines += [
        f"chart = {json.dumps(chart_name, ensure_ascii=False)}",
        f"count = {json.dumps(count)}",
    ]
    if plan.insure is not None:
        lines.append(f"insure = {plan.insure}")
    if plan.bets != FLAT:
        lines += ["", "# In table minimums, from each count up; 0 sits the round out.", "[bets]"]
        lines += [f"{count} = {units:g}" for count, units in plan.bets.items()]
    if plan.plays:
        lines += ["", "[plays]"]
    for spot, steps in plan.plays.items():
        cells = ", ".join(f'{count} = "{cell}"' for count, cell in steps.items())
        value = f"{{ {cells} }}" if len(steps.values) > 1 else f'"{steps.values[0]}"'
        lines.append(f'"{play_name(spot)}" = {value}')
    return "\n".join(lines) + "\n"


def parse_system(value: object) -> CountingSystem:
    """A system from its name, or from ten tags in a list or a string."""
    text = folded_value(value)
    tags = value if isinstance(value, list) else re.split(r"[\s,;]+", text.strip("[]() "))
    if isinstance(value, list) or (len(tags) > 1 and not re.search("[a-z]", text)):
        numbers = [_number(tag) for tag in tags]
        known = [float(tag) for tag in numbers if tag is not None and abs(tag) <= MAX_TAG]
        if len(known) != 10 or len(tags) != 10:
            raise PlanError(
                "a count has ten tags, for A, 2 to 9 and the ten-value cards, each a number "
                f"from -{MAX_TAG} to {MAX_TAG}: [-1, 1, 1, 1, 1, 1, 0, 0, 0, -1]."
            )
        return system_with(tuple(known))
    for name, system in SYSTEMS.items():
        if _system_key(name) == _system_key(text):
            return system
    raise PlanError(
        f"there is no count called {as_shown(value)}.{suggestion(text, SYSTEMS)} "
        f"Choose {', '.join(SYSTEMS)}, or give ten tags, ace first."
    )


def _chart(value: object, load_chart: Callable[[str], ChartFile]) -> ChartFile:
    if folded_value(value) == "basic":
        return ChartFile()
    if not folded_value(value).endswith(CHART_SUFFIXES):
        raise PlanError(
            f'chart cannot be {as_shown(value)}. It must be "basic", or the name of a '
            f"{either(CHART_SUFFIXES)} file beside this one."
        )
    return load_chart(str(value).strip())


def _system_key(name: str) -> str:
    """`Hi-Opt II` is `hi-opt-2`."""
    letters = re.sub(r"[-\s_]", "", name)
    return re.sub("i{1,2}$", lambda roman: str(len(roman[0])), letters)


def _settings(text: str) -> dict[str, Any]:
    settings = parse_settings(text, _EXAMPLE)
    for key, value in settings.items():
        if key not in _KEYS:
            is_rule = key == "base" or key in set(Rules.__struct_fields__) - {"insurance"}
            hint = " That is a house rule: it goes in the file for --rules." if is_rule else ""
            raise PlanError(
                f"unknown key {key[:40]!r}.{hint or suggestion(key, _KEYS)} "
                f"A plan has {', '.join(_KEYS)}."
            )
        for inner in value if isinstance(value, dict) else ():
            if folded_key(inner) in _KEYS:
                raise PlanError(f"{inner} stands under [{key}]. Move it to the top of the file.")
    return settings


def _number(value: object) -> Fraction | None:
    # Three decimals could be a thousand: 1.000.
    text = folded_value(value)
    return Fraction(text) if re.fullmatch(r"[-+]?(\d{1,9}|\d{0,9}\.\d\d?)", text) else None


def _count(value: object, where: str) -> int:
    number = _number(value)
    if number is None or number.denominator > 1 or abs(number) > MAX_COUNT:
        raise PlanError(
            f"{where}: {as_shown(value)} is not a count. "
            f"A count is a whole number from -{MAX_COUNT} to {MAX_COUNT}."
        )
    return int(number)


def _units(value: object, where: str) -> float:
    number = _number(value)
    if number is None or not (number == 0 or 1 <= number <= MAX_UNITS):
        raise PlanError(
            f"{where}: {as_shown(value)} is not a bet. "
            f"A bet is 1 to {MAX_UNITS} table minimums, or 0 to sit the round out."
        )
    return int(number) if number.denominator == 1 else float(number)


def _cell(row: Row, value: object, where: str) -> str:
    if cell := parse_cell(folded_value(value), row):
        return cell
    raise PlanError(f"{where}: {as_shown(value)} is not a move here. {cell_advice(row)}")


def _steps(table: object, where: str, read: Callable[[object, str], T]) -> Steps[T]:
    """Values by count. One value alone holds at every count."""
    if not isinstance(table, dict):
        return Steps((0,), (read(table, where),))
    if not table:
        raise PlanError(f"{where} is empty. Give it a count and a value, or take it out.")
    by_count: dict[int, T] = {}
    for key, value in table.items():
        # TOML reads the key 1.5 as a table called 1.
        count = _count(f"{key}.{next(iter(value), '')}" if isinstance(value, dict) else key, where)
        if count in by_count:
            raise PlanError(f"{where}: the count {count} is given twice. Keep one.")
        by_count[count] = read(value, f"{where}, at {count}")
    return Steps.of(by_count)


def _plays(table: object) -> dict[Spot, Steps[str]]:
    if not isinstance(table, dict):
        raise PlanError(f"plays is a section. Write {_EXAMPLE.partition(', and ')[2]}.")
    plays: dict[Spot, Steps[str]] = {}
    for name, steps in table.items():
        where = f"the play {name[:40]!r}"
        hand, *against = re.split(
            r"versus|against|vs\.?|v\.?(?![a-z]{2})", folded_value(name), maxsplit=1
        )
        rows = [row for row in parse_rows(hand) if row.can_occur]
        up = parse_up_card("".join(against))
        if not rows or up is None:
            raise PlanError(
                f'{where} does not name a hand and an up card, as "16 v T", "A,8 v 6" and '
                '"T,T v 5" do.'
            )
        for row in rows:
            if (row, up) in plays:
                raise PlanError(f"{play_name((row, up))} has two plays. Keep one.")
            plays[row, up] = _steps(steps, where, partial(_cell, row))
    return plays
