"""Chooses the line that somebody who has never played should read next. Each comes once."""

from collections.abc import Callable

from upcard_client.session.client import Client
from upcard_client.session.narration import Remark
from upcard_client.session.settings import Settings
from upcard_protocol.lessons import lessons_for, topics_due

_HOW_TO_STOP = "Tips come one at a time. Type /lessons to turn them off."


class TipPicker:
    """Holds the tip that is on show, and passes each new one to `tell` for the log."""

    def __init__(self, client: Client, settings: Settings, tell: Callable[[Remark], None]) -> None:
        self.line = ""
        """The tip that is on show, or nothing."""
        self._client, self._settings, self._tell = client, settings, tell

    def teach_next(self) -> None:
        """Go on to the first unread line that fits our seat at this moment, if there is one."""
        settings, view = self._settings, self._client.view
        if not (settings.lessons and view.rules.known):
            return
        for topic in topics_due(view.seat_of(self._client.name), view.rules):
            if (taught := f"{view.rules.game} {topic}") not in settings.learned:
                if not settings.learned:
                    self._tell(Remark(_HOW_TO_STOP, "quiet"))
                settings.remember(learned=(*settings.learned, taught))
                self.line = lessons_for(view.rules)[topic]
                self._tell(Remark(f"Tip: {self.line}", "notice", has_own_place=True))
                return

    def dismiss(self) -> None:
        """Take the line away, because it has been read or its moment has passed."""
        self.line = ""
