"""Any rules, any shoe, any legal moves, audited by code that shares nothing with the game's."""

from collections import Counter
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.budgets import examples
from tests.simulation import reference
from upcard_protocol.events import DEALER, Dealt, HoleShown, Refilled
from upcard_protocol.rules import Rules
from upcard_server.game.catalogue import SavedRound, open_game
from upcard_server.game.chance import Chance, seeded_secrets
from upcard_server.game.round import Entry, SavedShoe
from upcard_server.table.bank import Account, Bank

MAX_DECISIONS_FOR_A_SEAT = 100
MOSTLY = st.sampled_from([True, True, True, False])


@st.composite
def rule_sets(draw):
    hole_card = draw(st.booleans())
    early = draw(st.sampled_from(["never", "ten", "any"]))
    return Rules(
        decks=draw(st.integers(1, 8)),
        shuffle_every=draw(st.sampled_from([0, 2])),
        penetration=draw(st.sampled_from([1.0, 0.75, 0.1])),
        dealer_hits_soft_17=draw(st.booleans()),
        hole_card=hole_card,
        betting=draw(MOSTLY),
        blackjack_pays=draw(st.sampled_from(["3:2", "6:5", "1:1", "2:1"])),
        double=draw(st.sampled_from(["any", "9-11", "10-11", "never"])),
        double_after_split=draw(st.booleans()),
        split_hands=draw(st.sampled_from([4, 3, 2, 1])),
        resplit_aces=draw(st.booleans()),
        surrender=early != "never" or (hole_card and draw(st.booleans())),
        early_surrender=early,
        charlie=draw(st.sampled_from([0, 5, 5, 6, 7])),
        hit_split_aces=draw(st.booleans()),
        original_bets_only=draw(st.booleans()),
        burn=draw(st.integers(0, 5)),
        insurance=draw(st.booleans()),
    )


def exact(chips):
    return Fraction(str(chips))


def value(card):
    return reference.total([card])


def is_natural(cards):
    return len(cards) == 2 and reference.total(cards) == 21


def is_soft(cards):
    return reference.total(cards) != sum(value(card) % 11 or 1 for card in cards)


def legal_moves(rules, cards, hands_held, can_pay, up):
    two, total = len(cards) == 2 and rules.betting, reference.total(cards)
    split_ace = hands_held > 1 and cards[0][0] == "A"
    hard = 0 if is_soft(cards) else total
    doubles = {"any": True, "9-11": 9 <= hard <= 11, "10-11": 10 <= hard <= 11, "never": False}
    may_double = doubles[rules.double] and (hands_held == 1 or rules.double_after_split)
    may_split = value(cards[0]) == value(cards[1]) and hands_held < rules.split_hands
    allowed = {
        "stand": True,
        "hit": rules.hit_split_aces or not split_ace,
        "double": two and can_pay and may_double and not split_ace,
        "split": two and can_pay and may_split and (rules.resplit_aces or not split_ace),
        "surrender": two and rules.surrender and hands_held == 1 and (rules.hole_card or up < 10),
    }
    finished = total >= 21 or len(cards) == rules.charlie
    return {move for move in allowed if allowed[move] and not finished}


def may_surrender_early(rules, cards, up):
    against = {"never": [], "ten": [10], "any": [10, 11]}[rules.early_surrender]
    return rules.betting and up in against and not is_natural(cards)


def play_checking_offers(playing, rules, rng):
    turns, answers = [], {"surrender": {}, "insurance": {}, "move": {}}
    while playing.run():
        up = value(playing.dealer.cards[0])
        seat = rng.choice(sorted(playing.asks))
        ask, box = playing.asks[seat], playing.boxes[seat]
        assert answers["surrender"].get(seat) != "yes"
        if ask.kind == "move":
            assert len(playing.asks) == 1
            turns.append((seat, ask.hand))
            bet, insured = box.entry.bet, answers["insurance"].get(seat) == "yes"
            staked = sum(hand.bet for hand in box.hands) + (Fraction(bet, 2) if insured else 0)
            can_pay = Fraction(box.entry.chips, 10) - staked >= bet
            legal = legal_moves(rules, box.hands[ask.hand].cards, len(box.hands), can_pay, up)
            assert set(ask.options) == legal and len(legal) > 1
        elif ask.kind == "insurance":
            assert not turns and rules.insurance and up == 11
        else:
            assert not turns and not answers["insurance"]
        keen = [move for move in ask.options if move in ("split", "hit")]
        choice = rng.choice([*ask.options, *keen, *keen[1:] * 4])
        answers[ask.kind][seat] = choice
        playing.answer(seat, choice)
        assert len(turns) < MAX_DECISIONS_FOR_A_SEAT * len(playing.boxes)
    assert turns == sorted(turns)
    up = value(playing.dealer.cards[0])
    for seat, box in playing.boxes.items():
        dealt = box.hands[0].cards[:2] if len(box.hands) == 1 else ()
        assert (seat in answers["surrender"]) == may_surrender_early(rules, dealt, up)


