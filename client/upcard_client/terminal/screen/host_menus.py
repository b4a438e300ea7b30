"""The host's menus: the controls, the list of players, and the house rules."""

from functools import partial

from upcard_client.session.narration import Remark
from upcard_client.session.player_session import PlayerSession
from upcard_client.session.race import PARTY_HANDS, is_gathering
from upcard_client.session.slash import run_slash
from upcard_client.terminal.screen.canvas import Canvas
from upcard_client.terminal.screen.drawing.invitation import draw_host_link
from upcard_client.terminal.screen.menu import Action, Item, Menu
from upcard_client.terminal.screen.table_menus import TableMenus
from upcard_client.terminal.screen.terminal import Terminal
from upcard_protocol.commands import (
    Close,
    Control,
    MovePlayer,
    Pause,
    Release,
    Remove,
    SetRules,
    SetTournament,
    SitOutPlayer,
    Skip,
    Start,
)
from upcard_protocol.messages import Party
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


class _HostLinkScreen(Menu):
    """The code for the host's phone. Any key puts it away."""

    def __init__(self, url: str, seconds: int) -> None:
        super().__init__("", tuple)
        self._url, self._seconds = url, seconds

    def draw_box(self, canvas: Canvas) -> None:
        draw_host_link(canvas, self._url, self._seconds)


