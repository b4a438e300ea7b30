"""The menus at a table: help, commands, seats, settings, and what has been said."""

from collections.abc import Callable
from functools import partial

from upcard_client.output.wording import MOVE_KEYS
from upcard_client.session.narration import rules_words
from upcard_client.session.player_session import PlayerSession
from upcard_client.session.slash import run_slash, slash_help
from upcard_client.terminal.screen.keys import ALL_IN_KEY, REACTION_KEYS
from upcard_client.terminal.screen.menu import TO_READ, Action, Item, Menu
from upcard_client.terminal.screen.terminal import Terminal
from upcard_protocol.lessons import lessons_at
from upcard_protocol.view import TableView


def help_menu(view: TableView, is_host: bool) -> Menu:
    rules = view.rules
    lessons = lessons_at(view) if rules.known else {}
    keys = {key: lessons[move] for move, key in MOVE_KEYS.items() if move in lessons}
    if rules.betting:
        keys["0-9 ↑↓"] = "set your bet; Enter places it, and u takes it back"
    if view.tournament:
        keys[ALL_IN_KEY] = "all in: bet the most that you may"
        keys["p"] = "pick a champion, once you are out"
    if rules.known and rules.game == "blackjack":
        keys["early"] = "choose a move while others play, or a bet at the result; u undoes it"
    if rules.coach and rules.known and rules.game == "blackjack":
        keys["c  k"] = "the coach: the best move; the count"
    keys |= {
        "t  PgUp": "talk to the table; read earlier chat",
        " ".join(REACTION_KEYS): f"react: {', '.join(REACTION_KEYS.values())}",
        "i  g": "all the standings; the game so far",
        "l  f": "the lobby: who sits where, and moving; follow the play as you watch",
        "o  w  e": "sit out or come back; watch or sit down; change seats",
        "m": "settings: lessons, training, colours, the bell, muting",
    }
    if is_host:
        keys["a  v"] = "admin: rules, players, contests, your phone; the QR code"
    keys["/  q"] = "list the commands, such as /name; quit"
    items = [Item(key, effect, style="plain") for key, effect in keys.items()]
    goal = [line for topic, line in lessons.items() if topic in ("goal", "cards")]
    more = [line for topic, line in lessons.items() if topic not in ("goal", "cards", *MOVE_KEYS)]
    items += [Item("", line) for line in ("", *more, *rules_words(view))]
    return Menu("Help", lambda: items, goal, TO_READ)


class TableMenus:
    """Builds the menus that follow the table. Those that act do so by way of a typed command."""

    def __init__(self, session: PlayerSession, terminal: Terminal) -> None:
        self._session = session
        self._terminal = terminal
        self.commands = Menu("Commands", self._commands, keys=TO_READ)

    def chat(self) -> Menu:
        lines = self._session.chat.lines
        return _history("Chat", lambda: [Item(s.name, s.text, style="chat") for s in lines])

    def log(self) -> Menu:
        log = self._session.log
        return _history("The game so far", lambda: [Item("", r.text, style=r.tone) for r in log])

    def seats(self) -> Menu:
        def items() -> list[Item]:
            view = self._session.client.view
            people = {seat.number for seat in view.seats if not seat.robot}
            free = [str(n) for n in range(1, view.rules.seats + 1) if n not in people]
            rows = [Item(f"Seat {n}", "", self.running(f"/sit {n}"), n) for n in free]
            return rows or [Item("Every seat is taken.")]

        return Menu("Choose a seat", items, ["If you are in a round, you move when it ends."])

    def settings(self) -> Menu:
        session, settings = self._session, self._session.settings

        def toggle(key: str, label: str, setting: str) -> Item:
            on = getattr(settings, setting)
            return Item(label, _on_off(on), lambda: settings.remember(**{setting: not on}), key)

        def items() -> list[Item]:
            lessons, mute = (partial(run_slash, session, typed) for typed in ("/lessons", "/mute"))
            return [
                Item("Lessons for a beginner", _on_off(settings.lessons), lessons, "l"),
                toggle("t", "Training", "training"),
                toggle("f", "Four-colour deck", "four_colour"),
                toggle("a", "ASCII only", "ascii"),
                toggle("b", "Bell on your turn", "bell"),
                Item("Mute all chat", _on_off(session.chat.mutes_everyone), mute, "m"),
                Item("Mute or unmute one person", action=self.asking("Name:", "/mute"), key="p"),
                Item("Your name", session.client.name, self.asking("New name:", "/name"), "n"),
            ]

        return Menu("Settings", items)

    def running(self, command: str) -> Action:
        """An action that closes the menu, and runs a command."""

        def run() -> None:
            self._terminal.show(None)
            run_slash(self._session, command)

        return run

    def asking(self, prompt: str, command: str) -> Action:
        """An action that asks for the rest of a command, and runs it."""

        def on_line(text: str) -> None:
            if text:
                run_slash(self._session, f"{command} {text}")

        return lambda: self._terminal.read_line(prompt, on_line)

    def _commands(self) -> list[Item]:
        """The commands that the line being typed could be the start of, or else all of them."""
        word, space, _ = (self._terminal.typed or "").lower().partition(" ")
        return [
            Item(usage, purpose, style="plain")
            for usage, purpose in slash_help(self._session)
            if f"{usage} ".startswith(word + space)
        ]


def _history(title: str, items: Callable[[], list[Item]]) -> Menu:
    nothing = [Item("", "Nothing yet.")]
    return Menu(title, lambda: items() or nothing, keys=TO_READ, width=78, from_the_end=True)


def _on_off(on: bool) -> str:
    return "on" if on else "off"
