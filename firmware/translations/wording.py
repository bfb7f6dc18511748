"""Events, options, refusals and faults, in phrases short enough for the panel."""

from collections.abc import Sequence

from firmware.translations import Phrase, Translator, joined
from scoring import (
    GAMES,
    STAR,
    Event,
    Game,
    GameResult,
    Kind,
    Option,
    Reason,
    ScoringError,
    Side,
    Tile,
    sides_of,
)

KINDS = {
    Kind.PLAY: Phrase("Lay a tile"),
    Kind.DRAW: Phrase("Draw"),
    Kind.PASS: Phrase("Pass"),
    Kind.ANNOUNCE: Phrase("Announce"),
    Kind.CLAIM: Phrase("Claim"),
    Kind.DOMINO: Phrase("Domino!"),
    Kind.BLOCKED: Phrase("Blocked"),
    Kind.HAND: Phrase("Hand"),
    Kind.WARN: Phrase("Last tile!"),
    Kind.CATCH: Phrase("Catch"),
    Kind.START: Phrase("Set out"),
    Kind.DEAL: Phrase("Deal"),
    Kind.REMOVE: Phrase("Remove"),
    Kind.STUCK: Phrase("Stuck"),
    Kind.TOPPLE: Phrase("Toppled"),
    Kind.VOID: Phrase("Void round"),
    Kind.ADJUST: Phrase("Adjust"),
    Kind.UNDO: Phrase("Undo"),
    Kind.END: Phrase("Game ended"),
    Kind.JOINS: Phrase("Joins"),
    Kind.LEAVES: Phrase("Leaves"),
    Kind.RESULT: Phrase("Result"),
    Kind.TARGET: Phrase("Target"),
}

FAULTS = {
    "camera": Phrase("No camera"),
    "reader": Phrase("Unreadable picture"),
    "tracker": Phrase("Tracking is down"),
    "panel": Phrase("No panel"),
    "serial": Phrase("No serial link"),
    "printer": Phrase("No printer"),
    "buttons": Phrase("A button is out"),
    "buzzer": Phrase("No buzzer"),
    "disk": Phrase("Disk nearly full"),
}

REFUSALS = {
    Reason.GAME_OVER: Phrase("The game is over"),
    Reason.NOTHING_TO_UNDO: Phrase("Nothing to undo"),
    Reason.WRONG_TURN: Phrase("Not this player's turn"),
    Reason.NOT_LAST_PLAYER: Phrase("Somebody else laid the last tile"),
    Reason.HAND_EXPECTED: Phrase("Count the hands first"),
    Reason.TILE_TWICE: Phrase("{tile} is already on the table"),
    Reason.DOUBLE_EXPECTED: Phrase("A double must open"),
    Reason.START_EXPECTED: Phrase("Set out {double}"),
    Reason.NO_MATCH: Phrase("{tile} fits nowhere"),
    Reason.NOT_AN_END: Phrase("{on} is not an open end"),
    Reason.COVER_EXPECTED: Phrase("Cover {double} first"),
    Reason.TRAIN_CLOSED: Phrase("{owner}'s train is closed"),
    Reason.OWN_TRAIN_FIRST: Phrase("{player} must start a train first"),
    Reason.NO_TRAIN_TO_START: Phrase("{player} has no train to start"),
    Reason.PASS_WITHOUT_STAR: Phrase("Pass only after the star"),
    Reason.NAME_LENGTH: Phrase("A name needs 1 to {limit} letters"),
    Reason.NAME_TWICE: Phrase("That name is taken"),
    Reason.ALREADY_SEATED: Phrase("{player} is already playing"),
}

