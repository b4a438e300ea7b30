"""Prints text and JSON, so that nothing in them can steer a terminal."""

import json
from typing import TextIO

import click
import msgspec

from upcard_protocol.text import printable


def say(*lines: str, err: bool = False) -> None:
    """Print lines as text, whatever they hold."""
    for line in lines:
        click.echo(printable(line), err=err)


def print_json(value: object, out: TextIO | None = None) -> None:
    """Print one line of JSON, in ASCII."""
    click.echo(json.dumps(msgspec.to_builtins(value)), out)
