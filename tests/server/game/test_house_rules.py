"""Charlie, hitting split aces, early surrender, original bets only, and burn cards."""

import pytest

from tests.server.game.dealing import Deal, entries, house, new_game
from tests.simulation import reference
from upcard_protocol.cards import DECK, NO_CARDS
from upcard_protocol.events import Peeked
from upcard_protocol.words import seat_result
from upcard_server.game.catalogue import SavedRound, open_game
from upcard_server.game.chance import Chance
from upcard_server.game.round import SavedShoe

NO_PEEK = {"hole_card": False, "surrender": False}


def said(deal):
    return seat_result(deal.seat, deal.record, deal.rules)


def test_a_charlie_stands_by_itself_and_beats_a_higher_total():
    deal = Deal("2 T 3 T 2 2 3", "hit hit hit", charlie=5)
    assert (deal.outcomes, deal.seat.net, said(deal)) == (["win"], 10, "5-card Charlie: +10")


def test_the_dealer_does_not_draw_for_a_charlie():
    assert Deal("2 T 3 6 2 2 3", "hit hit hit", charlie=5).dealer == "T 6"


def test_a_hand_one_card_short_of_a_charlie_is_ordinary():
    assert Deal("2 T 3 T 2 2 3", "hit hit hit stand", charlie=6).outcomes == ["lose"]


def test_a_fifth_card_that_busts_is_no_charlie():
    assert Deal("2 T 3 T 4 5 T", "hit hit hit", charlie=5).outcomes == ["bust"]


def test_a_charlie_wins_after_a_split_and_beats_a_drawn_21():
    deal = Deal("2 T 2 6 3 2 2 3 T 5", "split hit hit hit stand", charlie=5)
    assert (deal.dealer, deal.outcomes) == ("T 6 5", ["win", "lose"])


def test_only_a_natural_beats_a_charlie():
    assert Deal("2 T 3 2 2 3 A", "hit hit hit", charlie=5, **NO_PEEK).outcomes == ["lose"]


def test_split_aces_may_hit_but_not_double():
    deal = Deal("A 6 A T 5 2 T 4", "split", hit_split_aces=True)
    assert deal.offer == {"hit", "stand"}
    deal.answer("hit stand")
    assert (deal.hands, deal.seat.net) == (["A 5 2", "A T"], 0)


def test_split_aces_that_may_hit_split_again_only_if_that_is_allowed_too():
    assert Deal("A 6 A T A", "split", hit_split_aces=True).offer == {"hit", "stand"}
    assert "split" in Deal("A 6 A T A", "split", hit_split_aces=True, resplit_aces=True).offer


@pytest.mark.parametrize(
    ("rule", "up", "kind"),
    [
        ("ten", "K", "surrender"),
        ("ten", "A", "insurance"),
        ("any", "A", "surrender"),
        ("any", "9", "move"),
        ("never", "K", "move"),
    ],
)
def test_early_surrender_is_asked_against_the_cards_that_the_rule_names(rule, up, kind):
    assert Deal(f"T {up} 6 7", early_surrender=rule).asked == {1: kind}


def test_every_seat_without_a_natural_is_asked_at_once_and_before_the_peek():
    deal = Deal("T A 9 T 6 K 7 7", seats=(1, 2, 3), early_surrender="ten")
    assert deal.asked == {1: "surrender", 3: "surrender"}
    assert not deal.told(Peeked)


def test_early_surrender_saves_half_from_a_natural_and_skips_insurance():
    deal = Deal("T 9 A 6 7 K", "yes no", seats=(1, 2), early_surrender="any")
    assert deal.asked == {2: "insurance"}
    deal.answer("no")
    assert [(seat.moves, seat.net) for seat in deal.record.seats] == [
        (("surrender",), -5),
        ((), -10),
    ]


def test_a_seat_that_surrendered_early_gets_no_turn_and_one_that_did_not_may_still_surrender():
    deal = Deal("T 9 T 6 7 7", "yes no", seats=(1, 2), early_surrender="ten")
    assert deal.asked == {2: "move"} and "surrender" in deal.offer


