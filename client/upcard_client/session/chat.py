"""A table's talk, kept apart from its log: chat, reactions, and who is muted."""

from collections import deque
from collections.abc import Sequence

from upcard_protocol.events import Reacted, Renamed, Said
from upcard_protocol.text import name_key

MAX_CHAT_LINES = 500
REACTION_SECONDS = 4


class Chat:
    """Times are by the server's clock."""

    def __init__(self) -> None:
        self.lines: deque[Said] = deque(maxlen=MAX_CHAT_LINES)
        """What was said, oldest first, without what was muted at the time."""
        self.mutes_everyone = False
        self._muted: set[str] = set()
        self._heard: deque[Said] = deque(maxlen=MAX_CHAT_LINES)
        self._reactions: dict[str, tuple[str, float]] = {}

    def clear(self) -> None:
        """Start afresh, at another table. Those who are muted stay so."""
        self.lines.clear()
        self._heard.clear()
        self._reactions.clear()

    def hear(self, event: Said | Reacted, me: str, now: float) -> bool:
        """Take in a line or a reaction. False if it is muted."""
        if isinstance(event, Said):
            self._heard.append(event)
        if event.name != me and (self.mutes_everyone or name_key(event.name) in self._muted):
            return False
        if isinstance(event, Said):
            self.lines.append(event)
        else:
            self._reactions = {n: r for n, r in self._reactions.items() if self.reaction_of(n, now)}
            self._reactions[event.name] = event.text, now
        return True

    def missed(self, backlog: Sequence[Said]) -> Sequence[Said]:
        """Those of the server's last lines that come after the ones that we have heard."""
        heard = list(self._heard)
        overlaps = (n for n in range(len(backlog), 0, -1) if heard[-n:] == list(backlog[:n]))
        return backlog[next(overlaps, 0) :]

    def reaction_of(self, name: str, now: float) -> str:
        """The emoji to show at this player's seat, if any."""
        text, since = self._reactions.get(name, ("", now))
        # A restarted server's clock begins again.
        return text if abs(now - since) < REACTION_SECONDS else ""

    def toggle_mute(self, name: str) -> bool:
        """Mute or unmute one person. True if they are now muted."""
        self._muted ^= {name_key(name)}
        return name_key(name) in self._muted

    def follow(self, renamed: Renamed) -> None:
        """A new name is no way out of being muted."""
        if name_key(renamed.old) in self._muted:
            self._muted.remove(name_key(renamed.old))
            self._muted.add(name_key(renamed.new))
