"""The menus that look beyond our table: the lobby, everybody's standings, and the champion."""

from collections.abc import Iterable, Iterator
from functools import partial

from upcard_client.output.standings import (
    Board,
    party_boards,
    place_of,
    rebuys_note,
    tournament_lists,
)
from upcard_client.output.wording import table_facts
from upcard_client.session.player_session import PlayerSession
from upcard_client.session.race import still_in
from upcard_client.session.slash import run_slash
from upcard_client.terminal.screen.menu import TO_READ, Item, Menu, preset_items
from upcard_client.terminal.screen.table_menus import TableMenus
from upcard_client.terminal.screen.terminal import Terminal
from upcard_client.terminal.screen.theme import gain_style
from upcard_protocol.chips import signed
from upcard_protocol.messages import Party

_LOOKING = [Item("Looking…")]


def board_items(boards: Iterable[Board], me: str) -> Iterator[Item]:
    for title, standings in boards:
        yield Item(title)
        for each in standings:
            label = f"{place_of(each)} {_named(each.name, me)}{rebuys_note(each)}"
            yield Item(label, f"{signed(each.score):>8}", style=gain_style(each.score))


class PartyMenus:
    """Each of these menus keeps its list up to date, by asking the server while it is open."""

    def __init__(self, session: PlayerSession, terminal: Terminal, menus: TableMenus) -> None:
        self._session = session
        self._terminal = terminal
        self._running = menus.running

    def lobby(self) -> Menu:
        keys = [("Enter", "sit"), ("w", "watch"), ("Esc", "back")]
        refresh = partial(run_slash, self._session, "/tables")
        return Menu("Lobby", self._tables, keys=keys, refresh=refresh)

    def standings(self) -> Menu:
        return Menu("Standings", self._standings, keys=TO_READ, refresh=self._session.party.refresh)

    def champions(self) -> Menu:
        def items() -> list[Item]:
            party = self._session.party.latest
            return [
                Item(each.name, f"{each.chips} chips", self._running(f"/pick {each.name}"))
                for each in (still_in(party) if party else ())
            ] or _LOOKING

        keys = [("Enter", "pick"), ("Esc", "back")]
        return Menu("Who will be champion?", items, keys=keys, refresh=self._session.party.refresh)

    def _standings(self) -> list[Item]:
        view, me = self._session.client.view, self._session.client.name
        unit = "chips" if view.rules.betting else "hands"
        party = self._session.party.latest or Party(
            view.rules, (), view.standings, unit, match=view.match
        )
        items = []
        for title, rows in tournament_lists(party):
            items.append(Item(title))
            items += (
                Item(f"{place} {_named(name, me)}", note or " ") for place, name, note in rows
            )
        items += board_items(party_boards(party), me)
        return items or [Item("", "No round has been played yet.")]

    def _tables(self) -> list[Item]:
        lobby, here = self._session.lobby, self._session.client.view.name
        if lobby is None:
            return _LOOKING
        rows = [
            Item(
                f"{table.name} (here)" if table.name == here else table.name,
                table_facts(table, self._session.party.latest),
                self._running(f"/table {table.name}"),
                more={"w": self._running(f"/watch {table.name}")},
            )
            for table in lobby.tables
        ]
        if lobby.may_open:
            rows.append(Item("Open a new table", action=self._show_presets, key="n"))
        return rows

    def _show_presets(self) -> None:
        items = preset_items(lambda name: self._running(f"/open {name}")())
        self._terminal.show(Menu("Open a new table", lambda: items))


def _named(name: str, me: str) -> str:
    return f"{name} (you)" if name == me else name
