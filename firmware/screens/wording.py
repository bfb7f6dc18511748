"""Events, questions, refusals and faults, in phrases short enough for the panel."""

from collections.abc import Mapping, Sequence
from typing import Any

from firmware.device.hints import special_costs
from firmware.store import StoreError
from firmware.tracking import Ask, Notice, Proposal
from firmware.translations import Translator
from scoring import GAMES, STAR, Event, Game, Kind, Reason, ScoringError, Tile
from vision.reading.aiming import Advice

KINDS = {
    Kind.PLAY: "Lay a tile",
    Kind.DRAW: "Draw",
    Kind.PASS: "Pass",
    Kind.ANNOUNCE: "Announce",
    Kind.CLAIM: "Muggins!",
    Kind.DOMINO: "Domino!",
    Kind.BLOCKED: "Blocked",
    Kind.HAND: "Hand",
    Kind.WARN: "Last tile!",
    Kind.CATCH: "Catch",
    Kind.START: "Set out",
    Kind.DEAL: "Deal",
    Kind.REMOVE: "Remove",
    Kind.STUCK: "Stuck",
    Kind.TOPPLE: "Toppled",
    Kind.VOID: "Void round",
    Kind.ADJUST: "Adjust",
    Kind.UNDO: "Undo",
    Kind.END: "Game ended",
    Kind.JOINS: "Joins",
    Kind.LEAVES: "Leaves",
    Kind.RESULT: "Result",
    Kind.TARGET: "Target",
}

QUESTIONS = {
    Ask.WHO_OPENS: "Who opens?",
    Ask.UNCLEAR: "Hard to read: right?",
    Ask.WHICH_END: "Against which end does it lie?",
    Ask.MISFIT: "{tiles} fits nowhere",
    Ask.LET_STAND: "{tiles} does not match. Let it stand?",
    Ask.REPEATED: "{tiles} is already on the table",
    Ask.UNDONE: "{tiles} was undone but is still there",
    Ask.TAKEN_BACK: "Was {tiles} taken back?",
    Ask.MISREAD: "{tiles} was misread. Correct it?",
    Ask.OVERLOOKED: "{tiles} was missed. Put it in?",
    Ask.PASSES: "Did somebody pass before {tiles}?",
    Ask.FALSE_START: "{tiles} lies apart. Take it back?",
    Ask.ORDER: "Which tile was laid first?",
    Ask.MARKER: "A marker went on out of turn",
    Ask.WHO_WENT_OUT: "Who went out?",
    Ask.WHOSE_HAND: "Whose hand is this?",
    Ask.HAND_CUT: "All of it in view?",
    Ask.HAND_SIZES: "Was a pass missed?",
    Ask.HANDS_MISSING: "Table cleared, but hands are missing",
    Ask.TOPPLED: "Who toppled the pile?",
    Ask.BAD_REMOVAL: "Not removable: {tiles}",
    Ask.MISSED_PAIR: "Still removable: {tiles}",
}

NOTICES = {
    Notice.NEAR_EDGE: "An end nears the edge",
    Notice.TOO_SMALL: "Tiles too small: lower the camera",
}

ADVICE = {
    Advice.TOO_DARK: "Too dark",
    Advice.GLARE: "Glare",
    Advice.OUT_OF_FOCUS: "Out of focus",
    Advice.LAY_TILES: "Lay tiles",
    Advice.LOWER: "Lower",
    Advice.HIGHER: "Higher",
    Advice.READY: "Ready",
}

ADVICE_HINTS = {
    Advice.TOO_DARK: "Light the table more",
    Advice.GLARE: "Move the lamp or lay a matt cloth",
    Advice.OUT_OF_FOCUS: "Wait, or clean the lens",
    Advice.LAY_TILES: "One in each corner, face up",
    Advice.LOWER: "Bring the camera down",
    Advice.HIGHER: "Raise the camera, or centre it",
    Advice.READY: "The tiles read well",
}

FAULTS = {
    "camera": "No camera",
    "reader": "Unreadable picture",
    "tracker": "Tracking is down",
    "panel": "No panel",
    "serial": "No serial link",
    "printer": "No printer",
    "buttons": "A button is out",
    "buzzer": "No buzzer",
    "disk": "Disk nearly full",
}

