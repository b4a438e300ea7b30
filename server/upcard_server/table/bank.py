"""A table's chips: one account for each player, and a ledger entry for each movement."""

from typing import Literal

from upcard_protocol.chips import TENTHS_PER_CHIP, Tenths
from upcard_protocol.rules import Rules
from upcard_protocol.view import Ending, Standing
from upcard_protocol.wire import Value
from upcard_server.game.round import Box
from upcard_server.table.evening import EveningScore, highlights
from upcard_server.table.scores import Score, ranked

MovementKind = Literal["buy_in", "rebuy", "round", "match", "loan", "repayment"]


class Account(Score, kw_only=True):
    """A player's chips and lifetime score at one table."""

    chips: Tenths = 0
    set_aside: Tenths = 0
    """Chips that the house is holding until a match ends."""
    lent: Tenths = 0
    """Chips with which a match topped the player up."""
    evening: EveningScore | None = None
    """The last evening on which they played."""


class Movement(Value, frozen=True):
    """Chips that went from a player to the house (`staked`) and the other way (`paid`)."""

    name: str
    kind: MovementKind
    round: int
    staked: Tenths
    paid: Tenths


class Bank:
    """The only place where chips move. The accounts and the house always add up to nothing."""

    def __init__(self, accounts: dict[str, Account], house: Tenths, evening: int = 0) -> None:
        self.accounts = accounts
        self.house = house
        self.evening = evening
        self.movements: list[Movement] = []
        self.changed: set[str] = set()
        self._tonight = {
            name: account.evening
            for name, account in accounts.items()
            if account.evening and account.evening.evening == evening
        }
        self._standings: dict[bool, tuple[Standing, ...]] = {}
        """By `Rules.betting`. Every frame has them, and they change once a round."""

    def open(self, name: str, rules: Rules) -> None:
        """Give a newcomer the starting chips. Someone who has sat here before keeps their own."""
        if name not in self.accounts:
            self.accounts[name] = Account()
            self._transfer(name, "buy_in", rules.starting_chips * TENTHS_PER_CHIP)

    def can_bet(self, name: str, rules: Rules) -> bool:
        """Whether the player has the minimum bet."""
        return self.accounts[name].chips >= rules.min_bet * TENTHS_PER_CHIP

    def rebuy(self, name: str, rules: Rules) -> None:
        """Set the player's chips to the starting amount."""
        account = self.accounts[name]
        account.rebuys += 1
        self._score_tonight(name).rebuys += 1
        self._transfer(name, "rebuy", rules.starting_chips * TENTHS_PER_CHIP - account.chips)

    def settle(self, box: Box, round_number: int) -> None:
        """Take a seat's stakes and pay it, in one movement."""
        name = box.entry.name
        self.accounts[name].add(box)
        self._score_tonight(name).add(box)
        self._move(Movement(name, "round", round_number, box.staked, box.staked + box.net))

    def level(self, name: str, rules: Rules) -> None:
        """Start the player on the starting chips for a match: set any more aside, or lend."""
        account = self.accounts[name]
        short = rules.starting_chips * TENTHS_PER_CHIP - account.chips
        account.set_aside += max(-short, 0)
        account.lent += max(short, 0)
        self._transfer(name, "loan" if short > 0 else "match", short)

    def undo_levelling(self, name: str) -> None:
        """Give back what `level` set aside, and take back what it lent, as far as it is there."""
        account = self.accounts[name]
        if account.set_aside:
            self._transfer(name, "match", account.set_aside)
        if account.lent:
            self._transfer(name, "repayment", -min(account.lent, account.chips))
        account.set_aside = account.lent = 0

    def rename(self, old: str, new: str) -> None:
        """Put an account under another name. The store renames its row."""
        if old in self.accounts:
            self.accounts[new] = self.accounts.pop(old)
            self._tonight = {new if name == old else name: s for name, s in self._tonight.items()}
            self._standings.clear()
            self.changed = self.changed - {old} | {new}

    def standings(self, rules: Rules) -> tuple[Standing, ...]:
        """The evening so far."""
        if rules.betting not in self._standings:
            self._standings[rules.betting] = ranked(self._tonight.items(), rules, robots_last=True)
        return self._standings[rules.betting]

    def end_evening(self, rules: Rules) -> Ending | None:
        """Start everyone's score afresh. Returns how the evening went, if anyone played."""
        if not self._tonight:
            return None
        ending = Ending(self.standings(rules), highlights(self._tonight))
        self.evening += 1
        self._tonight, self._standings = {}, {}
        return ending

    def _score_tonight(self, name: str) -> EveningScore:
        self._standings.clear()
        if name not in self._tonight:
            self._tonight[name] = self.accounts[name].evening = EveningScore(evening=self.evening)
        return self._tonight[name]

    def _transfer(self, name: str, kind: MovementKind, to_player: Tenths) -> None:
        self._move(Movement(name, kind, 0, max(-to_player, 0), max(to_player, 0)))

    def _move(self, movement: Movement) -> None:
        change = movement.paid - movement.staked
        self.accounts[movement.name].chips += change
        self.house -= change
        self.changed.add(movement.name)
        # Even a repayment of nothing is entered, since it writes the loan off.
        if movement.staked or movement.paid or movement.kind == "repayment":
            self.movements.append(movement)
