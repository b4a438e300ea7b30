"""A table's talk, kept apart from its log: chat, reactions, who is muted, and what we sent."""

from collections import deque
from collections.abc import Iterable, Sequence

from upcard_protocol.events import Reacted, Renamed, Said
from upcard_protocol.text import name_key

MAX_CHAT_LINES = 500
MAX_UNCONFIRMED_LINES = 5
"""As many as a server takes at once."""
EMOJI_SECONDS = 4


class ChatDelivery:
    """Keeps each of our lines until the table has it, and finds those of others that we missed."""

    def __init__(self) -> None:
        self.unconfirmed: deque[str] = deque()
        """Our lines that the table has not yet repeated. They are sent again after a reconnect."""
        self.unsent: deque[str] = deque(maxlen=MAX_CHAT_LINES)
        """Our lines that were past a limit. They wait for the player to send them again."""
        self.heard: deque[Said] = deque(maxlen=MAX_CHAT_LINES)

    def hear(self, backlog: Sequence[Said], new: Iterable[Said], me: str) -> tuple[Said, ...]:
        """Note the lines that came with a state. Returns those of its backlog that we missed."""
        overlaps = (
            n for n in range(len(backlog), 0, -1) if list(self.heard)[-n:] == list(backlog[:n])
        )
        overlap = next(overlaps, 0)
        # After a visit to another party, the backlog does not carry on from what we heard last.
        missed = tuple(said for said in backlog[overlap:] if overlap or said not in self.heard)
        for said in (*missed, *new):
            self.heard.append(said)
            if said.name == me and said.text in self.unconfirmed:
                self.unconfirmed.remove(said.text)
        return missed


class Chat:
    """What is shown of a table's talk. Times are by the server's clock."""

    def __init__(self) -> None:
        self.lines: deque[Said] = deque(maxlen=MAX_CHAT_LINES)
        """What was said, oldest first, without what was muted at the time."""
        self.mutes_everyone = False
        self._muted: set[str] = set()
        self._reactions: dict[str, tuple[str, float]] = {}

    def hear(self, event: Said | Reacted, me: str, now: float) -> bool:
        """Take in a line or a reaction. False if it is muted."""
        if event.name != me and (self.mutes_everyone or name_key(event.name) in self._muted):
            return False
        if isinstance(event, Said):
            self.lines.append(event)
        else:
            self._reactions = {n: r for n, r in self._reactions.items() if self.reaction_of(n, now)}
            self._reactions[event.name] = event.text, now
        return True

    def reaction_of(self, name: str, now: float) -> str:
        """The emoji to show at this player's seat, if any."""
        text, since = self._reactions.get(name, ("", now))
        # A restarted server's clock begins again.
        return text if abs(now - since) < EMOJI_SECONDS else ""

    def toggle_mute(self, name: str) -> bool:
        """Mute or unmute one person. True if they are now muted."""
        self._muted ^= {name_key(name)}
        return name_key(name) in self._muted

    def follow(self, renamed: Renamed) -> None:
        """Keep somebody muted under their new name."""
        if name_key(renamed.old) in self._muted:
            self._muted.remove(name_key(renamed.old))
            self._muted.add(name_key(renamed.new))
