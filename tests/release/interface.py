"""Describes the imports and commands that a release offers. As a script, prints them as JSON."""

import contextlib
import dataclasses
import enum
import inspect
import json
import pkgutil
import types

import click

import upcard_client
from upcard_client.cli.main import blackjack

_ALSO_SHOWN = [
    *(f"upcard_client.bots:{name}" for name in ("basic_move", "basic_surrender_early")),
    *(f"upcard_client.gym:{name}" for name in ("FIELDS", "MOVES", "action_mask", "observe")),
    *(f"upcard_client.testing:{name}" for name in ("serve", "Server", "PlayError")),
]
_FROM_ELSEWHERE = {"builtins", "enum", "msgspec"}
_KEPT_DUNDERS = {"__aiter__", "__iter__", "__len__", "__call__"}


def public_names():
    """What the manual shows, each as `module:name` or `module:Class.member`."""
    names = [f"upcard_client:{name}" for name in upcard_client.__all__]
    names += [name for name in _ALSO_SHOWN if _exists(name)]
    return names + [f"{name}.{member}" for name in names for member in _members(resolve(name))]


def resolve(name):
    """What a name stands for. A dataclass's field with no default is known by its name alone."""
    try:
        return pkgutil.resolve_name(name)
    except AttributeError:
        owner, _, member = name.rpartition(".")
        if ":" in owner and member in _members(resolve(owner)):
            return None
        raise


def describe(thing):
    """A callable's parameters, and a plain constant's value."""
    if isinstance(thing, enum.Enum):
        return {"value": thing.value}
    if isinstance(thing, int | float | str):
        return {"value": thing}
    if inspect.isroutine(thing) or (inspect.isclass(thing) and not issubclass(thing, enum.Enum)):
        with contextlib.suppress(ValueError):  # some that are written in C have no signature
            return {
                "parameters": list(map(_parameter, inspect.signature(thing).parameters.values())),
                "awaited": inspect.iscoroutinefunction(thing),
            }
    return {}


def commands(command=blackjack, path="blackjack"):
    """Each command's flags."""
    options = (each for each in command.params if isinstance(each, click.Option))
    found = {path: [flag for option in options for flag in option.opts + option.secondary_opts]}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            found |= commands(command.get_command(context, name), f"{path} {name}")
    return found


def _parameter(parameter):
    default = parameter.default
    is_plain = isinstance(default, int | float | str | tuple | types.NoneType)
    return {
        "name": parameter.name,
        "kind": parameter.kind.name,
        "default": None if default is parameter.empty else repr(default) if is_plain else "...",
    }


def _exists(name):
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


def _members(thing):
    if not inspect.isclass(thing):
        return []
    ours = [base for base in thing.__mro__ if base.__module__.split(".")[0] not in _FROM_ELSEWHERE]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(thing):
        names |= {field.name for field in dataclasses.fields(thing)}
    return sorted(name for name in names if not name.startswith("_") or name in _KEPT_DUNDERS)


if __name__ == "__main__":
    imports = {name: describe(resolve(name)) for name in public_names()}
    print(json.dumps({"imports": imports, "commands": commands()}))
