"""What the table stores beside a game's actions, so that it can resume. The fields are part of the format."""

import msgspec
from msgspec import Raw, Struct, structs

from firmware.store.errors import DamageError
from scoring import Kind

_JSON_NULL = Raw(b"null")


class SavedCall(Struct, frozen=True, array_like=True):
    """A callout that was pressed and has not counted yet. The table's `Call` describes the fields."""

    kind: Kind
    play: int
    at: int
    player: str | None = None
    number: int | None = None


class SavedCount(Struct, frozen=True):
    """The camera's count of the hands. It is stored, since the tiles may be swept up before it is paid."""

    answers: tuple[tuple[int | str, ...], ...]
    """The likeliest first. Each is the number of events to undo, and then the lines to add."""
    sure: bool
    ask: str | None
    """The name of the tracker's question about it, if it has one."""
    tiles: tuple[tuple[int, int], ...]


class TableMemory(Struct, frozen=True):
    tracker: Raw = _JSON_NULL
    """Where the tiles lie and the players sit, as the tracker's JSON. Its only texts are players' names."""
    ignored: tuple[str, ...] = ()
    """What people have told the camera to ignore, and is still on the table."""
    openers: dict[int, str | None] = {}
    """By the number of each action that changed it, the answer to "Who opens?"."""
    calls: tuple[SavedCall, ...] = ()
    totals: bool = False
    """Whether the game is kept by the results of its rounds alone."""
    hands: SavedCount | None = None

    def as_json(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> "TableMemory":
        """A game that was never on the table may have `null`. Raises DamageError."""
        try:
            memory: TableMemory | None = _DECODER.decode(text)
        except msgspec.DecodeError as error:
            raise DamageError(f"a game's memory holds noise: {error}") from error
        if memory is None:
            return NO_MEMORY
        # Memories are compared by their bytes here, so the spacing of whoever wrote them must not count.
        unspaced = msgspec.json.format(memory.tracker, indent=-1)
        return structs.replace(memory, tracker=Raw(unspaced))


NO_MEMORY = TableMemory()
_DECODER = msgspec.json.Decoder(TableMemory | None)
