"""Finds a strategy by its name, or loads it from a user's file."""

import itertools
import sys
import types
from pathlib import Path

from upcard_client.bots.built_in import BUILT_IN
from upcard_client.bots.playbook import Playbook, describe_error, minimum_bet, never

_module_numbers = itertools.count()


class StrategyError(ValueError):
    """There is no such strategy, or its file cannot be used."""


def load_playbook(name_or_file: str) -> Playbook:
    """A fresh copy of a strategy, which shares no state with any other. A file is run as code."""
    if built_in := BUILT_IN.get(name_or_file.lower()):
        return built_in()
    path = Path(name_or_file).expanduser()
    if not path.is_file():
        raise StrategyError(
            f"There is no strategy {name_or_file!r}. "
            f"Choose {', '.join(BUILT_IN)}, or the path of a Python file."
        )
    module = types.ModuleType(f"upcard_strategy_{next(_module_numbers)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), module.__dict__)
    except (Exception, SystemExit) as error:
        raise StrategyError(describe_error(error, str(path))) from None
    if not callable(getattr(module, "move", None)):
        raise StrategyError(f"{path} must define move(view), which returns a move's name.")
    return Playbook(
        module.move, getattr(module, "bet", minimum_bet), getattr(module, "insure", never)
    )
