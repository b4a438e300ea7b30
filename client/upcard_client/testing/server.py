"""`serve`, and what a test may do to the server that it returns."""

import asyncio
import contextlib
import os
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import click
from click.testing import CliRunner

from upcard_client.cli.admin import admin
from upcard_client.cli.options import gather
from upcard_client.cli.serve import serve as serve_command
from upcard_client.host.admin_keys import key_override
from upcard_client.host.options import ServerOptions, TableOptions
from upcard_client.net.connection import Connection, connect
from upcard_client.storage.rule_files import NamedRules, load_rules
from upcard_client.testing.house import House
from upcard_client.testing.loop import LoopThread
from upcard_client.testing.players import Player
from upcard_client.testing.playing import Play
from upcard_protocol.record import RoundRecord
from upcard_protocol.rule_checks import checked_rules
from upcard_protocol.rules import PRESETS, Rules

HouseRules = str | os.PathLike[str] | Rules


class Server:
    """A server on a thread. It runs until `close`, or the end of its `with` block."""

    def __init__(self, house: House, seed: int | None, cards: str | None) -> None:
        self.url = house.address.url
        """For a client in any language."""
        self.page = house.invitation.chosen.url
        """For a browser."""
        self.port = house.address.port
        self._house = house
        self._rng = random.Random(seed)
        self._loop = LoopThread()
        with contextlib.ExitStack() as undo:
            undo.callback(house.close)
            undo.callback(self._loop.close)
            self._loop.call(house.start())
            undo.callback(lambda: self._loop.call(house.stop()))
            if cards:
                self.stack(cards)
            self._closing = undo.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._closing.close()

    def play(self, *players: Player, rounds: int | None = 1) -> list[RoundRecord]:
        """Seat these as `player-1`, `player-2`..., and return the records of their rounds.

        A player is a list of answers, a `move(view)` function, or a strategy's name or file.
        With `rounds=None` they play until the match or the tournament is over.
        Raises `PlayError`, or what a strategy does, with the table as it stood.
        """
        __tracebackhide__ = True
        if not players:
            raise TypeError('Name a player, as in play([10, "stand"]) or play("basic").')
        return Play(self._house, self._loop, self._rng).run(players, rounds)

    def connect(
        self, name: str | None = None, **options: Any
    ) -> contextlib.AbstractAsyncContextManager[Connection]:
        """`upcard_client.connect`, to this server."""
        options.setdefault("password", self._house.hub.config.password)
        return connect(self.url, name=name, **options)

    def stack(self, cards: str) -> None:
        """Have each table deal these cards next, in place of any that were stacked before."""
        self._when_idle(lambda: self._house.stack(cards))

    def advance(self, seconds: float) -> None:
        """Move the tables' clocks, which otherwise stand still."""
        if (clock := self._house.clock) is None:
            raise RuntimeError("With real_time, the clocks run by themselves.")
        if not 0 <= seconds < float("inf"):
            raise ValueError(f"The clocks cannot move by {seconds} seconds.")

        async def advance() -> None:
            await self._loop.until_idle()
            for _ in clock.steps(seconds):
                await asyncio.sleep(0)
            await self._loop.until_idle()

        self._loop.call(advance())

    def drop(self, name: str) -> None:
        """Cut this client's link, with no goodbye."""
        self._when_idle(lambda: self._house.drop(name))

    def restart(self) -> None:
        """Crash, and start again at the same address from what had been stored."""

        async def restart() -> None:
            await self._loop.until_idle()
            await self._house.restart()

        self._loop.call(restart())

    def admin(self, *words: object) -> str:
        """Run `blackjack admin` with these words, and return what it prints, or raise its error."""

        def run() -> str:
            key_override.set(self._house.admin_key)
            arguments = [str(word) for word in words]
            result = CliRunner().invoke(
                admin, arguments, catch_exceptions=False, standalone_mode=False
            )
            return result.stdout.removesuffix("\n")

        self._loop.call(self._loop.until_idle())
        with ThreadPoolExecutor(1) as thread:  # the command runs an event loop, as the caller may
            return thread.submit(run).result()

    def _when_idle(self, action: Callable[[], object]) -> None:
        async def act() -> None:
            await self._loop.until_idle()
            action()
            await self._loop.until_idle()

        self._loop.call(act())


def serve(
    rules: HouseRules | list[HouseRules] = "casino",
    *,
    cards: str | None = None,
    seed: int | None = None,
    bots: int = 0,
    real_time: bool = False,
    data: str | os.PathLike[str] | None = None,
    **options: object,
) -> Server:
    """Start a real server on a free loopback port, at instant pace.

    `rules` is a preset, a file or `Rules`; a list opens a table for each. `options` are those of
    `blackjack serve`, as in `match=3` or `no_web=True`. With `real_time` the clocks run by
    themselves, and with `data` the rounds are stored in that folder.
    """
    if refused := options.keys() & {"bind", "tls_cert", "tls_key"}:
        raise TypeError(
            f"A test's server is on loopback without TLS, so it takes no {min(refused)}."
        )
    flags = _flags(
        {"port": 0, "pace": "instant", "cards": cards, "seed": seed, "bots": bots} | options
    )
    try:
        given = serve_command.make_context("serve", flags).params | {
            "rules": tuple(map(_named, rules if isinstance(rules, list) else [rules])),
            "bind": "127.0.0.1",
            "password": options.get("password"),  # and never the environment's
        }
        tables, listening = gather(TableOptions, given), gather(ServerOptions, given)
        house = House(tables, listening, Path(data) if data else None, real_time)
        return Server(house, seed, cards)
    except click.ClickException as error:
        raise ValueError(error.format_message()) from None


def _flags(options: dict[str, object]) -> list[str]:
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
        if value is not None and value is not False
    ]


def _named(rules: HouseRules) -> NamedRules:
    if not isinstance(rules, Rules):
        return load_rules(os.fspath(rules))
    name = next((name for name, preset in PRESETS.items() if preset == rules), "house")
    return NamedRules(name, checked_rules(rules))
