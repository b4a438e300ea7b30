"""An exception in a strategy file, as one line that points at its author's own code."""

import traceback

from upcard_client.bots import error_hints
from upcard_client.bots.workspace import Workspace


def describe_error(error: BaseException, workspace: Workspace | None) -> str:
    """An exception in one line, with its place in the author's own code, and any hint."""
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    text = f"{place_of_error(error, workspace)}: {type(error).__name__}: {detail[:300]}"
    text = text.removesuffix(": ")
    return f"{text.rstrip('.')}. {tip}" if (tip := error_hints.about_error(error)) else text


def place_of_error(error: BaseException, workspace: Workspace | None) -> str:
    """The last line of the strategy's file that an exception passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    stack = [(frame.f_code.co_filename, line) for frame, line in frames]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        stack.append((str(error.filename), error.lineno))
    return place_in_words(stack, workspace)


def place_in_words(stack: list[tuple[str, int]], workspace: Workspace | None) -> str:
    """Such as `bot.py, line 3` or, deeper in, `bot.py, line 3, then helpers.py, line 8`."""
    if workspace is None:
        return "the strategy"
    own = [(name, line) for file, line in stack if (name := workspace.name_of(file))]
    in_file = [line for name, line in own if name == workspace.label]
    place = f"{workspace.label}, line {in_file[-1]}" if in_file else workspace.label
    if own and own[-1][0] != workspace.label:
        place += f", then {own[-1][0]}, line {own[-1][1]}"
    return place
