"""What somebody who has never played is taught: a line for each topic, and when each is due."""

from upcard_protocol.rules import Rules
from upcard_protocol.view import SeatView, TableView

_DUEL = {
    "goal": "Race the dealer to 21. Whoever goes over loses.",
    "cards": "Each draw is a number from 1 to 11.",
    "dealer": "The dealer goes first each turn, and draws until past 17.",
    "hit": "Hit draws another number.",
    "stand": "Stand draws nothing this turn.",
    "push": "A push is a tie: you both stand on the same total.",
}
_TOURNAMENT = {
    "button": "The button bets and plays first, and moves on each hand. Later seats see the bets.",
    "sealed": "On the last hand all bet at once, in secret. Bet what you need to go through.",
}


def lessons_for(rules: Rules) -> dict[str, str]:
    """The line for each topic that can come up under these rules, in the order for reading."""
    if rules.game == "duel":
        return _DUEL
    soft_17 = ", and on a soft 17 too" if rules.dealer_hits_soft_17 else ""
    pays = f", and pays {rules.blackjack_pays}" if rules.betting else ""
    bet_back = ", and you keep your bet" if rules.betting else ""
    lines = {
        "goal": "Get closer to 21 than the dealer, without going over.",
        "cards": "Number cards count their number, J, Q and K count 10, and an ace 1 or 11.",
        "soft": "Soft means that your ace counts 11. It can drop to 1, so one hit cannot bust you.",
        "dealer": f"The dealer plays last, and has no choice: draws on 16 or less{soft_17}.",
        "blackjack": f"A blackjack is 21 on your first two cards. It beats any other 21{pays}.",
        "push": f"A push is a tie with the dealer. Nobody wins{bet_back}.",
        "charlie": f"A Charlie is {rules.charlie} cards without going over 21. It wins here.",
        "hit": "Hit takes another card. You may hit again, but over 21 you lose at once.",
        "stand": "Stand keeps the cards that you have, and ends your turn.",
        "double": "Double doubles your bet for exactly one more card. It is best on 10 or 11.",
        "split": "Split makes a pair into two hands, each with a bet. It suits aces and eights.",
        "surrender": "Surrender gives up a bad hand, and you get half your bet back.",
        "insurance": "Insurance is a bet that the dealer has blackjack. It loses in the long run.",
    }
    possible = {
        "charlie": rules.charlie > 0,
        "double": "double" in rules.moves,
        "split": "split" in rules.moves,
        "surrender": "surrender" in rules.moves or rules.surrenders_early(10),
        "insurance": rules.offers_insurance,
    }
    return {topic: line for topic, line in lines.items() if possible.get(topic, True)}


def lessons_at(table: TableView) -> dict[str, str]:
    """The lines for this table's rules, and for its tournament if there is one."""
    return lessons_for(table.rules) | (_TOURNAMENT if table.tournament else {})


def topics_due(seat: SeatView | None, table: TableView) -> tuple[str, ...]:
    """The topics that fit this seat's moment. A front end teaches the first that is still unread.

    A chance that seldom comes, such as a split, goes before what can be taught on any hand.
    """
    if seat is None:
        return ()
    question, outcomes = seat.question or seat.ahead, [hand.outcome for hand in seat.hands]
    race = table.tournament and table.tournament.race
    if race and (table.phase == "betting" or (race.sealed and question and question.kind == "bet")):
        topics = ["sealed"] if race.sealed else ["button"]
    elif question and question.kind == "move":
        pair = ["split"] if "split" in question.options else []
        soft = ["soft"] if seat.hands[question.hand].soft else []
        topics = ["goal", *pair, "hit", "stand", *soft, "cards", *question.options, "charlie"]
    elif question and question.is_turn:
        topics = [question.kind]
    elif outcomes and all(outcomes):
        topics = [*filter(None, outcomes), "dealer", "goal", "cards"]
    else:
        topics = ["goal", "cards"]
    lessons = lessons_at(table)
    return tuple(topic for topic in dict.fromkeys(topics) if topic in lessons)


def house_rules(rules: Rules) -> tuple[str, ...]:
    """A sentence for each rule that a player may need and that the table's summary leaves out."""
    if rules.game == "duel":
        return ()
    limits = f"{rules.min_bet} to {rules.max_bet}" if rules.max_bet else f"{rules.min_bet} or more"
    totals = "any two cards" if rules.double == "any" else rules.double.replace("-", " to ")
    after_split = "also" if rules.double_after_split else "but not"
    aces = "may hit" if rules.hit_split_aces else "get one card each"
    again = "may" if rules.resplit_aces else "may not"
    early = "a ten or an ace" if rules.surrenders_early(1) else "a ten"
    lost = "only your first bet" if rules.original_bets_only else "doubles and splits too"
    shuffle = f"once {rules.penetration:.0%} of them have been dealt"
    if rules.shuffle_every:
        rounds = "round" if rules.shuffle_every == 1 else f"{rules.shuffle_every} rounds"
        shuffle = f"after every {rounds}, or sooner if they run low"
    moves, splits = rules.moves, "split" in rules.moves
    raises = splits or "double" in moves
    sentences = {
        f"You start with {rules.starting_chips} chips, and bet {limits}.": rules.betting,
        f"You may double on {totals}.": "double" in moves and not splits,
        f"You may double on {totals}, {after_split} after a split.": "double" in moves and splits,
        f"You may split to {rules.split_hands} hands. Split aces {aces}.": splits,
        f"Aces {again} be split again.": splits and rules.split_hands > 2,
        "You may surrender as your first move.": "surrender" in moves and rules.hole_card,
        "You may surrender against 2 to 9.": "surrender" in moves and not rules.hole_card,
        f"You may surrender early against {early}.": rules.surrenders_early(10),
        "Insurance is offered against an ace.": rules.offers_insurance,
        "The dealer checks for blackjack before you play.": rules.hole_card,
        "The dealer's second card comes after you have played.": not rules.hole_card,
        f"A dealer's blackjack takes {lost}.": not rules.hole_card and raises,
        f"The cards are shuffled {shuffle}.": True,
    }
    return tuple(sentence for sentence, holds in sentences.items() if holds)
