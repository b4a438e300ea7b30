"""`guess`: guess my number, the warm-up game."""

import contextlib
import random
import re
import sys

import click

from upcard_client.cli.base import command
from upcard_client.terminal.lines.answers import QUIT
from upcard_client.terminal.lines.console import Console
from upcard_client.terminal.lines.line_input import ask_line
from upcard_protocol.text import counted

HIGHEST = 20


@command("guess", "guess --seed 1")
@click.option("--seed", type=int, metavar="N", help="A repeatable secret.")
def guess(seed: int | None) -> None:
    """Guess a number from 1 to 20."""
    console = Console(sys.stdout)
    with contextlib.suppress(KeyboardInterrupt):
        _play(random.Random(seed).randrange(1, HIGHEST + 1), console)
    console.ask(None)


def _play(secret: int, console: Console) -> None:
    console.say(f"I am thinking of a number from 1 to {HIGHEST}.")
    guesses = 0
    while True:
        typed = ask_line(console, "Enter your guess: ")
        if typed is None or typed.lower() in QUIT:
            return
        if not (re.fullmatch(r"\+?\d{1,9}", typed) and 1 <= int(typed) <= HIGHEST):
            console.say(f"Type a whole number from 1 to {HIGHEST}, or q to quit.")
            continue
        guesses += 1
        if int(typed) == secret:
            console.say(f"You guessed it in {counted(guesses, 'guess', 'guesses')}!")
            return
        console.say("Too low!" if int(typed) < secret else "Too high!")