def audit_dealer(record, rules):
    def must_draw(cards):
        total = reference.total(cards)
        return total < 17 or (total == 17 and is_soft(cards) and rules.dealer_hits_soft_17)

    cards = record.dealer.cards
    waiting = any(
        reference.total(hand.cards) <= 21
        and seat.moves != ("surrender",)
        and len(hand.cards) != rules.charlie
        and not (len(seat.hands) == 1 and is_natural(hand.cards))
        for seat in record.seats
        for hand in seat.hands
    )
    assert record.dealer.total == reference.total(cards)
    assert all(must_draw(cards[:count]) for count in range(2, len(cards)))
    assert not must_draw(cards) if waiting else len(cards) == 2
    if rules.hole_card and is_natural(cards):
        early = {("surrender",)} if rules.early_surrender != "never" else set()
        assert {seat.moves for seat in record.seats} <= {(), *early}


def audit_chips(record, entries, rules, bank):
    for seat, entry in zip(record.seats, entries, strict=True):
        won = reference.winnings(seat, record.dealer.cards, rules)
        stakes = 1 + seat.moves.count("split") + seat.moves.count("double")
        assert exact(seat.net) == won
        assert seat.insurance or sum(exact(hand.net) for hand in seat.hands) == won
        assert exact(seat.chips) == Fraction(entry.chips, 10) + won >= 0
        assert exact(seat.chips) == Fraction(bank.accounts[seat.seat].chips, 10)
        assert exact(seat.insurance) in (0, Fraction(entry.bet, 2))
        assert sum(hand.bet for hand in seat.hands) == entry.bet * stakes
        assert all(hand.total == reference.total(hand.cards) for hand in seat.hands)
    assert bank.house + sum(account.chips for account in bank.accounts.values()) == 0


def audit_cards(record, events, rules, shoe):
    hands = [record.dealer, *(hand for seat in record.seats for hand in seat.hands)]
    on_table = Counter(card for hand in hands for card in hand.cards)
    hole = [event.card for event in events if isinstance(event, HoleShown)]
    dealt = [event for event in events if isinstance(event, Dealt)]
    drawn = [event.card or hole[0] for event in dealt]
    unused = reference.shoe_order(shoe.secret, rules.decks)[shoe.position :]
    seats = [seat.seat for seat in record.seats]
    assert Counter(drawn) == on_table
    assert shoe.position == rules.burn or shoe.rounds
    assert drawn[: len(unused)] == unused[: len(drawn)]
    assert max(on_table.values()) <= rules.decks + events.count(Refilled(new_deck=True))
    assert [event.seat for event in dealt][: 2 * len(seats) + 1] == [*seats, DEALER, *seats]


@settings(max_examples=examples(200))
@given(
    rules=rule_sets(),
    purses=st.dictionaries(st.integers(1, 7), st.integers(10, 3000), min_size=1),
    rng=st.randoms(use_true_random=True),
)
def test_every_round_ends_in_turn_order_with_cards_and_chips_accounted_for(rules, purses, rng):
    chance, events = Chance(seeded_secrets(rng.random())), []
    game = open_game(rules, SavedShoe(chance.next_secret()), chance, events)
    accounts = {seat: Account(chips=purse * rules.betting) for seat, purse in purses.items()}
    bank = Bank("table", accounts, -sum(account.chips for account in accounts.values()))
    for number in range(1, 13):
        entries = []
        for seat, account in sorted(accounts.items()):
            if rules.betting and account.chips < 10:
                bank.rebuy(seat, rules)
            most = max(account.chips // 10 // rng.choice([1, 3, 10]), 1)
            bet = rng.randint(1, most) if rules.betting else 0
            entries.append(Entry(seat, str(seat), account.chips, bet, person=seat))
        if game.shuffle_due(len(entries)):
            game = open_game(rules, SavedShoe(chance.next_secret()), chance, events)
        events.clear()
        shoe, playing = game.save(), game.deal(entries)

        play_checking_offers(playing, rules, rng)

        record = playing.record("table", number, False)
        for box in playing.boxes.values():
            bank.settle(box, "table", number)
        audit_cards(record, events, rules, shoe)
        audit_dealer(record, rules)
        audit_chips(record, entries, rules, bank)
    _, replayed = SavedRound(rules, shoe, tuple(entries), tuple(playing.journal)).replay(chance, [])
    assert replayed.record("table", number, False) == record