class HostMenus:
    """Builds what only the host is offered."""

    def __init__(self, session: PlayerSession, terminal: Terminal, menus: TableMenus) -> None:
        self._session = session
        self._terminal = terminal
        self._menus = menus
        session.on_host_link = lambda url, seconds: terminal.show(_HostLinkScreen(url, seconds))
        self._applied: dict[tuple[str, int, Rules], Rules] = {}
        """Rules that were applied but are not yet in force, by table, round and old rules."""
        self._are_open = False
        self._has_paused = False
        """Whether it is these menus that have paused the table, and will resume it."""

    def pause_while_open(self, seconds_left: int | None) -> None:
        """If the host's own clock is about to run out in these menus, pause until they close."""
        self._are_open &= self._terminal.is_covered
        is_urgent = seconds_left is not None and seconds_left <= _LAST_SECONDS
        should_pause = self._are_open and (self._has_paused or is_urgent)
        if should_pause != self._has_paused:
            self._has_paused = should_pause
            self._session.control(Pause(should_pause), only_here=True)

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
                *self._start_items(),
                Item("Pause" if pauses else "Resume", action=partial(set_paused, pauses), key="p"),
                Item("House rules", "change them, with nobody leaving", self.edit_rules, "h"),
                Item("Clocks", clocks, ask_clocks, "c"),
                Item("Bots", f"{robots} seated", ask_bots, "b"),
                Item("Match", "everyone starts level", ask_rounds, "m"),
                self._tournament_item(),
            ]
            if invite is None:
                return rows
            link = partial(run_slash, self._session, "/link")
            close = partial(self._confirm, "End the evening for everybody?", Close())
            ask_remove = menus.asking("Remove whom?", "/remove")
            ask_release = menus.asking("Which name?", "/release")
            return [
                *rows,
                Item("List of players", "skip, sit out, move, remove", self._show_players, "l"),
                Item("Remove by name", "a spectator too", ask_remove, "r"),
                Item("Release a name", "if its token is lost", ask_release, "n"),
                Item("Invite", "the QR code and the address", invite, "v"),
                Item("Your phone", "a code that gives it these controls", link, "y"),
                Item("End the evening", "the server runs on", close, "e"),
            ]

        return Menu("Admin", items, refresh=self._session.party.refresh)

    def edit_rules(self) -> None:
        """Open the form on this table's rules, with any changes that are yet to take effect."""
        from upcard_client.terminal.screen.rules_form import RulesForm

        view, self._are_open = self._session.client.view, True
        rules = self._applied.get((view.name, view.round, view.rules), view.rules)
        RulesForm(self._terminal, rules, "apply", lambda new, _: self._apply(new)).show()

    def _start_items(self) -> list[Item]:
        view, start = self._session.client.view, partial(self._send, Start())
        if view.tournament and view.tournament.champion:
            return [Item("Move on", "everybody goes back to free play", start, "s")]
        is_awaited = is_gathering(view) or self._session.party.waiting_tables
        return [Item("Start now", "however few have come", start, "s")] if is_awaited else []

    def _tournament_item(self) -> Item:
        tournament = self._session.client.view.tournament
        if tournament and not tournament.champion:
            stop = partial(self._confirm, "Call the tournament off?", SetTournament(0))
            return Item("Tournament", "call it off", stop, "t")
        start = partial(self._send, SetTournament(PARTY_HANDS))
        return Item("Tournament", f"{PARTY_HANDS} hands a stage, and one champion", start, "t")

    def _send(self, control: Control) -> None:
        self._session.control(control)
        self._terminal.show(None)

    def _confirm(self, question: str, control: Control) -> None:
        # No comes first, so that a stray Enter costs nothing.
        no, yes = partial(self._terminal.show, None), partial(self._send, control)
        items = [Item("No", action=no, key="n"), Item("Yes", action=yes, key="y")]
        self._terminal.show(Menu(question, lambda: items))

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
            more["m"] = partial(self._show_tables, name)
            return Item(name, doing, partial(self._show_player, name), more=more)

        def items() -> list[Item]:
            people = _people(client.view, self._session.party.latest).items()
            rows = [row(name, doing) for name, doing in people if name != client.name]
            return rows or [Item("", "Nobody else has come yet.")]

        keys = [(key, word) for key, word, _, _ in _PLAYER_CONTROLS]
        keys += [("m", "move"), ("Esc", "back")]
        menu = Menu("Players", items, keys=keys, refresh=self._session.party.refresh)
        waited_for = [seat.name for seat in client.view.seats if seat.question]
        labels = [item.label for item in items()]
        menu.choose(next((name for name in waited_for if name in labels), labels[0]))
        self._terminal.show(menu)

    def _show_player(self, name: str) -> None:
        items = [
            Item(word.capitalize(), effect, partial(self._send, control(name)), key)
            for key, word, effect, control in _PLAYER_CONTROLS
        ]
        items.append(Item("Move", "to another table", partial(self._show_tables, name), "m"))
        self._terminal.show(Menu(name, lambda: items, shortcuts={"escape": self._show_players}))

    def _show_tables(self, name: str) -> None:
        def items() -> list[Item]:
            party = self._session.party.latest
            return [
                Item(t.name, ", ".join(t.players), partial(self._send, MovePlayer(name, t.name)))
                for t in (party.tables if party else ())
                if name not in t.players
            ] or [Item("", "No other table is open.")]

        self._terminal.show(Menu(f"Move {name} to", items, refresh=self._session.party.refresh))


def _clocks(rules: Rules) -> str:
    turn, bet = (f"{n} s" if n else "no limit" for n in (rules.turn_seconds, rules.bet_seconds))
    return f"{turn} to move, {bet} to bet"


def _people(view: TableView, party: Party | None) -> dict[str, str]:
    """What each person is doing: at our table, then at the others, then those who have gone."""
    people = {seat.name: _doing(seat) for seat in view.seats if not seat.robot}
    people |= dict.fromkeys(view.queue, "in the queue")
    for table in party.tables if party else ():
        for name in (*table.players, *table.queue):
            people.setdefault(name, f"at {table.name}")
    played = party.evening if party else view.standings
    gone = [each.name for each in played if not each.robot and each.name not in people]
    return people | dict.fromkeys(gone, "not seated")


def _doing(seat: SeatView) -> str:
    facts = [f"seat {seat.number}"]
    if seat.status != "here":
        facts.append(_STATUS_WORDS.get(seat.status, seat.status))
    if seat.question:
        facts.append("the table is waiting for them")
    return ", ".join(facts)
