"""Finds a strategy by its name, or loads it from a user's file."""

import contextlib
import dataclasses
import itertools
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from upcard_client.bots.built_in import BUILT_IN, basic, basic_move
from upcard_client.bots.playbook import Playbook, describe_error, minimum_bet, never
from upcard_client.folders import typed_path

_module_numbers = itertools.count()


class StrategyError(ValueError):
    """There is no such strategy, or its file cannot be used."""


def find_strategies(
    names: Iterable[str], skip: Callable[[Path], object] = lambda _: None
) -> list[str]:
    """The built-ins and files that these names stand for, once each. No file is run.

    A folder stands for its Python files, less those that start with `_` or a dot. `skip` is told of
    anything else in it.
    """
    found = []
    for name in names:
        if name.lower() in BUILT_IN:
            found.append(name.lower())
        elif name and (folder := typed_path(name)).is_dir():
            files = []
            for path in sorted(folder.glob("[!_.]*")):
                if path.suffix.lower() == ".py" and path.is_file():
                    files.append(str(path))
                else:
                    skip(path)
            if not files:
                raise StrategyError(f"{name} has no strategies. Put some .py files in it.")
            found += files
        else:
            _existing_file(name)
            found.append(name)
    return list(dict.fromkeys(found))


def load_playbook(name_or_file: str) -> Playbook:
    """A fresh copy of a strategy, with variables of its own. A file is run as code."""
    if built_in := BUILT_IN.get(name_or_file.lower()):
        return built_in()
    path = _existing_file(name_or_file)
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
    bet, insure = getattr(module, "bet", minimum_bet), getattr(module, "insure", never)
    playbook = Playbook(module.move, bet, insure, filename=str(path))
    if any(value is basic_move for value in vars(module).values()):
        return dataclasses.replace(playbook, prepare=basic().prepare)
    return playbook


@contextlib.contextmanager
def borrowed_playbook(name_or_file: str) -> Iterator[Playbook]:
    """A strategy that is forgotten after the block, with the modules from its own folder."""
    known = set(sys.modules)
    playbook = load_playbook(name_or_file)
    try:
        yield playbook
    finally:
        if playbook.filename:
            folder = Path(playbook.filename).resolve().parent
            for name in sys.modules.keys() - known:
                if name.startswith("upcard_strategy_") or _lives_in(folder, name):
                    del sys.modules[name]


def _lives_in(folder: Path, module_name: str) -> bool:
    file = Path(getattr(sys.modules[module_name], "__file__", None) or "")
    top = module_name.partition(".")[0]
    return file == folder / f"{top}.py" or file.is_relative_to(folder / top)


def _existing_file(name: str) -> Path:
    path = typed_path(name)
    if not path.is_file():
        raise StrategyError(
            f"There is no strategy {name!r}. "
            f"Choose {', '.join(BUILT_IN)}, or the path of a Python file."
        )
    return path
