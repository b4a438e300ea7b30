"""What a plan does with a view."""

import pytest
from msgspec.structs import replace

from tests.client.study.plans.views import CASINO, facing, seen
from upcard_client.study.coach.chart import Row
from upcard_client.study.plans.built_in import HI_LO
from upcard_client.study.plans.chart_file import parse_chart
from upcard_client.study.plans.counts import SYSTEMS, system_with
from upcard_client.study.plans.plan import Plan, Steps
from upcard_client.study.plans.player import PlanPlayer
from upcard_protocol.strategy import View

pytestmark = pytest.mark.usefixtures("charts")


def after(ranks, rules=CASINO, chips=1000):
    return View(rules, chips, seen(ranks))


def chart_player(**rows):
    lines = [",2,3,4,5,6,7,8,9,T,A", *(label + f",{cell}" * 10 for label, cell in rows.items())]
    return PlanPlayer(Plan(parse_chart({"": "\n".join(lines)})))


@pytest.mark.parametrize(
    ("system", "ranks", "running", "count"),
    [
        ("hi-lo", "K", -1, -1),
        ("hi-lo", "22222", 5, 0),
        ("hi-lo", "222222", 6, 1),
        ("halves", "5" * 8, 12, 2),
        ("halves", "9", -0.5, -1),
        ("ko", "", -20, -20),
        ("ko", "777A", -18, -18),
    ],
)
def test_a_count_is_rounded_down(system, ranks, running, count):
    assert SYSTEMS[system].running(after(ranks)) == running
    assert SYSTEMS[system].count(after(ranks)) == count


def test_only_ko_is_unbalanced_and_other_such_tags_start_at_zero():
    assert [name for name, system in SYSTEMS.items() if not system.balanced] == ["ko"]
    assert system_with((0.5,) * 10).count(after("AKQ")) == 1


def test_a_bet_follows_the_ramp_as_far_as_the_limit_and_the_chips():
    player = PlanPlayer(Plan(bets=Steps.of({0: 0, 1: 2.4, 2: 200})))
    assert [player.bet(after(ranks)) for ranks in ("K", "", "2" * 6, "2" * 12)] == [0, 0, 12, 500]
    assert player.bet(after("2" * 12, chips=77.5)) == 77


def test_insurance_is_taken_from_its_count():
    assert [PlanPlayer(HI_LO).insure(after("2" * low)) for low in (17, 18)] == [False, True]
    assert not PlanPlayer(Plan()).insure(after("2" * 24))


def test_a_play_holds_from_its_count_and_the_lowest_holds_below():
    player = PlanPlayer(HI_LO)
    moves = [
        player.move(facing("T42", "K", shown=shown)) for shown in ("K" * 40, "K", "", "2" * 24)
    ]
    assert moves == ["hit", "hit", "stand", "stand"]
    assert player.move(facing("T6", "K")) == "surrender"
    assert player.move(facing("TQ", "6", shown="2" * 24)) == "split"


def test_a_hard_row_does_not_apply_to_a_pair_that_may_be_split():
    for player in (PlanPlayer(HI_LO), chart_player(hard16="S")):
        assert player.move(facing("88", "T")) == "split"
        assert player.move(facing("88", "T", hands_held=4)) == "stand"


def test_a_chart_file_is_played_and_basic_strategy_fills_its_gaps():
    player = chart_player(hard11="D", hard16="S", pair8="N", pair6="P", pairA="H")
    assert player.move(facing("65", "A")) == "double"
    assert player.move(facing("623", "A")) == "hit"
    assert player.move(facing("88", "7")) == "stand"
    assert player.move(facing("66", "5", hands_held=4)) == "stand"
    assert player.move(facing("A7", "4")) == "double"
    assert (
        player.move(facing("AA", "4", replace(CASINO, resplit_aces=True), hands_held=2)) == "stand"
    )


def test_a_play_leaves_alone_the_cell_that_charlie_changes():
    rules = replace(CASINO, decks=1, charlie=5, split_hands=1)
    stands = Steps.of({0: "S"})
    player = PlanPlayer(Plan(plays={(Row("hard", 13), 2): stands, (Row("hard", 13), 10): stands}))
    assert player.move(facing("2344", "2", rules)) == "hit"
    assert player.move(facing("2344", "T", rules)) == "stand"
    assert chart_player(hard13="S").move(facing("2344", "2", rules)) == "stand"


def test_early_surrender_is_basic_strategys_and_the_plans_own():
    rules = replace(CASINO, decks=1, split_hands=1, early_surrender="any")
    player = PlanPlayer(Plan(plays={(Row("hard", 12), 10): Steps.of({0: "H", 1: "Rh"})}))
    assert player.surrender_early(facing("T7", "A", rules))
    assert not player.surrender_early(facing("T2", "T", rules))
    assert player.surrender_early(facing("T2", "T", rules, shown="22"))
