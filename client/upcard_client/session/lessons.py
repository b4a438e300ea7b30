"""Chooses the line that somebody who has never played should read next. Each comes once."""

from collections.abc import Callable, Sequence

from upcard_client.session.client import Client
from upcard_client.session.narration import Remark
from upcard_client.session.settings import Settings
from upcard_protocol.hands import Hand
from upcard_protocol.lessons import lessons_for
from upcard_protocol.view import Question

_HOW_TO_STOP = "Tips come one at a time. Type /lessons to turn them off."
_AFTER_A_ROUND = ("dealer", "cards")


class Lessons:
    """Each new line is also given to `tell`."""

    def __init__(self, client: Client, settings: Settings, tell: Callable[[Remark], None]) -> None:
        self.line = ""
        """The one to be reading now, if any."""
        self._client, self._settings, self._tell = client, settings, tell

    def teach_question(self) -> None:
        """Go on to the next line for the open question, if there is one."""
        if question := self._client.question:
            self._teach(_topics_for(question, self._client.me.hand))

    def teach_after_round(self) -> None:
        """Go on to what a finished round has shown."""
        self._teach(_AFTER_A_ROUND)

    def dismiss(self) -> None:
        """The line has been read, or is no longer to the point."""
        self.line = ""

    def _teach(self, topics: Sequence[str]) -> None:
        settings, rules = self._settings, self._client.view.rules
        lines = lessons_for(rules) if settings.lessons and rules.known else {}
        for topic in topics:
            if topic in lines and (taught := f"{rules.game} {topic}") not in settings.learned:
                if not settings.learned:
                    self._tell(Remark(_HOW_TO_STOP, "quiet"))
                settings.remember(learned=(*settings.learned, taught))
                self.line = lines[topic]
                self._tell(Remark(f"Tip: {self.line}", "notice", has_own_place=True))
                return


def _topics_for(question: Question, hand: Hand) -> list[str]:
    """What is worth knowing at this question. What seldom comes up goes before what will again."""
    if not question.is_turn:
        return ["goal", "cards"] if question.kind == "bet" else []
    if question.kind != "move":
        return [question.kind]
    pair = ["split"] if "split" in question.options else []
    soft = ["soft"] if hand.soft else []
    return ["goal", *pair, "hit", "stand", *soft, "cards", *question.options]
