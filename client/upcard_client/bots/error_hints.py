"""What to tell an author about a fault: where it is, and how to mend the common slips."""

import difflib
import inspect
import re
import reprlib
import traceback
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

from upcard_client.bots.workspace import Workspace
from upcard_protocol.hands import Move
from upcard_protocol.strategy import View

_OTHER_WORDS_FOR = {
    "hit": ("h", "draw", "twist", "hitme", "card"),
    "stand": ("s", "stay", "stick", "hold", "pass", "stop"),
    "double": ("d", "dd", "doubledown"),
    "split": ("p", "sp"),
    "surrender": ("r", "sr", "sur", "fold", "giveup"),
}
_OTHER_NAMES_FOR = {
    "move": ("play", "decide", "action", "choose", "strategy", "makemove", "getmove", "nextmove"),
    "bet": ("wager", "stake", "placebet", "getbet", "makebet", "betting", "betsize", "betamount"),
    "insure": ("insurance", "takeinsurance", "buyinsurance", "ensure"),
    "surrender_early": ("earlysurrender", "surrender"),
}
_A_CARD_IS_TEXT = 'A card is text, such as "KH". For numbers, use view.total and view.upcard.'


def _plain(word: str) -> str:
    return re.sub(r"[\W_]", "", word.casefold())


def _meant(word: str, others_for: Mapping[str, Sequence[str]]) -> str | None:
    """The right word for one in another case, misspelt, or with the same meaning."""
    right_for = {
        _plain(other): right for right, others in others_for.items() for other in (right, *others)
    }
    near = difflib.get_close_matches(_plain(word), right_for, 1, cutoff=0.85)
    return right_for[near[0]] if near else None


def _shown(given: Any) -> str:
    if given is None:
        return "None (is a `return` missing?)"
    return f"the function {given.__name__}" if inspect.isroutine(given) else reprlib.repr(given)


def not_a_bet(given: Any, problem: str, view: View) -> str:
    complaint = f"cannot bet {_shown(given)}. {problem}"
    if isinstance(given, int) and given > view.rules.most_bet(view.chips):
        return f"{complaint} Bet no more than view.rules.most_bet(view.chips)."
    if isinstance(given, int | float) and given < view.rules.min_bet:
        return f"{complaint} Bet at least view.rules.min_bet, or 0 to sit out."
    return f"{complaint} Use round()." if isinstance(given, float) else complaint


def not_a_move(given: Any, offered: Sequence[str]) -> str:
    complaint = f"{_shown(given)} is not on offer, only {', '.join(offered)}."
    if inspect.isroutine(given):
        return f"{complaint} Call it: {given.__name__}(view)"
    if not isinstance(given, str):
        return complaint if given is None else f'{complaint} Return a word, such as "stand".'
    if given in get_args(Move):
        return f'{complaint} First check: if "{given}" in view.moves'
    meant = _meant(given[:40], _OTHER_WORDS_FOR)
    return f'{complaint} Write "{meant}", exactly so.' if meant else complaint


def misnamed(namespace: Mapping[str, Any], source: str) -> Iterator[tuple[str, str]]:
    """Each function that nothing calls, with the name that its author probably meant to give it."""
    for name, value in namespace.items():
        if inspect.isfunction(value) and value.__globals__ is namespace:
            meant = _meant(name, _OTHER_NAMES_FOR)
            uses = re.findall(rf"(?<![\"'.])\b{name}\(", source)
            if meant and meant not in namespace and (meant == "move" or len(uses) < 2):
                yield name, meant


def how_to_define_move(namespace: Mapping[str, Any], source: str) -> str:
    """Advice for a file that has no `move`; empty if we cannot tell what its author meant."""
    for name, meant in misnamed(namespace, source):
        if meant == "move":
            return f"Rename {name}() to move()."
    for name, value in namespace.items():
        if inspect.isclass(value) and hasattr(value, "move"):
            return f"It is inside a class, so add this line at the end: move = {name}().move"
    if re.search(r"^[ \t]+def +move\b", source, re.M):
        return "It is indented: start `def move` at the left margin."
    return "" if source.strip() else "The file is empty."


