"""The start screen: play here, host a table, or join one that is on the network."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from upcard_client.net.address import Address, AddressError
from upcard_client.net.discovery import FoundServer, browse, discovery_is_on
from upcard_client.net.tasks import first_of
from upcard_client.output.glyphs import wrap
from upcard_client.output.wording import table_facts
from upcard_client.storage.folders import (
    HOUSE_RULES_FILE,
    data_folder,
    private_path,
    write_privately,
)
from upcard_client.storage.preferences import Preferences
from upcard_client.storage.rule_files import format_rules, load_rules
from upcard_client.study.trainer import KINDS
from upcard_client.terminal.keyboard.layouts import layout_advice
from upcard_client.terminal.screen.canvas import Area, Canvas
from upcard_client.terminal.screen.cards import FACE_DOWN, draw_cards
from upcard_client.terminal.screen.keys import QUIT_KEY, key_row
from upcard_client.terminal.screen.menu import Item, Menu, preset_items
from upcard_client.terminal.screen.terminal import Terminal
from upcard_protocol.rule_checks import RulesError
from upcard_protocol.rules import PRESETS, Rules
from upcard_protocol.text import checked_name, counted

MAX_CHIPS_DECKS = 4
_MAX_TABLES_OF_A_SERVER = 20


class StartScreen:
    """Each choice is a command line, which `run` returns for the caller to carry out."""

    def __init__(self, preferences: Preferences, problem: str = "") -> None:
        self._preferences = preferences
        self._terminal = Terminal(
            preferences, self._draw, self._press, on_paste=self._ask_address, line_keys="jn"
        )
        self._has_drawn = asyncio.Event()
        self._menu = Menu("", self._items)
        self._found: list[FoundServer] = []
        self._problem = problem
        self._wants_password = False
        self._choice: list[str] | None = None

    async def run(self) -> list[str] | None:
        """The chosen command and its arguments; None is quitting."""
        await first_of(self._terminal.run(), self._follow_network())
        return self._choice

    async def _follow_network(self) -> None:
        await self._has_drawn.wait()  # zeroconf is slow to import
        async for found in browse(self._preferences.servers):
            self._found = found
            self._terminal.redraw()

    def _items(self) -> list[Item]:
        tournament = partial(self._choose, "play", "--rules=casino", "--tournament=10")
        items = [
            Item("Play on this machine"),
            *preset_items(partial(self._start, ["play"])),
            Item("tournament", "Outlast five bots over ten hands.", tournament, "t"),
            Item("drill", "Practise strategy and counting, a key at a time.", self._ask_drill, "d"),
            Item(""),
            Item("Play with friends"),
            Item("Host a table", "Friends on your network will see it here.", self._host, "h"),
            Item("Join by address", "The host's screen shows it.", self._ask_address, "j"),
        ]
        network = self._table_items()
        if not network and discovery_is_on():
            network = [Item("    None yet.", "If one never shows, multicast is blocked: press j.")]
        listed = {str(replace(s.address, tls=tls)) for s in self._found for tls in (False, True)}
        network += [
            self._server_item(address, "joined before", address)
            for address in self._preferences.servers[:3]
            if address not in listed
        ]
        return items + ([Item(""), Item("Tables on your network"), *network] if network else [])

    def _start(self, command: Sequence[str], preset: str) -> None:
        start = partial(self._choose, *command, "--rules", preset)
        if preset != "chips":
            start()
            return
        items = [
            Item(counted(n, "deck"), action=partial(start, "--decks", str(n)), key=str(n))
            for n in range(1, MAX_CHIPS_DECKS + 1)
        ]
        self._terminal.show(Menu("How many decks?", lambda: items))

    def _table_items(self) -> list[Item]:
        return [
            self._server_item(
                f"{server.greeting.title}: {table.name}",
                ("password, " if server.greeting.needs_password else "") + table_facts(table),
                server.address.url,
                f"--table={table.name}",
            )
            for server in self._found
            for table in server.lobby.tables[:_MAX_TABLES_OF_A_SERVER]
        ]

    def _server_item(self, label: str, detail: str, *arguments: str) -> Item:
        sit, watch = (partial(self._choose, command, *arguments) for command in ("join", "watch"))
        return Item(label, detail, sit, more={"w": watch})

    def _choose(self, *arguments: str) -> None:
        self._choice = self._choice or list(arguments)
        self._terminal.close()

    def _host(self) -> None:
        def toggle_password() -> None:
            self._wants_password = not self._wants_password

        def items() -> list[Item]:
            asked = "on: you type it next" if self._wants_password else "off"
            command = ("host", "--password") if self._wants_password else ("host",)
            edit = partial(self._edit_rules, *command)
            return [
                *preset_items(partial(self._start, command)),
                Item(""),
                Item("House rules", "Your own, in a form, or from a file.", edit, "r"),
                Item("Password", asked, toggle_password, "p"),
            ]

        more = "For bots, a match or a tournament, see: blackjack host --help"
        self._terminal.show(Menu("Host which game?", items, [more]))

    def _edit_rules(self, *command: str) -> None:
        """Open the form on the rules last hosted from it. Their file names the table and chips."""
        from upcard_client.terminal.screen.rules_form import RulesForm

        kept = data_folder() / HOUSE_RULES_FILE

        def host(rules: Rules, file: str | None) -> None:
            file = file or next((name for name, preset in PRESETS.items() if preset == rules), None)
            try:
                if file is None:
                    write_privately(private_path(HOUSE_RULES_FILE), format_rules(rules).encode())
            except OSError as error:
                self._problem = f"Cannot save the rules as {kept}: {error.strerror}."
            else:
                self._choose(*command, f"--rules={file or kept}")

        rules = PRESETS["casino"]
        with contextlib.suppress(RulesError):
            rules = load_rules(str(kept)).rules
        RulesForm(self._terminal, rules, "host", host).show()

    def _ask_drill(self) -> None:
        items = [
            Item(kind, purpose, partial(self._choose, "drill", kind), str(number))
            for number, (kind, purpose) in enumerate(KINDS.items(), start=1)
        ]
        progress = Item("progress", "how you are doing", partial(self._choose, "progress"), "p")
        self._terminal.show(Menu("Practise what?", lambda: [*items, Item(""), progress]))

    def _ask_address(self, pasted: str = "") -> None:
        self._terminal.read_line("Address:", self._join, pasted)

    def _join(self, typed: str) -> None:
        try:
            self._choose("join", Address.parse(typed).url)
        except AddressError as error:
            self._problem = str(error)

    def _rename(self, typed: str) -> None:
        try:
            self._preferences.remember(name=checked_name(typed))
        except ValueError as error:
            self._problem = str(error)

    def _press(self, key: str) -> None:
        self._problem = ""
        if key in ("q", QUIT_KEY):
            self._terminal.close()
        elif key == "n":
            self._terminal.read_line("Your name:", self._rename)
        elif not self._menu.press(key, self._terminal.area):
            self._problem = layout_advice(key) or ""

    def _draw(self, canvas: Canvas) -> None:
        self._has_drawn.set()
        screen = canvas.area
        banner_rows = 7 if screen.height >= 30 else 5 if screen.height >= 22 else 0
        if banner_rows:
            self._draw_banner(canvas, screen.rows(0, banner_rows))
        body = screen.rows(banner_rows + 1, screen.height - banner_rows - 2).inset().centred(100)
        problem = list(wrap(self._problem, body.width)) if self._problem else []
        self._menu.draw_rows(canvas, body.rows(0, body.height - len(problem)))
        canvas.write_lines(body.rows(body.height - len(problem)), problem, "bad")
        canvas.fill(screen.row(-1), "bar")
        keys = [("↑↓", "choose"), ("Enter", "go")]
        if self._found:
            keys.append(("w", "watch"))
        name = ("n", f"name: {self._preferences.default_name()}")
        canvas.write_spans(screen.row(-1).inset(), key_row([*keys, name, ("q", "quit")]))

    def _draw_banner(self, canvas: Canvas, area: Area) -> None:
        canvas.fill(area, "felt")
        area = area.rows((area.height - 5) // 2, 5).centred(62)
        draw_cards(
            canvas, area.columns(0, 21), ["AS", "KH", FACE_DOWN], self._preferences.four_colour
        )
        canvas.write(area.row(1).columns(25), "U P C A R D", "key")
        canvas.write(area.row(3).columns(25), "Blackjack at a shared table")