REFUSALS = {
    Reason.GAME_OVER: "The game is over",
    Reason.NOTHING_TO_UNDO: "Nothing to undo",
    Reason.WRONG_TURN: "Not this player's turn",
    Reason.NOT_LAST_PLAYER: "Somebody else laid the last tile",
    Reason.HAND_EXPECTED: "Count the hands first",
    Reason.TILE_TWICE: "{tile} is already on the table",
    Reason.DOUBLE_EXPECTED: "A double must open",
    Reason.START_EXPECTED: "Set out {double}",
    Reason.NO_MATCH: "{tile} fits nowhere",
    Reason.NOT_AN_END: "{on} is not an open end",
    Reason.COVER_EXPECTED: "Cover {double} first",
    Reason.PASS_WITHOUT_STAR: "Pass only after the star",
    Reason.NAME_LENGTH: "A name needs 1 to {limit} letters",
    Reason.NAME_TWICE: "That name is taken",
}

OPTIONS = {
    "set": "Highest",
    "target": "Target",
    "rounds": "Rounds",
    "callouts": "Points",
    "out_pips": "Hands count",
    "line": "Line",
    "teams": "Teams",
    "count": "Count",
    "capicua": "Capicúa",
    "all_pass": "All pass",
    "first_turn": "First turn",
    "arms": "Arms",
    "blank": "0-0 costs",
    "wins": "Winner has",
}

VALUES = {
    "auto": "automatic",
    "strict": "called",
    "on": "yes",
    "off": "no",
    "own": "one each",
    "shared": "shared",
    "all": "all hands",
    "opponents": "opponents",
    "single": "one tile",
    "chain": "a train",
    "low": "least",
    "high": "most",
}


def game_name(t: Translator, game: str) -> str:
    """A stored game's rules may be gone."""
    return t(GAMES[game].traits.name) if game in GAMES else game


def outcome_text(t: Translator, result: Mapping[str, Any]) -> str:
    if not result["finished"]:
        return t("Unfinished")
    return t("Won by {names}", names=", ".join(result["winners"])) if result["winners"] else t("Game lost")


def tiles_text(tiles: Sequence[Tile]) -> str:
    return " ".join("*" if tile == STAR else str(tile) for tile in tiles)


def event_text(t: Translator, game: Game, event: Event) -> str:
    """The event without its player. `game` says what a hand counts."""
    tiles = tiles_text(event.tiles)
    if event.kind is Kind.PLAY:
        if event.on is None:
            return tiles
        text = t("{tile} on {on}", tile=tiles, on=tiles_text([event.on]))
        return t("{play} anyway", play=text) if event.anyway else text
    if event.kind is Kind.HAND:
        return f"{t(KINDS[event.kind])} {game.hand_value(event)}"
    if event.kind is Kind.ADJUST:
        return f"{t(KINDS[event.kind])} {event.number:+}"
    words = (t(KINDS[event.kind]), tiles, event.number, event.other)
    return " ".join(str(word) for word in words if word not in (None, ""))


def misfit_text(play: Event, bar: str) -> str:
    """The two tiles of a play that stands `anyway`, turned as they touch."""
    assert play.anyway is not None
    assert play.on is not None
    half, value = play.anyway
    return f"{play.on.other_half(value)}-{value}{bar}{half}-{play.tile.other_half(half)}"


def costs_text(t: Translator, game: Game) -> str:
    costs = special_costs(game).items()
    return ", ".join(t("{tile} counts {points}", tile=tile, points=points) for tile, points in costs)


def side_rows(game: Game, points: Mapping[str, object]) -> list[tuple[str, str]]:
    """A row for each team or lone player."""
    return [("&".join(team), str(points[team[0]])) for team in game.teams]


def question_text(t: Translator, proposal: Proposal) -> str:
    if proposal.ask is None:
        return t("Is this right?")
    phrase = QUESTIONS.get(proposal.ask)
    return proposal.reason if phrase is None else t(phrase, tiles=tiles_text(proposal.tiles))


def refusal_text(t: Translator, error: Exception) -> str:
    if isinstance(error, StoreError):
        return t("Not saved: the disk is full") if error.full else t("Not saved: the disk cannot be written")
    if isinstance(error, ScoringError) and error.reason in REFUSALS:
        return t(REFUSALS[error.reason], **error.details)
    return t("The rules do not allow that now")