OPTIONS = {
    "set": Phrase("Highest"),
    "target": Phrase("Target"),
    "rounds": Phrase("Rounds"),
    "callouts": Phrase("Points"),
    "out_pips": Phrase("Hands count"),
    "line": Phrase("Line"),
    "teams": Phrase("Teams"),
    "count": Phrase("Count"),
    "capicua": Phrase("Capicúa"),
    "all_pass": Phrase("All pass"),
    "first_turn": Phrase("First turn"),
    "arms": Phrase("Arms"),
    "blank": Phrase("0-0 costs"),
    "blank_half": Phrase("A blank costs"),
    "wins": Phrase("Winner has"),
    "deal": Phrase("Tiles each"),
    "first_double": Phrase("First double"),
    "entry": Phrase("Least first score"),
    "finish": Phrase("Last tile and out"),
    "doubles": Phrase("A double counts"),
    "three": Phrase("Three alike"),
    "style": Phrase("Style"),
    "points": Phrase("A round is worth"),
    "block": Phrase("A block goes to"),
    "tie": Phrase("A tie goes to"),
    "carry": Phrase("A draw carries 1"),
    "love": Phrase("Six-love"),
    "first_pass": Phrase("First pass"),
    "locked_pass": Phrase("All pass when locked"),
    "bonus": Phrase("Pass bonus"),
    "blank_out": Phrase("Out on 0-0"),
    "prizes": Phrase("Prizes"),
    "lead": Phrase("Who opens"),
}

VALUES = {
    "auto": Phrase("automatic"),
    "strict": Phrase("called"),
    "on": Phrase("yes"),
    "off": Phrase("no"),
    "own": Phrase("one each"),
    "shared": Phrase("shared"),
    "single": Phrase("one tile"),
    "chain": Phrase("a train"),
    "low": Phrase("least"),
    "high": Phrase("most"),
}


def choice_phrase(option: Option, value: object) -> Phrase:
    labels = dict[object, object](zip(option.choices, option.labels, strict=False))
    return joined(labels.get(value) or VALUES.get(str(value), "-" if value is None else value))


def kind_phrase(game: Game, kind: Kind) -> Phrase:
    """Each game has its own word for a claim."""
    return joined(game.traits.claim) if kind is Kind.CLAIM and game.traits.claim else KINDS[kind]


def game_name(t: Translator, game: str) -> str:
    """A stored game's rules may be gone."""
    return t(GAMES[game].traits.name) if game in GAMES else game


def outcome_text(t: Translator, result: GameResult) -> str:
    if not result["finished"]:
        return t("Unfinished")
    if not result["winners"]:
        return t("Game lost")
    return t("Won by {names}", names=winning_sides(sides_of(result), result["winners"]))


def winning_sides(sides: Sequence[Side], winners: Sequence[str]) -> str:
    return ", ".join(side.name for side in sides if side.players[0] in winners)


def tiles_text(tiles: Sequence[Tile]) -> str:
    return " ".join("*" if tile == STAR else str(tile) for tile in tiles)


def event_phrase(game: Game, event: Event) -> Phrase:
    """The event without its player. `game` says what a hand counts."""
    tiles = tiles_text(event.tiles)
    if event.kind is Kind.PLAY:
        if event.on is None:
            return joined(tiles)
        play = Phrase("{tile} on {on}", tile=tiles, on=tiles_text([event.on]))
        return Phrase("{play} anyway", play=play) if event.anyway else play
    if event.kind is Kind.HAND:
        return joined(KINDS[event.kind], game.hand_value(event))
    if event.kind is Kind.ADJUST:
        return joined(KINDS[event.kind], f"{event.number:+}")
    if event.kind is Kind.RESULT:
        return _result_phrase(game, event)
    kind = kind_phrase(game, event.kind)
    if event.kind is Kind.JOINS and event.other:
        return joined(kind, tiles, event.number, Phrase("after {name}", name=event.other))
    return joined(kind, tiles, event.number, event.other)


def _result_phrase(game: Game, result: Event) -> Phrase:
    if not result.points:
        return Phrase("Nobody scored")
    side_names = {player: side.name for side in game.sides for player in side.players}
    return joined(
        *(joined(side_names.get(player, player), points) for player, points in result.points), between=", "
    )


def named_event(game: Game, event: Event) -> Phrase:
    """The event with its player."""
    return joined(event.player, event_phrase(game, event))


class RefusedError(Exception):
    """Something that was asked cannot be done. `str()` is for programs, and `phrase` for players."""

    def __init__(self, phrase: Phrase, reason: str = "") -> None:
        super().__init__(reason or str(phrase))
        self.phrase = phrase


Refusal = RefusedError | ScoringError


def refusal_phrase(error: Refusal) -> Phrase | None:
    """None for a reason that has no short form."""
    if isinstance(error, RefusedError):
        return error.phrase
    return REFUSALS[error.reason].filled(**error.details) if error.reason in REFUSALS else None
