"""A table's chips: one account for each player, and a ledger entry for each movement."""

from typing import Literal

import msgspec

from upcard_protocol.chips import TENTHS_PER_CHIP, Chips, Tenths, to_chips
from upcard_protocol.rules import Rules
from upcard_protocol.tally import RESULT_OF
from upcard_protocol.wire import Value
from upcard_server.game.round import Box

MovementKind = Literal["buy_in", "rebuy", "round", "match"]


class Score(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What standings go by."""

    net: Tenths = 0
    lead: int = 0
    """Hands won less hands lost."""
    rebuys: int = 0

    def add(self, box: Box) -> None:
        """Count a settled round."""
        self.net += box.net
        for hand in box.hands:
            self.lead += RESULT_OF[hand.outcome or "push"]

    def shown(self, rules: Rules) -> Chips:
        """Net winnings or, without betting, wins less losses."""
        return to_chips(self.net) if rules.betting else self.lead


class Account(Score, kw_only=True):
    """A player's chips and lifetime score at one table."""

    chips: Tenths = 0
    set_aside: Tenths = 0
    """Chips that the house is holding until a match ends."""


class Movement(Value, frozen=True):
    """Chips that went from a player to the house (`staked`) and the other way (`paid`)."""

    name: str
    kind: MovementKind
    round: int
    staked: Tenths
    paid: Tenths


class Bank:
    """The only place where chips move. The accounts and the house always add up to nothing."""

    def __init__(self, accounts: dict[str, Account], house: Tenths) -> None:
        self.accounts = accounts
        self.house = house
        self.movements: list[Movement] = []
        self.changed: set[str] = set()

    def open(self, name: str, rules: Rules) -> None:
        """Give a newcomer the starting chips. Someone who has sat here before keeps their own."""
        if name not in self.accounts:
            self.accounts[name] = Account()
            self._set_chips(name, "buy_in", rules.starting_chips * TENTHS_PER_CHIP)

    def can_bet(self, name: str, rules: Rules) -> bool:
        """Whether the player has the minimum bet."""
        return self.accounts[name].chips >= rules.min_bet * TENTHS_PER_CHIP

    def rebuy(self, name: str, rules: Rules) -> None:
        """Set the player's chips to the starting amount."""
        self.accounts[name].rebuys += 1
        self._set_chips(name, "rebuy", rules.starting_chips * TENTHS_PER_CHIP)

    def settle(self, box: Box, round_number: int) -> None:
        """Take a seat's stakes and pay it, in one movement."""
        name = box.entry.name
        self.accounts[name].add(box)
        self._move(Movement(name, "round", round_number, box.staked, box.staked + box.net))

    def level(self, name: str, rules: Rules) -> None:
        """Start the player on the starting chips for a match, setting any more aside."""
        account, level = self.accounts[name], rules.starting_chips * TENTHS_PER_CHIP
        account.set_aside += max(account.chips - level, 0)
        self._set_chips(name, "match", level)

    def return_set_aside(self, name: str) -> None:
        """Give back what `level` set aside."""
        account = self.accounts[name]
        set_aside, account.set_aside = account.set_aside, 0
        self._set_chips(name, "match", account.chips + set_aside)

    def _set_chips(self, name: str, kind: MovementKind, chips: Tenths) -> None:
        change = chips - self.accounts[name].chips
        self._move(Movement(name, kind, 0, max(-change, 0), max(change, 0)))

    def _move(self, movement: Movement) -> None:
        change = movement.paid - movement.staked
        self.accounts[movement.name].chips += change
        self.house -= change
        self.changed.add(movement.name)
        if movement.staked or movement.paid:
            self.movements.append(movement)
