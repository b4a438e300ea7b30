"""Single rounds that blackjack programs tend to get wrong, typed into the real command."""

import json

import pytest

from tests.client.cli.invoking import in_process
from tests.processes import records

TRAPS = {
    "several_aces_leave_one_soft": ({}, "A T A 7 A 6", "10 h h s", 10),
    "s17_dealer_stops_on_ace_six": ({}, "T 6 7 A 4", "10 s", 0),
    "h17_dealer_draws_to_ace_six": ({"dealer_hits_soft_17": True}, "T 6 7 A 4", "10 s", -10),
    "split_aces_get_one_card_and_no_natural": ({}, "A 9 A T K 5", "10 p", 0),
    "an_all_in_loss_is_taken_once": ({"starting_chips": 10}, "T T 8 9", "10 s", -10),
    "insurance_cancels_the_loss_to_a_natural": ({}, "T A 9 K", "10 y", 0),
    "insuring_a_natural_is_even_money": ({}, "A A K 9", "10 y", 10),
    "refused_bets_are_free": ({}, "T T T 9", "0 -10 nan true 1001 4 501 10 s", 10),
    "a_pair_that_hit_cannot_split": ({}, "4 T 4 7 2", "10 h p s", -10),
    "three_to_two_keeps_the_half_chip": ({}, "A 9 K 7", "5", 7.5),
    "two_naturals_push": ({}, "A K K A", "10", 0),
    "two_aces_and_a_king_make_twelve": ({}, "A 6 A T K 9", "10 h s", 10),
    "resplitting_aces_is_a_choice": ({"resplit_aces": True}, "A 6 A T A 9 T", "10 p s", 20),
    "a_european_natural_takes_the_double": ({"base": "european"}, "6 T 5 9 A", "10 d", -20),
}


@pytest.mark.parametrize(("changes", "cards", "answers", "net"), TRAPS.values(), ids=TRAPS)
def test_round(tmp_path, changes, cards, answers, net):
    rules = tmp_path / "house.toml"
    changes = {"base": "casino"} | changes
    rules.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in changes.items()))

    result = in_process(
        "play", "--rules", rules, "--cards", cards, "--rounds", 1, "--json", typed=answers.split()
    )

    assert result.returncode == 0
    [record] = records(result.stdout)
    [seat] = record["seats"]
    assert (seat["net"], seat["chips"]) == (net, changes.get("starting_chips", 1000) + net)
