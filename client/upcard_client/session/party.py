"""What a session knows of the party beyond its own table's view."""

from collections.abc import Callable

from upcard_client.session.client import Client
from upcard_client.session.narration import Remark
from upcard_protocol.commands import GetParty
from upcard_protocol.messages import Chances, Party
from upcard_protocol.text import counted, listed

_ALONE = "You are alone here. To join friends, type /tables and see who sits where."


class PartyNews:
    """Keeps the latest `Party` and `Chances` from the server, and logs their news with `tell`."""

    def __init__(self, client: Client, tell: Callable[[Remark], None], is_host: bool) -> None:
        self.latest: Party | None = None
        self._client, self._tell = client, tell
        self._chances: Chances | None = None
        self._awaiting: list[Callable[[Party], object]] = []
        self._checks_other_tables = is_host
        """Whether to look, as each round starts, for tables that still wait for a first deal."""

    @property
    def chances(self) -> dict[str, float]:
        """For a spectator of a stage's last hand: each player's chance of going through."""
        view, latest = self._client.view, self._chances
        is_current = latest and (latest.table, latest.round) == (view.name, view.round)
        return latest.chances if latest and is_current and view.phase == "playing" else {}

    @property
    def waiting_tables(self) -> list[str]:
        """The tables at which people sit and wait for more to come."""
        tables = self.latest.tables if self.latest else ()
        return [table.name for table in tables if table.wait_for and table.players]

    def ask(self, on_reply: Callable[[Party], object]) -> None:
        """Ask who sits where and how everybody stands, and act on the reply."""
        if self._client.up:
            self._awaiting.append(on_reply)
            self.refresh()

    def refresh(self) -> None:
        self._client.send(GetParty())

    def absorb(self, update: Party | Chances) -> None:
        if isinstance(update, Chances):
            self._chances = update
            return
        self.latest = update
        awaiting, self._awaiting = self._awaiting, []
        for text in update.news:
            self._announce(text)
        for on_reply in awaiting:
            on_reply(update)

    def arrived(self) -> None:
        """We are at another table, which may belong to another party."""
        view, self.latest = self._client.view, None
        people = [seat.name for seat in view.seats if not seat.robot]
        if people == [self._client.name] and view.copies > 1 and not view.tournament:
            self._announce(_ALONE)

    def round_started(self) -> None:
        """If guests at other tables still wait for a first deal, remind the host to start them."""
        if self._checks_other_tables and self._client.view.copies > 1:
            self.ask(self._offer_to_start)

    def _offer_to_start(self, party: Party) -> None:
        self._checks_other_tables = any(table.wait_for for table in party.tables)
        if waiting := self.waiting_tables:
            where = listed(waiting) if len(waiting) < 3 else counted(len(waiting), "table")
            self._announce(f"Guests at {where} wait for more. Type /start to deal.")

    def _announce(self, text: str) -> None:
        self._tell(Remark(text, "notice", "news"))
