"""Whose name is whose. A name belongs to the token that first took it."""

import hmac
import itertools
from collections.abc import Callable, Iterator

from upcard_protocol.commands import Hello
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.text import MOST_NAME_LENGTH, checked_name, name_key
from upcard_server.net.gate import digest
from upcard_server.table.seating import ROBOT_NAMES


class Names:
    """Every name that the server has seen, in the spelling in which it was first taken."""

    def __init__(
        self, owners: dict[str, bytes | None], save: Callable[[str, bytes | None], None]
    ) -> None:
        # No token hashes to nothing, so the bots' names can never be claimed.
        self._owners = owners | dict.fromkeys(ROBOT_NAMES, b"")
        self._spellings = {name_key(name): name for name in self._owners}
        self._barred_until: dict[str, float] = {}
        self._save = save

    def find(self, name: str) -> str:
        """A person's name as the server spells it; refused if nobody has had it."""
        spelling = self._spellings.get(name_key(name))
        if spelling is None or spelling in ROBOT_NAMES:
            raise Refusal(Code.NOT_FOUND, f"Nobody here is called {name[:40]}.")
        return spelling

    def choose(self, hello: Hello, in_use: Callable[[str], bool], now: float) -> str:
        """The name that this hello may have, without yet taking it."""
        token_hash = digest(hello.token)
        for wanted in _candidates(hello):
            name = self._spellings.get(name_key(wanted), wanted)
            owner = self._owners.get(name)
            if owner is None or hmac.compare_digest(owner, token_hash):
                if self._barred_until.get(name, 0) > now:
                    raise Refusal(Code.REMOVED, "The host removed you. Try again in a few minutes.")
                if hello.suffix is None or not in_use(name):
                    return name
        raise Refusal(
            Code.NAME_TAKEN,
            f"The name {name} belongs to somebody else here. "
            "Choose another with --name or, if it is yours, ask the host to release it.",
        )

    def is_owned(self, name: str) -> bool:
        """Whether some token has this name."""
        return self._owners.get(name) is not None

    def take(self, name: str, token: str) -> None:
        """Give a name that nobody owns to this token."""
        self._spellings[name_key(name)] = name
        self._set_owner(name, digest(token))

    def release(self, name: str) -> None:
        """Let the next to ask have this name."""
        self._barred_until.pop(name, None)
        self._set_owner(name, None)

    def bar(self, name: str, until: float) -> None:
        """Keep this name out for a while."""
        self._barred_until[name] = until

    def _set_owner(self, name: str, token_hash: bytes | None) -> None:
        self._owners[name] = token_hash
        self._save(name, token_hash)


def _candidates(hello: Hello) -> Iterator[str]:
    try:
        name = checked_name(hello.name)
    except ValueError as error:
        raise Refusal(Code.BAD_NAME, str(error)) from None
    if not hello.suffix:
        yield name
    if hello.suffix is not None:
        for number in itertools.count(hello.suffix or 2):
            suffix = f"-{number}"
            yield name[: MOST_NAME_LENGTH - len(suffix)] + suffix
