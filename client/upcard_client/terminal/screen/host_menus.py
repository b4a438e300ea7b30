"""The host's menus: the controls, the list of players, and the house rules."""

from functools import partial

from upcard_client.session.narration import Remark
from upcard_client.session.player_session import PlayerSession
from upcard_client.terminal.screen.menu import Action, Item, Menu
from upcard_client.terminal.screen.table_menus import TableMenus
from upcard_client.terminal.screen.terminal import Terminal
from upcard_protocol.commands import Control, Pause, Release, Remove, SetRules, SitOutPlayer, Skip
from upcard_protocol.rules import MAX_SEATS, Rules
from upcard_protocol.view import SeatView, TableView

_PLAYER_CONTROLS = (
    ("s", "skip", "answer as the clock would, and sit them out", Skip),
    ("o", "sit out", "they keep the seat, and finish any hand", SitOutPlayer),
    ("r", "remove", "put them off the server for a while", Remove),
    ("n", "release name", "the next to ask for it gets its chips", Release),
)
_LAST_SECONDS = 3
_STATUS_WORDS = {"away": "link is down", "sitting_out": "sitting out"}


class HostMenus:
    """Builds what only the host is offered."""

    def __init__(self, session: PlayerSession, terminal: Terminal, menus: TableMenus) -> None:
        self._session = session
        self._terminal = terminal
        self._menus = menus
        self._applied: dict[tuple[str, int, Rules], Rules] = {}
        """Rules that were applied but are not yet in force, by table, round and old rules."""
        self._are_open = False
        self._has_paused = False
        """Whether it is these menus that have paused the table, and will resume it."""

    def pause_while_open(self, seconds_left: int | None) -> None:
        """Pause before the host's clock runs out under these menus, and resume when they close."""
        self._are_open &= self._terminal.is_covered
        is_urgent = seconds_left is not None and seconds_left <= _LAST_SECONDS
        should_pause = self._are_open and (self._has_paused or is_urgent)
        if should_pause != self._has_paused:
            self._has_paused = should_pause
            self._session.control(Pause(should_pause))

    def admin(self, invite: Action | None) -> Menu:
        """The controls. `invite` shows the QR code, where there can be guests."""
        menus, self._are_open = self._menus, True

        def set_paused(paused: bool) -> None:
            self._terminal.show(None)
            self._has_paused = False
            self._session.control(Pause(paused))

        def items() -> list[Item]:
            view = self._session.client.view
            robots = sum(seat.robot for seat in view.seats)
            clocks = _clocks(view.rules)
            pauses = self._has_paused or not view.paused
            ask_clocks = menus.asking("Seconds to move, and to bet (0 is no clock):", "/clocks")
            ask_bots = menus.asking(f"How many bots (0 to {MAX_SEATS})?", "/bots")
            ask_rounds = menus.asking("How many rounds (0 ends a match)?", "/match")
            rows = [
                Item("Pause" if pauses else "Resume", action=partial(set_paused, pauses), key="p"),
                Item("House rules", "change them, with nobody leaving", self.edit_rules, "h"),
                Item("Clocks", clocks, ask_clocks, "c"),
                Item("Bots", f"{robots} seated", ask_bots, "b"),
                Item("Match", "everyone starts level", ask_rounds, "m"),
            ]
            if invite is None:
                return rows
            ask_remove = menus.asking("Remove whom?", "/remove")
            ask_release = menus.asking("Which name?", "/release")
            return [
                *rows,
                Item("List of players", "skip, sit out, remove, release", self._show_players, "l"),
                Item("Remove by name", "a spectator too", ask_remove, "r"),
                Item("Release a name", "if its token is lost", ask_release, "n"),
                Item("Invite", "the QR code and the address", invite, "v"),
            ]

        return Menu("Admin", items)

    def edit_rules(self) -> None:
        """Open the form on this table's rules, with any changes that are yet to take effect."""
        from upcard_client.terminal.screen.rules_form import RulesForm

        view, self._are_open = self._session.client.view, True
        rules = self._applied.get((view.name, view.round, view.rules), view.rules)
        RulesForm(self._terminal, rules, "apply", lambda new, _: self._apply(new)).show()

    def _apply(self, rules: Rules) -> None:
        view = self._session.client.view
        self._applied = {(view.name, view.round, view.rules): rules}
        self._session.control(SetRules(rules))
        # The server answers only once its bots have worked out their play, which takes seconds.
        self._session.tell(Remark("Getting the rules ready…", "notice"))

    def _show_players(self) -> None:
        client = self._session.client

        def row(name: str, doing: str) -> Item:
            send = self._session.control
            more = {key: partial(send, control(name)) for key, _, _, control in _PLAYER_CONTROLS}
            return Item(name, doing, partial(self._show_player, name), more=more)

        def items() -> list[Item]:
            people = _people(client.view).items()
            rows = [row(name, doing) for name, doing in people if name != client.name]
            return rows or [Item("", "Nobody else has come to this table yet.")]

        keys = [(key, word) for key, word, _, _ in _PLAYER_CONTROLS]
        menu = Menu("Players", items, keys=[*keys, ("Esc", "back")])
        waited_for = [seat.name for seat in client.view.seats if seat.question]
        labels = [item.label for item in items()]
        menu.choose(next((name for name in waited_for if name in labels), labels[0]))
        self._terminal.show(menu)

    def _show_player(self, name: str) -> None:
        def send(control: Control) -> None:
            self._session.control(control)
            self._terminal.show(None)

        items = [
            Item(word.capitalize(), effect, partial(send, control(name)), key)
            for key, word, effect, control in _PLAYER_CONTROLS
        ]
        self._terminal.show(Menu(name, lambda: items, shortcuts={"escape": self._show_players}))


def _clocks(rules: Rules) -> str:
    turn, bet = (f"{n} s" if n else "no limit" for n in (rules.turn_seconds, rules.bet_seconds))
    return f"{turn} to move, {bet} to bet"


def _people(view: TableView) -> dict[str, str]:
    """What each person is doing: those seated, those queueing, and those who played earlier."""
    people = {seat.name: _doing(seat) for seat in view.seats if not seat.robot}
    people |= dict.fromkeys(view.queue, "in the queue")
    gone = [each.name for each in view.standings if not each.robot and each.name not in people]
    return people | dict.fromkeys(gone, "not seated")


def _doing(seat: SeatView) -> str:
    facts = [f"seat {seat.number}"]
    if seat.status != "here":
        facts.append(_STATUS_WORDS.get(seat.status, seat.status))
    if seat.question:
        facts.append("the table is waiting for them")
    return ", ".join(facts)
