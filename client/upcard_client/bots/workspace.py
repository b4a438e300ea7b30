"""Gives a strategy file the surroundings that it has under `python bot.py` in its own folder."""

import atexit
import contextlib
import os
import pkgutil
import re
import sys
from pathlib import Path
from types import FunctionType, ModuleType

import upcard_client
import upcard_protocol
from upcard_client.storage.folders import DATA_VARIABLE, data_folder
from upcard_client.storage.text_files import decode

MODULE_NAME = "upcard_strategy"
"""The file's `__name__`. It is not `__main__`, so the author's own test run stays out of it."""

_DEFINES_MOVE = re.compile(
    r"^((async +)?def +move\b|move *[=:]|from .+ import .*\bmove\b(?! +as))", re.M
)
MAX_SOURCE_BYTES = 2**20
_LIBRARIES = tuple(
    f"{Path(str(module.__file__)).parent}{os.sep}"
    for module in (pkgutil, upcard_client, upcard_protocol)
)


def source_of(file: Path) -> str:
    """The start of a file, only to search; nothing if it cannot be read.

    It finds a bot even in an encoding that Python refuses, so that its author is told why.
    """
    try:
        with file.open("rb") as opened:
            return decode(opened.read(MAX_SOURCE_BYTES))
    except OSError:
        return ""


def defines_move(file: Path) -> bool:
    """Whether a Python file looks like a strategy. It is not run."""
    return bool(_DEFINES_MOVE.search(source_of(file)))


def is_found_from(folder: Path, error: BaseException) -> bool:
    """Whether the relative path that was missing, or the folder for it, exists in this one."""
    if not (isinstance(error, FileNotFoundError) and error.filename):
        return False
    missing = Path(os.fsdecode(error.filename))
    is_to_be_written = len(missing.parts) > 1 and (folder / missing.parent).is_dir()
    return not missing.is_absolute() and ((folder / missing).exists() or is_to_be_written)


class Workspace:
    """A file's current folder, import path, arguments, `__main__` and neighbouring modules.

    They are in force only inside `with workspace:`, and are kept from one block to the next. So
    two strategies never share a `helpers.py`, and Upcard's own imports never find theirs.
    """

    def __init__(self, file: Path, label: str, current_folder: Path | None) -> None:
        self.file = file.resolve()
        self.label = label
        """What messages call the file."""
        self.module = ModuleType(MODULE_NAME)
        self.module.__file__ = str(self.file)
        self._folder = self.file.parent
        self._current_folder = current_folder or self._folder
        self._modules = {MODULE_NAME: self.module, "__main__": self.module}
        self._shadowing = set(self._modules)
        neighbours = {module.name for module in pkgutil.iter_modules([str(self._folder)])}
        standard = neighbours & sys.stdlib_module_names
        if any(defines_move(self._folder / f"{name}.py") for name in standard):
            # A bot called random.py must not be what it, or its classmates, import.
            self._path = [*sys.path, str(self._folder)]
        else:
            self._path = [str(self._folder), *sys.path]
            self._shadowing |= {name for name in neighbours if _can_be_shadowed(name)}
        if os.environ.get(DATA_VARIABLE):  # a relative one would move with the current folder
            os.environ[DATA_VARIABLE] = str(data_folder().absolute())

    def __enter__(self) -> None:
        self._outside = (Path.cwd(), sys.path, sys.argv)
        os.chdir(self._current_folder)
        sys.path, sys.argv = self._path, [self.file.name]
        self._hidden = _take_modules(self._shadowing)
        self._known = set(sys.modules)
        sys.modules.update(self._modules)

    def __exit__(self, *_: object) -> None:
        imported = sys.modules.keys() - self._known
        own = {name for name in imported if name in self._shadowing or self._is_neighbour(name)}
        self._modules = _take_modules(own)
        sys.modules.update(self._hidden)
        self._current_folder, self._path = Path.cwd(), sys.path
        folder, sys.path, sys.argv = self._outside
        os.chdir(folder)

    def run(self) -> None:
        """Run the file. Raises whatever it does."""
        source = self.file.read_bytes()
        with self, contextlib.ExitStack() as after:
            if b"atexit" in source:
                # The file's exit handlers must run inside the workspace too. Handlers run in
                # reverse order, so its own come after this `__enter__` and before `__exit__`.
                atexit.register(self.__exit__)
                after.callback(atexit.register, self.__enter__)
            exec(compile(source, self.file, "exec"), vars(self.module))
        # Pickle names a class by its module, and under `python bot.py` that is `__main__`.
        for value in vars(self.module).values():
            if isinstance(value, type | FunctionType) and value.__module__ == MODULE_NAME:
                value.__module__ = "__main__"

    def move_to_command_folder_if_it_has(self, error: FileNotFoundError) -> bool:
        """Go to the folder where the command was typed if the missing file is there, and say so."""
        folder = self._outside[0]
        if Path.cwd() == folder or not is_found_from(folder, error):
            return False
        os.chdir(folder)
        return True

    def mentions(self, word: str) -> bool:
        """Whether the file, or a neighbour that it has imported, has this word in it."""
        files = {getattr(module, "__file__", None) for module in self._modules.values()}
        return any(word in source_of(Path(file)) for file in files if file)

    def name_of(self, filename: str) -> str | None:
        """What to call a file of code, if it is the author's own."""
        if filename == self.module.__file__:
            return self.label
        within = filename.removeprefix(f"{self._folder}{os.sep}")
        # The folder may also hold Upcard itself, or a Python with its libraries.
        is_library = filename.startswith(_LIBRARIES) or "site-packages" in within
        return None if within == filename or is_library else within

    def _is_neighbour(self, name: str) -> bool:
        spec = getattr(sys.modules[name], "__spec__", None)
        if spec is None or "." in name:
            return False
        places = spec.submodule_search_locations or [spec.origin or ""]
        return any(Path(place).parent == self._folder for place in places)


def _can_be_shadowed(name: str) -> bool:
    """Python's built-in and frozen modules come before any folder, and Upcard's must too."""
    spec = getattr(sys.modules.get(name), "__spec__", None)
    return not name.startswith("upcard_") and (spec is None or spec.has_location)


def _take_modules(packages: set[str]) -> dict[str, ModuleType]:
    """Take these modules out of `sys.modules`, with those inside them."""
    names = [name for name in list(sys.modules) if name.partition(".")[0] in packages]
    return {name: sys.modules.pop(name) for name in names}
