"""The menus at a table: help, the lobby, settings, the host's controls, and quitting."""

from collections.abc import Callable

from upcard_client.screen.menu import Action, Item, Menu
from upcard_client.screen.terminal import QUIT_KEY, Terminal
from upcard_client.sitting import Sitting
from upcard_client.wording import MOVE_KEYS, table_facts
from upcard_protocol.rules import MOST_SEATS, PRESET_BLURBS, Rules

_MOVE_HELP = {
    "double": "double the bet, and take exactly one card",
    "split": "split a pair into two hands, for a second bet",
    "surrender": "surrender, and get half the bet back",
}


def help_menu(rules: Rules, is_host: bool) -> Menu:
    """How to play, and every key."""
    if rules.game == "duel":
        aim = "Reach 21, or outlast the dealer, who moves first and draws up to 17."
    else:
        aim = "Beat the dealer's total without going over 21. An ace is 11 or 1."
    items = [Item("h  s", "hit: take a card; stand: keep what you have")]
    items += [Item(MOVE_KEYS[move], _MOVE_HELP[move]) for move in rules.moves if move in _MOVE_HELP]
    if rules.betting:
        items.append(Item("0-9 ↑↓", "set your bet; Enter places it, or repeats the last"))
    if rules.coach and rules.game == "blackjack":
        items.append(Item("c  k", "the coach: each move's value; the Hi-Lo count"))
    items += [
        Item("t", "talk to the table"),
        Item("l", "the lobby: other tables, and opening one"),
        Item("o  w  e", "sit out or come back; watch or sit down; change seats"),
        Item("m", "settings: training, four colours, ASCII, the bell, muting"),
        *[Item("a", "admin: pause, clocks, bots, matches, players")] * is_host,
        Item("/", "type a command, such as /mute NAME"),
        Item("q", "quit"),
    ]
    text = [aim, f"This table: {', '.join(rules.summary())}."]
    return Menu("Help", lambda: items, text, [("any key", "back")])


def quit_menu(warnings: list[str], leave: Action, stay: Action) -> Menu:
    """Asks before quitting. Staying comes first, so that a stray Enter costs nothing."""
    items = [Item("No, stay", action=stay, key="n"), Item("Yes, quit", action=leave, key="y")]
    return Menu("Quit?", lambda: items, warnings, shortcuts={QUIT_KEY: leave})


class TableMenus:
    """Builds the menus that act, each by way of a typed command."""

    def __init__(self, sitting: Sitting, terminal: Terminal, run: Callable[[str], None]) -> None:
        self._sitting = sitting
        self._terminal = terminal
        self._run = run

    def lobby(self) -> Menu:
        """The server's tables, live."""

        def items() -> list[Item]:
            lobby, here = self._sitting.lobby, self._sitting.connection.view.name
            if lobby is None:
                return [Item("Looking…")]
            rows = [
                Item(
                    table.name + " (here)" * (table.name == here),
                    table_facts(table),
                    self._closing(f"/table {table.name}"),
                    watch=self._closing(f"/watch {table.name}"),
                )
                for table in lobby.tables
            ]
            opening = Item("Open a new table", action=self._showing(self._presets), key="n")
            return rows + [opening] * lobby.may_open

        return Menu("Lobby", items, keys=[("Enter", "sit"), ("w", "watch"), ("Esc", "back")])

    def seats(self) -> Menu:
        """The seats that can be taken."""

        def items() -> list[Item]:
            view = self._sitting.connection.view
            people = {seat.number for seat in view.seats if not seat.robot}
            free = [str(n) for n in range(1, view.rules.seats + 1) if n not in people]
            rows = [Item(f"Seat {n}", action=self._closing(f"/sit {n}"), key=n) for n in free]
            return rows or [Item("Every seat is taken.")]

        return Menu("Choose a seat", items, ["If you are in a round, you move when it ends."])

    def settings(self) -> Menu:
        """What is remembered between sittings, and muting."""
        sitting, preferences = self._sitting, self._sitting.preferences

        def toggle(key: str, label: str, setting: str) -> Item:
            on = getattr(preferences, setting)
            return Item(label, _on_off(on), lambda: preferences.remember(**{setting: not on}), key)

        def items() -> list[Item]:
            return [
                toggle("t", "Training", "training"),
                toggle("f", "Four-colour deck", "four_colour"),
                toggle("a", "ASCII only", "ascii"),
                toggle("b", "Bell on your turn", "bell"),
                Item(
                    "Mute all chat",
                    _on_off(sitting.mutes_everyone),
                    lambda: self._run("/mute"),
                    "m",
                ),
                Item("Mute or unmute one person", action=self._asking("Name:", "/mute"), key="p"),
            ]

        return Menu("Settings", items)

    def admin(self) -> Menu:
        """The host's controls."""

        def items() -> list[Item]:
            view = self._sitting.connection.view
            robots = sum(seat.robot for seat in view.seats)
            clocks = f"{view.rules.turn_seconds} s to move, {view.rules.bet_seconds} s to bet"
            pause = ("Resume", "/resume") if view.paused else ("Pause", "/pause")
            return [
                Item(pause[0], action=self._closing(pause[1]), key="p"),
                Item(
                    "Clocks",
                    clocks,
                    self._asking("Seconds to move, and to bet (0 is no clock):", "/clocks"),
                    "c",
                ),
                Item(
                    "Bots",
                    f"{robots} seated",
                    self._asking(f"How many bots (0 to {MOST_SEATS})?", "/bots"),
                    "b",
                ),
                Item(
                    "Match",
                    "everyone starts level",
                    self._asking("How many rounds (0 ends a match)?", "/match"),
                    "m",
                ),
                Item("Remove a player", action=self._asking("Remove whom?", "/remove"), key="r"),
                Item(
                    "Release a name",
                    "if its token is lost",
                    self._asking("Which name?", "/release"),
                    "n",
                ),
            ]

        invitation = self._sitting.hosting.invitation if self._sitting.hosting else ()
        text = [f"Guests type: {invitation[0]}", *invitation[1:]] if invitation else []
        return Menu("Admin", items, text)

    def _presets(self) -> Menu:
        items = [
            Item(name, blurb, self._closing(f"/open {name}"), str(number))
            for number, (name, blurb) in enumerate(PRESET_BLURBS.items(), start=1)
        ]
        return Menu("Open a new table", lambda: items)

    def _showing(self, build: Callable[[], Menu]) -> Action:
        return lambda: setattr(self._terminal, "menu", build())

    def _closing(self, command: str) -> Action:
        def act() -> None:
            self._terminal.menu = None
            self._run(command)

        return act

    def _asking(self, prompt: str, command: str) -> Action:
        def on_line(text: str) -> None:
            if text:
                self._run(f"{command} {text}")

        return lambda: self._terminal.read_line(prompt, on_line)


def _on_off(on: bool) -> str:
    return "on" if on else "off"
