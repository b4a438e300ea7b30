"""The coach against figures that were computed elsewhere; reference/README.md has the credit."""

import csv
import json
from pathlib import Path

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from upcard_client.study.coach.chart_cache import chart_for
from upcard_client.study.coach.dealer import dealer_showing
from upcard_client.study.coach.odds import evaluate
from upcard_client.study.coach.positions import position
from upcard_client.study.coach.shoe import full_shoe, without
from upcard_protocol.cards import VALUE
from upcard_protocol.rules import Rules

pytestmark = pytest.mark.usefixtures("charts")

Row = dict[str, str]


def rows_of(name: str) -> list[Row]:
    with (Path(__file__).parent / "reference" / f"{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def rules_of(row: Row) -> Rules:
    return msgspec.convert(row, Rules, strict=False)


def test_the_dealer_finishes_as_in_the_reference() -> None:
    for row in rows_of("dealer"):
        rules, up = rules_of(row), VALUE[row["dealer"] + "S"]
        shoes = np.array([without(full_shoe(rules.decks), up)])
        endings = dealer_showing(up, rules.dealer_hits_soft_17).endings(shoes)[0]
        expected = [float(chance) for key, chance in row.items() if key.startswith("p")]
        assert endings.tolist() == pytest.approx(expected, abs=1e-12), row


@pytest.mark.parametrize("name", ["hands", "mid_shoe"])
def test_move_values_match(name: str) -> None:
    for row in rows_of(name):
        rules = replace(rules_of(row), split_hands=2)
        odds = evaluate(position(rules, row["hand"], row["dealer"], row.get("seen", "")))
        columns = {"stand": "stand", "hit": "hit", "double": "double", "split": "split_once"}
        expected = {move: float(ev) for move, key in columns.items() if (ev := row[f"ev_{key}"])}
        assert odds.ev == pytest.approx(expected, abs=1e-9), row
        assert list(odds.ev) == list(expected)


def test_resplits_match_wherever_splitting_is_best() -> None:
    compared = 0
    for row in rows_of("hands"):
        others = [float(row[f"ev_{move}"] or "-inf") for move in ("stand", "hit", "double")]
        if row["ev_split"] and float(row["ev_split"]) > max(others):
            odds = evaluate(position(rules_of(row), row["hand"], row["dealer"]))
            assert odds.best == "split", row
            assert odds.ev["split"] == pytest.approx(float(row["ev_split"]), abs=2e-4), row
            compared += 1
    assert compared == 99


@pytest.mark.parametrize("row", rows_of("edges"), ids=lambda row: "-".join(list(row.values())[:-1]))
def test_edges_match(row: Row) -> None:
    assert chart_for(rules_of(row)).edge == pytest.approx(float(row["edge"]), abs=1e-6)


def test_charts_match_in_every_cell() -> None:
    for row in rows_of("charts"):
        chart = chart_for(rules_of(row))
        rows = {"hard": chart.hard, "soft": chart.soft, "pair": chart.pairs}[row["kind"]]
        cells = tuple(cell for key, cell in row.items() if key.startswith("up_"))
        assert rows[int(row["value"])] == cells, row


ADDED = (Path(__file__).parent / "reference" / "added_rules.jsonl").read_text().splitlines()


@pytest.mark.parametrize("case", [*map(json.loads, ADDED)], ids=lambda case: str(case["rules"]))
def test_the_less_usual_rules_match(case: dict) -> None:
    rules = Rules(**case["rules"])
    assert chart_for(rules).edge == pytest.approx(case["edge"], abs=1e-9)
    for hand in case["hands"]:
        odds = evaluate(position(rules, hand["hand"], hand["dealer"], hand["seen"]))
        assert odds.ev == pytest.approx(hand["ev"], abs=1e-9), hand


def test_original_bets_only_gives_the_edge_of_the_peek() -> None:
    peek = Rules(split_hands=2, surrender=False)
    late = replace(peek, hole_card=False, original_bets_only=True)
    assert chart_for(late).edge == pytest.approx(chart_for(peek).edge, abs=1e-12)
