"""Everybody whom the server knows. A person belongs to the token that first took their name."""

import hmac
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator

from msgspec.structs import replace

from upcard_protocol.commands import Hello
from upcard_protocol.refusals import Code, Refusal
from upcard_protocol.text import MAX_NAME_LENGTH, checked_name, looks_key, name_key
from upcard_server.game.round import NOBODY, PersonId
from upcard_server.hub.access import digest
from upcard_server.store.loading import SavedPerson
from upcard_server.table.names import Names, is_robot_name, robots_of_copy

_REMOVED = "The host removed you. Try again in a few minutes."


class People:
    """Finds a person by any name that they have or have had, in any letter case."""

    def __init__(self, saved: Iterable[SavedPerson], store: Callable[[SavedPerson], None]) -> None:
        self._people = {person.id: person for person in saved}
        self.names = Names({person.id: person.name for person in self._people.values()})
        self._ids = itertools.count(max(self._people, default=0) + 1)
        self._by_name: dict[str, PersonId] = {}
        self._by_looks: dict[str, PersonId] = {}
        self._barred_until: dict[PersonId, float] = {}
        self._barred_tokens: dict[bytes | None, tuple[float, Collection[PersonId]]] = {}
        self._moved_from: dict[PersonId, bytes | None] = {}
        self._store = store
        self._index_everybody()

    def called(self, name: str) -> PersonId:
        """The person who has or has had this name; `NOBODY` if there is none."""
        return max(self._by_name.get(name_key(name), NOBODY), NOBODY)

    def find(self, name: str) -> PersonId:
        """As `called`, but refused if there is none."""
        if person := self.called(name):
            return person
        raise Refusal(Code.NOT_FOUND, f"Nobody here is called {name[:40]}.")

    def token_hash_of(self, person: PersonId) -> bytes | None:
        """None for somebody whose name the host has released."""
        return self._people[person].token_hash

    def choose(
        self, hello: Hello, in_use: Callable[[PersonId], bool], now: float
    ) -> tuple[PersonId, str]:
        """Who this hello may be, and the name by which it asked. `NOBODY` is a new person."""
        token_hash = digest(hello.token)
        barred_until, spared = self._barred_tokens.get(token_hash, (0, ()))
        if barred_until > now and self.called(hello.name) not in spared:
            raise Refusal(Code.REMOVED, _REMOVED)
        for name in _candidates(hello):
            person = self.called(name)
            if not person:
                if not (other := self._too_like(name)):
                    return NOBODY, name
                why = "is kept for a table's bot" if other == name else f"looks too like {other}"
                problem = f"The name {name} {why}. Choose another with --name."
                continue
            owner = self.token_hash_of(person)
            if owner is None or hmac.compare_digest(owner, token_hash):
                if self._barred_until.get(person, 0) > now:
                    raise Refusal(Code.REMOVED, _REMOVED)
                if hello.suffix is None or not in_use(person):
                    return person, name
            name = self.names[person]
            problem = (
                f"The name {name} belongs to somebody else here. "
                "Choose another with --name or, if it is yours, ask the host to release it."
            )
            if self._moved_from.get(person) == token_hash:
                problem = f"The host moved the name {name}, and its chips, to another device."
        raise Refusal(Code.NAME_TAKEN, problem, claimable=bool(self.called(hello.name)))

    def add(self, name: str, token: str) -> PersonId:
        """Make a new person, with a name that `choose` has given."""
        person = SavedPerson(PersonId(next(self._ids)), name, digest(token))
        self._save(person)
        return person.id

    def give_to(self, person: PersonId, token: str) -> None:
        """Let this token, and no other, be this person from now on."""
        self._moved_from[person] = self.token_hash_of(person)
        self._barred_until.pop(person, None)
        self._save(replace(self._people[person], token_hash=digest(token)))

    def check_rename(self, person: PersonId, wanted: str) -> str:
        """The tidy form of a name that this person may change to."""
        name = _checked(wanted)
        if self.called(name) != person and (other := self._too_like(name, but=person)):
            raise Refusal(Code.NAME_TAKEN, f"Somebody here is called {other}. Choose another.")
        return name

    def rename(self, person: PersonId, name: str) -> None:
        """Give a person a name that has passed `check_rename`. The old one stays theirs too."""
        saved = self._people[person]
        former = (
            old for old in (*saved.former_names, saved.name) if name_key(old) != name_key(name)
        )
        self._save(replace(saved, name=name, former_names=tuple(former)))

    def release_former_name(self, person: PersonId, name: str) -> None:
        """Let anybody take a name that this person no longer goes by, as a new person."""
        saved = self._people[person]
        former = (old for old in saved.former_names if name_key(old) != name_key(name))
        self._save(replace(saved, former_names=tuple(former)))
        self._index_everybody()

    def release(self, person: PersonId) -> None:
        """Let the next to ask for their present name be this person. Former names are freed."""
        if self._barred_until.pop(person, None):
            self._barred_tokens.pop(self.token_hash_of(person), None)
        self._save(replace(self._people[person], token_hash=None, former_names=()))
        self._index_everybody()

    def bar(self, person: PersonId, until: float, connected: Iterable[PersonId]) -> None:
        """Keep this person and their token out for a while.

        One token serves a whole data folder, so others who are `connected` by it may reconnect.
        """
        self._barred_until[person] = until
        token_hash = self.token_hash_of(person)
        spared = {other for other in connected if self.token_hash_of(other) == token_hash}
        self._barred_tokens[token_hash] = until, spared - {person}

    def _too_like(self, name: str, but: PersonId = NOBODY) -> str | None:
        """The name of somebody else, or of a table's bot, for whom this one could be mistaken."""
        other = self._by_name.get(name_key(name)) or self._by_looks.get(looks_key(name), but)
        if other != but:
            return self.names[other]
        return name_key(name) if is_robot_name(name_key(name)) else None

    def _save(self, person: SavedPerson) -> None:
        self._people[person.id], self.names[person.id] = person, person.name
        self._index(person.id, person.name)
        self._store(person)

    def _index_everybody(self) -> None:
        self._by_name, self._by_looks = {}, {}
        for robot in robots_of_copy(0):
            self._index(robot, self.names[robot])
        for person in self._people.values():
            for name in (*person.former_names, person.name):
                self._index(person.id, name)

    def _index(self, person: PersonId, name: str) -> None:
        self._by_name[name_key(name)] = person
        self._by_looks.setdefault(looks_key(name), person)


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
            numbered = name[: MAX_NAME_LENGTH - len(suffix)] + suffix
            yield f"{name} {number}" if is_robot_name(name_key(numbered)) else numbered
