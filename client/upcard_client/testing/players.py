"""What answers for a scripted player: a list, a function or a strategy."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Sequence

from upcard_client.bots.bot import Bot
from upcard_client.bots.loading import load_bot
from upcard_protocol.strategy import View

Player = Sequence[str | int] | Callable[[View], str] | str | os.PathLike[str]


class PlayError(AssertionError):
    """`play` cannot go on as scripted. The message shows the table as it stood."""


class Answers:
    """Gives these answers in turn, whatever is asked."""

    def __init__(self, answers: Iterable[str | int]) -> None:
        self.left = deque(answers)

    def decide(self, _kind: str, _view: View) -> str | int:
        if not self.left:
            raise PlayError("The list of answers has run out.")
        return self.left.popleft()


def script_for(player: Player) -> Answers | Bot:
    if isinstance(player, str | os.PathLike):
        return load_bot(os.fspath(player))
    if callable(player):
        return Bot(player)
    if isinstance(player, Iterable):
        return Answers(player)
    raise TypeError(
        "A player is a list of answers, a move(view) function, or a strategy's name or file, "
        f"and not {player!r}."
    )
