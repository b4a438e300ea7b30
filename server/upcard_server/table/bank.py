"""A pit's chips: one account for each player, and a ledger entry for each movement."""

from typing import Literal, Self

from upcard_protocol.chips import TENTHS_PER_CHIP, Chips, Tenths, to_chips
from upcard_protocol.rules import Rules
from upcard_protocol.wire import Value
from upcard_server.game.round import NOBODY, Box, PersonId
from upcard_server.table.scores import EveningScore, MatchScore, Score

MovementKind = Literal["buy_in", "rebuy", "round", "match", "loan", "repayment", "merge"]


class Account(Score, kw_only=True):
    """A player's chips and lifetime score in one pit."""

    chips: Tenths = 0
    set_aside: Tenths = 0
    """Chips that the house is holding until a match ends."""
    lent: Tenths = 0
    """Chips with which a match topped the player up."""
    has_bet: bool = False
    """Until they have, their chips are the starting chips of whichever rules are in force."""
    evening: EveningScore | None = None
    """The last evening on which they played."""
    match: MatchScore | None = None
    """The last match that they entered."""

    def merge(self, other: Self) -> None:
        """Add the chips and lifetime score that the same player had in another pit."""
        self.absorb(other)
        self.chips += other.chips
        self.has_bet = True  # or the sum would be put back to the starting chips


class Movement(Value, frozen=True):
    """Chips that went from a player to the house (`staked`) and the other way (`paid`)."""

    table: str
    """Where the round was dealt. For any other movement it is the pit's name."""
    person: PersonId
    kind: MovementKind
    round: int = 0
    staked: Tenths = 0
    paid: Tenths = 0


class Bank:
    """The only place where chips move. The accounts and the house always add up to nothing."""

    def __init__(self, pit: str, accounts: dict[PersonId, Account], house: Tenths) -> None:
        self.accounts = accounts
        self.house = house
        self.in_round: dict[PersonId, str] = {}
        """Who holds cards, and at which table. Only that round's settlement moves their chips."""
        self.movements: list[Movement] = []
        self.changed: set[PersonId] = set()
        """Like `movements`, these accounts have yet to be stored."""
        self._pit = pit

    def buy_in(self, person: PersonId, rules: Rules) -> None:
        """Give the starting chips to somebody who has never bet here. Others keep their own."""
        if person not in self.accounts:
            self.accounts[person] = Account()
        elif self.accounts[person].has_bet or not rules.betting or person in self.in_round:
            return
        if short := self._short_of(person, rules.starting_chips):
            self._transfer(person, "buy_in", short)

    def chips_of(self, person: PersonId) -> Chips:
        return to_chips(self.accounts[person].chips)

    def can_bet(self, person: PersonId, rules: Rules) -> bool:
        return self.accounts[person].chips >= rules.min_bet * TENTHS_PER_CHIP

    def rebuy(self, person: PersonId, rules: Rules) -> None:
        """Set the player's chips to the starting amount."""
        self.accounts[person].rebuys += 1
        self._transfer(person, "rebuy", self._short_of(person, rules.starting_chips))

    def settle(self, box: Box, table: str, round_number: int) -> None:
        """Take a seat's stakes and pay it, in one movement."""
        person, staked = box.entry.person, box.staked
        account = self.accounts[person]
        account.add(box)
        account.has_bet |= staked > 0
        self._move(Movement(table, person, "round", round_number, staked, staked + box.net))

    def level(self, person: PersonId, chips: int) -> None:
        """Start the player on these chips for a match: set any more aside, or lend."""
        account, short = self.accounts[person], self._short_of(person, chips)
        account.set_aside, account.lent = max(-short, 0), max(short, 0)
        self._transfer(person, "loan" if short > 0 else "match", short)

    def undo_levelling(self, person: PersonId) -> None:
        """Give back what `level` set aside, and take back what it lent, as far as it is there."""
        account = self.accounts[person]
        if account.set_aside:
            self._transfer(person, "match", account.set_aside)
        if account.lent:
            self._transfer(person, "repayment", -min(account.lent, account.chips))
        account.set_aside = account.lent = 0

    def absorb(self, other: Self) -> None:
        """Take over another pit's accounts. Nobody at either may be in a round or a match."""
        for person, theirs in other.accounts.items():
            theirs.evening = theirs.match = None
            if (ours := self.accounts.setdefault(person, theirs)) is not theirs:
                ours.merge(theirs)
        self.house += other.house
        self.changed.update(other.accounts)
        self.movements += [*other.movements, Movement(other._pit, NOBODY, "merge")]

    def _short_of(self, person: PersonId, chips: int) -> Tenths:
        return chips * TENTHS_PER_CHIP - self.accounts[person].chips

    def _transfer(self, person: PersonId, kind: MovementKind, to_player: Tenths) -> None:
        self._move(Movement(self._pit, person, kind, 0, max(-to_player, 0), max(to_player, 0)))

    def _move(self, movement: Movement) -> None:
        change = movement.paid - movement.staked
        self.accounts[movement.person].chips += change
        self.house -= change
        self.changed.add(movement.person)
        # Even a repayment of nothing is entered, since it writes the loan off.
        if movement.staked or movement.paid or movement.kind == "repayment":
            self.movements.append(movement)