def cannot_be_called(name: str, function: Any) -> str | None:
    if not callable(function):
        return f"{name} = {reprlib.repr(function)} is ignored. To have it used, def {name}(view):"
    if inspect.iscoroutinefunction(function):
        return f"{name}() must be a plain function. Take out `async`."
    try:
        inspect.signature(function, follow_wrapped=False).bind("view")
    except TypeError:
        return f"{name}() must take exactly one argument: def {name}(view):"
    except ValueError:  # compiled, and has no signature to check
        pass
    return None


def _hint_for(error: BaseException) -> str:
    """A sentence to follow an exception's own message; nothing for most."""
    text = str(error)
    match error:
        case EOFError() if "reading a line" in text:
            return "A bot has no keyboard, so it cannot use input()."
        case SystemExit():
            return 'A bot must not exit. Put its tests under `if __name__ == "__main__":`.'
        case SyntaxError() if re.search("U\\+201[89CD]", text):
            return "Retype the quotes: a word processor has curled them."
        case SyntaxError(text=str(line)) if line.startswith("```"):
            return "Delete the lines of backticks that were pasted with the code."
        case SyntaxError(text=str(line)) if line.startswith(">>>"):
            return "Delete the >>> and ... that were pasted with the code."
        case SyntaxError(text=str(line)) if line.startswith("{\\rtf"):
            return "This is rich text. Save the file as plain text."
        case SyntaxError() | ValueError() if re.search("null bytes|can't decode|UTF-8", text):
            return "Save the file as plain text, in UTF-8."
        case ModuleNotFoundError():
            return "It is neither beside this file nor installed in Upcard's Python."
        case FileNotFoundError():
            return "Keep the file beside the strategy, and open it by its name alone."
        case NameError(name=str(name)) if name in get_args(Move):
            return f'A move goes in quotes: "{name}"'
        case NameError(name="basic_move" | "basic_surrender_early" as name):
            return f"Add this line at the top: from upcard_client.bots import {name}"
        case NameError(name="view"):
            return "Upcard calls move(view) itself, and there is a view only inside it."
        case UnboundLocalError():
            return "Set it first or, to keep it between calls, name it in a `global` line."
        case AttributeError(name=str(name), obj=View() as view):
            return _about_field(name, view)
        case TypeError() if "'Hand'" in text:
            return "view.hand and view.dealer are whole hands: try view.total or view.upcard."
        case TypeError() if "'View' object is not subscriptable" in text:
            return "Write view.total, with a dot."
        case TypeError() if re.search("'(int|bool|tuple|float)' object is not callable", text):
            return "The view's fields take no brackets: view.total"
        case ValueError() if re.search(r"for int\(\).*'[ATJQK2-9][SHDC]?'", text):
            return _A_CARD_IS_TEXT
        case TypeError() if re.search("(operand|between).*('int' and 'str'|'str' and 'int')", text):
            return _A_CARD_IS_TEXT
    return ""


def _about_field(name: str, view: View) -> str:
    if name in view.rules.__struct_fields__:
        return f"Did you mean view.rules.{name}?"
    fields = [field for field in dir(view) if not field.startswith("_")]
    near = difflib.get_close_matches(name.lower(), fields, 1, cutoff=0.5)
    return f"Did you mean view.{near[0]}?" if near else f"It has {', '.join(fields)}."


def describe_error(error: BaseException, workspace: Workspace | None) -> str:
    """An exception in one line, with its place in the author's own code, and any hint."""
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    text = f"{place_of_error(error, workspace)}: {type(error).__name__}: {detail[:300]}"
    text = text.removesuffix(": ")
    return f"{text.rstrip('.')}. {tip}" if (tip := _hint_for(error)) else text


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
