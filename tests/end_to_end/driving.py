"""Waiting for what a real process or a real table is about to do."""

import random
import re
import socket
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from upcard_client import connect


def steady_port():
    """A free port below those that the system hands out, so that it stays free over a restart."""
    while True:
        port = random.SystemRandom().randrange(20_000, 32_000)
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return port


def read_until(stream, pattern):
    """All that a process prints up to this pattern, which need not end a line."""
    text = ""
    while not re.search(pattern, text[-200:]):
        letter = stream.read(1)
        assert letter, f"It ended without printing {pattern!r}:\n{text}"
        text += letter
    return text


def type_line(process, line):
    process.stdin.write(f"{line}\n")
    process.stdin.flush()


def health(port):
    """The status and text of /healthz."""
    try:
        response = build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/healthz")
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode()


def seated(server, name="ada", **options):
    return connect(server.url, name=name, **options)


async def until(table, condition):
    """Follow the table to the first state for which `condition()` holds, which may be this one."""
    if not condition():
        async for _ in table:
            if condition():
                return


async def play_until(table, condition, bet=10):
    """Bet, decline and stand until `condition()` holds."""
    while not condition():
        if question := table.question:
            choices = {"bet": bet, "move": "stand", "insurance": "no", "rebuy": "yes"}
            await table.answer(choices[question.kind])
        await anext(aiter(table))


async def play_to_a_move(table):
    await play_until(table, lambda: table.question and table.question.kind == "move")


async def finish_round(table):
    """Stand on what is left of this round, and return its record."""
    number = table.view.round
    await play_until(table, lambda: any(record.round == number for record in table.records))
    return table.records[0]
