"""What the tracker gives its caller: proposed changes to the log, questions about them, and notices."""

from dataclasses import dataclass
from enum import Enum, unique

from scoring import Event, Game, Tile


@unique
class Ask(Enum):
    """Why a person must answer. Each name is a stable code; each value is the English reason."""

    WHO_LAID = "who laid {tiles}?"
    UNCLEAR = "{tiles} is hard to read"
    WHICH_END = "{tiles} could lie against more than one end"
    MISFIT = "{tiles} fits nowhere"
    LET_STAND = "{tiles} does not match, but play went on from it"
    REPEATED = "{tiles} is already on the table"
    UNDONE = "{tiles} was undone, but is still on the table"
    FALSE_START = "{tiles} lies apart from the layout, so it did not open the round"
    WRONG_OPENER = "{tiles} was entered as the opener, but is not on the table"
    TAKEN_BACK = "{tiles} was taken back"
    MISREAD = "{tiles} was credited as another tile"
    OVERLOOKED = "{tiles} was overlooked, and play went on from it"
    PASSES = "did {player} pass before {tiles}?"
    STUCK = "was {player} stuck before {tiles}?"
    UNSEEN_PIECE = "did {player} play before {tiles}?"
    ORDER = "{tiles} came at once, and their order changes the score"
    MARKER = "a marker was put on a train out of turn"
    WHO_WENT_OUT = "who went out?"
    WHOSE_HAND = "whose hand is {tiles}?"
    HAND_CUT = "the hand {tiles} touches the edge of the picture"
    HAND_SIZES = "the hands do not agree with the plays credited: was a pass missed?"
    TILE_UNSEEN = "a tile may be missing from the hands {tiles}"
    TILE_GUESSED = "a hand is one tile short, and {tiles} is only a guess"
    HAND_UNSEEN = "somebody's hand was not seen"
    HANDS_MISSING = "the table was cleared before every hand was counted"
    TOPPLED = "the pile fell: who toppled it?"
    BAD_REMOVAL = "{tiles} may not be removed"
    MISSED_PAIR = "{tiles} can still be removed before the next deal"


@unique
class Notice(Enum):
    """Worth showing, with nothing to answer."""

    NEAR_EDGE = "an open end is near the edge of the picture"
    TOO_SMALL = "the tiles are too small in the picture: lower the camera"


@dataclass(frozen=True)
class Answer:
    """One change to the log: drop its last `undo` events, then add `events`."""

    events: tuple[Event, ...] = ()
    undo: int = 0

    @classmethod
    def between(cls, old: Game, new: Game) -> "Answer":
        """The least change that turns the one log into the other."""
        before = old.events
        after = new.events
        shared = 0
        for one, other in zip(before, after, strict=False):
            if one is not other and one != other:
                break
            shared += 1
        return cls(after[shared:], len(before) - shared)

    def after(self, game: Game) -> Game:
        """A copy of the game with this change made. Raises ScoringError."""
        return game.copy(len(game.events) - self.undo).after(*self.events)


@dataclass(frozen=True)
class Proposal:
    """Something that the table shows and the log does not hold yet."""

    key: str
    """The same in every view, for as long as it is about the same thing."""
    answer: Answer | None
    """The likeliest change to the log, or None if it is likeliest that nothing should change."""
    ask: Ask | None = None
    """Why a person must answer, or None if the tracker is sure."""
    tiles: tuple[Tile, ...] = ()
    """Those that the question names."""
    choices: tuple[Answer, ...] = ()
    """The other answers, likeliest first."""
    confirm: bool = False
    """Whether a person should acknowledge it though it is sure, as with a new train's owner."""
    tentative: bool = False
    """Whether it may yet change, as while hands are still being laid down."""
    lasting: bool = False
    """Whether the table goes on showing it, so that it is proposed again if the log loses it."""
    tracks: tuple[int, ...] = ()
    """The ids of the tracks that it is about."""
    since: float = 0
    """When its tiles were first seen at rest, on the frames' clock."""
    player: str | None = None
    """Whose missed turn is in question."""
    passed: bool = False
    """Whether `answer` says that this player missed their turn."""
    names: tuple[str, ...] = ()
    """For "Who laid it?", the player whom `answer` names, and then the one of each of the `choices`."""

    @property
    def reason(self) -> str:
        tiles = " ".join(map(str, self.tiles))
        return self.ask.value.format(tiles=tiles, player=self.player) if self.ask else ""