def test_with_no_hole_card_the_ordinary_surrender_is_only_against_2_to_9():
    rules = {"early_surrender": "ten", "hole_card": False, "insurance": False}
    assert "surrender" in Deal("T 9 6", **rules).offer
    assert "surrender" not in Deal("T T 6", "no", **rules).offer
    assert "surrender" not in Deal("T A 6", **rules).offer


def test_without_betting_nobody_is_asked_to_surrender():
    assert Deal("T T 6 7", early_surrender="any", betting=False).asked == {1: "move"}


def test_a_late_natural_takes_only_the_first_bet_even_from_a_bust_hand():
    play = ("8 T 8 3 9 7 K A", "split double hit")
    assert Deal(*play, **NO_PEEK).seat.net == -30
    deal = Deal(*play, original_bets_only=True, **NO_PEEK)
    assert (deal.seat.net, [hand.net for hand in deal.seat.hands]) == (-10, [-10, 0])
    assert said(deal) == "dealer has blackjack, which takes only the first bet: -10, 0"


def test_added_bets_are_lost_to_any_other_21():
    deal = Deal("5 T 6 9 5 6", "double", original_bets_only=True, **NO_PEEK)
    assert (deal.dealer, deal.seat.net) == ("T 5 6", -20)


def test_insurance_still_pays_when_added_bets_go_back():
    assert Deal("5 A 6 9 K", "yes double", original_bets_only=True, **NO_PEEK).seat.net == 0


def test_burned_cards_are_the_first_of_the_order_and_stay_unseen():
    game = new_game(house(burn=3))
    assert (game.view().left, game.view().seen, game.save().position) == (309, NO_CARDS, 3)
    dealt = game.deal(entries([1]))
    dealt.run()
    assert dealt.boxes[1].hands[0].cards[0] == reference.shoe_order(game.save().secret, 6)[3]
    resumed = open_game(house(burn=3), SavedShoe(game.save().secret, 6), Chance(bytes), [])
    assert (resumed.view().left, sum(resumed.view().seen)) == (306, 3)


def test_burned_cards_count_towards_penetration():
    for burn, due in ((0, None), (2, "penetration")):
        assert (
            Deal("T 9 T 9", "stand", decks=1, penetration=0.1, burn=burn).game.shuffle_due(1) == due
        )


@pytest.mark.parametrize("named", [47, 50, 52])
def test_named_cards_come_after_the_burn_and_are_never_burned(named):
    shoe = new_game(house(decks=1, burn=5), " ".join(DECK[:named])).shoe
    assert tuple(shoe.draw() for _ in range(named)) == DECK[:named]


def test_a_dry_shoe_takes_its_burned_cards_back_without_counting_them():
    shoe = new_game(house(decks=1, burn=5)).shoe
    for _ in range(47):
        shoe.draw_face_up()
    shoe.begin_round()
    shoe.draw_face_up()
    assert sorted(shoe.seen) == [0] * 12 + [1]


def test_a_record_lists_every_decision_in_order_with_the_cards_that_followed():
    cards = "8S TS AH 8D 7C 7D 3C 9H 5D"
    deal = Deal(cards, "no no yes no split double stand", seats=(1, 2), early_surrender="any")
    deal.round.answer(2, "stand", forced=True)
    assert deal.record.decisions == "1k 2k 1i 2n 1p3C 1d9H5D 1s 2s!"


def test_a_replay_remembers_which_answers_the_table_gave():
    game = new_game(house(), seed=3)
    start, dealt = game.save(), game.deal(entries([1]))
    while dealt.run():
        dealt.answer(1, "stand" if dealt.asks[1].kind == "move" else "no", forced=True)
    saved = SavedRound(house(), start, tuple(entries([1])), tuple(dealt.journal))
    assert saved.replay(Chance(bytes), [])[1].record("t", 1, False).decisions == "1s!"
