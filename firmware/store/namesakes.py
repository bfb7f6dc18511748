"""Who is who between a store and a backup, when somebody has been renamed on either side.

A game that both sides know has the same person in each seat, whatever each side calls them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from firmware.store.names import key_of
from firmware.store.rows import Heading


class Seat(NamedTuple):
    """One person of a game that both sides know."""

    theirs: str
    ours: str
    first: str | None
    """What the backup says that they were called on sitting down, if it says."""

    @property
    def was_renamed_there(self) -> bool:
        """Whether the name here is still the first, and the backup's is a later one."""
        if self.first is None:
            return False
        return key_of(self.ours) == key_of(self.first) and key_of(self.theirs) != key_of(self.first)


def seats_of(theirs: Heading, our_names: Sequence[str]) -> Iterator[Seat]:
    first_names = dict(enumerate(theirs.first_names))
    for place, (their_name, our_name) in enumerate(zip(theirs.names, our_names, strict=False)):
        yield Seat(their_name, our_name, first_names.get(place))


class Namesakes:
    """What each of a backup's players is called here, judged by the seats of the games that both know.

    The name here stays, unless the backup has renamed that person and given the name to somebody else.
    """

    def __init__(self, seats: Iterable[Seat], their_names: Iterable[str]) -> None:
        self._in_use_there = set(map(key_of, their_names))
        spellings: dict[str, str] = {}
        called_here: dict[str, dict[str, str]] = defaultdict(dict)
        for seat in seats:
            their_key = key_of(seat.theirs)
            name = self.name_for(seat)
            spellings.setdefault(their_key, seat.theirs)
            called_here[their_key][key_of(name)] = name

        self._by_key: dict[str, str] = {}
        for their_key, names in called_here.items():
            is_one_person_here = len(names) == 1
            if is_one_person_here and their_key not in names:
                [only_name] = names.values()
                self._by_key[their_key] = only_name
        self.names_here = {spellings[key]: name for key, name in self._by_key.items()}
        """The backup's players who have another name here."""

    def name_for(self, seat: Seat) -> str:
        """What the person in a seat of a game that both sides know is called from now on."""
        is_another_persons_there = key_of(seat.ours) in self._in_use_there
        return seat.theirs if seat.was_renamed_there and is_another_persons_there else seat.ours

    def here(self, their_name: str) -> str:
        return self._by_key.get(key_of(their_name), their_name)
