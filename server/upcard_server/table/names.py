"""What people are called. The server knows a person by their id, and the name is only a label."""

import re

from upcard_protocol.rules import MAX_SEATS
from upcard_server.game.round import NOBODY, PersonId

_ROBOT_NAME = re.compile("robot-[1-9][0-9]{0,4}")


class Names(dict[PersonId, str]):
    """Everybody's name now. The tables' own bots have negative ids, and -2 is `robot-2`."""

    def __missing__(self, person: PersonId) -> str:
        if not is_robot(person):
            raise KeyError(person)
        return self.setdefault(person, f"robot-{-person}")


def is_robot(person: PersonId) -> bool:
    return person < 0


def is_robot_name(name: str) -> bool:
    return bool(_ROBOT_NAME.fullmatch(name))


def robot_called(name: str) -> PersonId:
    """The table's bot of this name; `NOBODY` if it is no bot's name."""
    return PersonId(-int(name.removeprefix("robot-"))) if is_robot_name(name) else NOBODY


def robots_of_copy(number: int) -> list[PersonId]:
    """The bots that a copy of a table may seat, counting copies from 0. No two copies share one."""
    return [PersonId(-(number * MAX_SEATS + seat)) for seat in range(1, MAX_SEATS + 1)]
