"""Whose name is whose. A name belongs to the token that first took it."""

import hmac
import itertools
from collections.abc import Callable, Collection, Iterator

from upcard_protocol.commands import Hello
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.text import MAX_NAME_LENGTH, checked_name, looks_key, name_key
from upcard_server.hub.access import digest
from upcard_server.store.batch import Batch
from upcard_server.store.loading import Saved
from upcard_server.table.seating import ROBOT_NAMES

_REMOVED = "The host removed you. Try again in a few minutes."


class Names:
    """Every name that the server has seen, in the spelling in which it was first taken.

    A name that somebody has changed stays theirs as an alias, since past rounds bear it.
    """

    def __init__(self, saved: Saved, batch: Callable[[], Batch]) -> None:
        self.aliases = dict(saved.aliases)
        # No token hashes to nothing, so the bots' names can never be claimed.
        self._owners = saved.owners | dict.fromkeys(ROBOT_NAMES, b"")
        self._spellings: dict[str, str] = {}
        self._by_looks: dict[str, str] = {}
        for name in [*self.aliases, *self._owners]:
            self._index(name)
        self._barred_names: dict[str, float] = {}
        self._barred_tokens: dict[bytes | None, tuple[float, Collection[str]]] = {}
        self._moved_from: dict[str, bytes | None] = {}
        self._batch = batch

    def find(self, name: str) -> str:
        """A person's name as the server spells it; refused if nobody has had it."""
        if known := self.person_called(name):
            return known
        raise Refusal(Code.NOT_FOUND, f"Nobody here is called {name[:40]}.")

    def person_called(self, name: str) -> str | None:
        """A person's name as the server spells it, if anybody has had it."""
        known = self._known(name)
        return None if known in ROBOT_NAMES else known

    def owner_of(self, name: str) -> bytes | None:
        """The hash of the token that has this name, if one has."""
        return self._owners.get(name)

    def choose(self, hello: Hello, in_use: Callable[[str], bool], now: float) -> str:
        """The name that this hello may have, without yet taking it."""
        token_hash = digest(hello.token)
        barred_until, spared = self._barred_tokens.get(token_hash, (0, ()))
        if barred_until > now and self._known(hello.name) not in map(self._known, spared):
            raise Refusal(Code.REMOVED, _REMOVED)
        for wanted in _candidates(hello):
            name = self._known(wanted) or wanted
            if name not in self._owners and (other := self._lookalike(name)):
                problem = f"The name {name} looks too like {other}. Choose another with --name."
                continue
            owner = self._owners.get(name)
            if owner is None or hmac.compare_digest(owner, token_hash):
                if self._barred_names.get(name, 0) > now:
                    raise Refusal(Code.REMOVED, _REMOVED)
                if hello.suffix is None or not in_use(name):
                    return name
            problem = (
                f"The name {name} belongs to somebody else here. "
                "Choose another with --name or, if it is yours, ask the host to release it."
            )
            if self._moved_from.get(name) == token_hash:
                problem = f"The host moved the name {name}, and its chips, to another device."
        raise Refusal(Code.NAME_TAKEN, problem, claimable=bool(self.person_called(hello.name)))

    def take(self, name: str, token: str) -> None:
        """Give a name to this token, whether or not another had it."""
        if name in self._owners:
            self._moved_from[name] = self._owners[name]
        self._barred_names.pop(name, None)
        self._index(name)
        self._set_owner(name, digest(token))

    def check_rename(self, old: str, wanted: str) -> str:
        """The tidy form of a name that the owner of `old` may change to."""
        new = _checked(wanted)
        holder = self._known(new) or self._lookalike(new)
        if holder not in (None, old):
            raise Refusal(Code.NAME_TAKEN, f"Somebody here is called {holder}. Choose another.")
        return new

    def rename(self, old: str, new: str) -> None:
        """Give the owner of `old` a name that has passed `check_rename`."""
        self._owners[new] = owner = self._owners.pop(old)
        self.aliases.update({alias: new for alias, name in self.aliases.items() if name == old})
        self.aliases[old] = new
        self.aliases.pop(new, None)
        self._index(new)
        self._batch().add_rename(old, new, owner)

    def release(self, name: str) -> None:
        """Let the next to ask have this name."""
        if self._barred_names.pop(name, None):
            self._barred_tokens.pop(self._owners[name], None)
        self._set_owner(name, None)

    def bar(self, name: str, until: float, connected: Collection[str]) -> None:
        """Keep this name and its token out for a while.

        One token serves a whole data folder, so its other `connected` names may still reconnect.
        """
        self._barred_names[name] = until
        owner = self._owners[name]
        spared = {other for other in connected if self._owners[other] == owner} - {name}
        self._barred_tokens[owner] = until, spared

    def _known(self, name: str) -> str | None:
        spelling = self._spellings.get(name_key(name))
        return spelling and self.aliases.get(spelling, spelling)

    def _lookalike(self, name: str) -> str | None:
        spelling = self._by_looks.get(looks_key(name))
        return spelling and self.aliases.get(spelling, spelling)

    def _index(self, name: str) -> None:
        self._spellings[name_key(name)] = name
        self._by_looks.setdefault(looks_key(name), name)

    def _set_owner(self, name: str, token_hash: bytes | None) -> None:
        self._owners[name] = token_hash
        self._batch().add_player(name, token_hash)


def _checked(name: str) -> str:
    try:
        return checked_name(name)
    except ValueError as error:
        raise Refusal(Code.BAD_NAME, str(error)) from None


def _candidates(hello: Hello) -> Iterator[str]:
    name = _checked(hello.name)
    if not hello.suffix:
        yield name
    if hello.suffix is not None:
        for number in itertools.count(hello.suffix or 2):
            suffix = f"-{number}"
            yield name[: MAX_NAME_LENGTH - len(suffix)] + suffix
