"""The steps of a pile, of which only the top tile counts."""

from collections.abc import Iterator

from firmware.tracking.evidence.facts import Appeared, CameToPile, PileLies
from firmware.tracking.evidence.readings import likeliest_tile, tile_chances
from firmware.tracking.history import History, RoundPhase, Step
from firmware.tracking.shapes.turns import Turn, turns_for_a_track
from firmware.tracking.steps import Lay, NotOnTop, PileEnd, PileMisfit, PileStands, Placing, Stack
from firmware.tracking.thresholds import CHANCES
from scoring import STAR, Event, Game, Kind, Tile


def logged_tile(history: History, fact: Appeared) -> Iterator[Step]:
    """A buried tile cannot be read again, so of one that is in the log only the turn is in question."""
    logged = fact.logged[-1]
    for turn in turns_for_a_track(history, fact.track.testimony.player, fact.logged):
        is_as_logged = turn == Turn(fact.logged[:-1], str(logged.player))
        top = _top_after(history.game, turn)
        anyway = logged.anyway if top == logged.on else None
        play = logged if is_as_logged else Event.play(turn.player, logged.tile, top, anyway=anyway)
        yield Lay(
            before=history,
            fact=fact,
            placing=Placing(play.tile, play.on, chance=1.0, anyway=play.anyway),
            events=(*turn.missed, play),
            ties=((play.tile, fact.track),),
        )


def new_tile(history: History, fact: CameToPile) -> Iterator[Step]:
    """It is not on top at all; or it is, and does not fit; or it is somebody's play."""
    track = fact.track
    yield NotOnTop(before=history, fact=fact)
    ends = history.game.ends
    if ends and not any(end.value in likeliest_tile(track.reading) for end in ends):
        yield PileMisfit(before=history, fact=fact)
    chances = {
        tile: chance for tile, chance in tile_chances(track.reading).items() if chance > CHANCES.plausible
    }
    for turn in turns_for_a_track(history, track.testimony.player, fact.logged):
        top = _top_after(history.game, turn)
        for tile, chance in chances.items():
            yield _stack(history, fact, Placing(tile, top, chance), turn)


def letting_stand(misfit: PileMisfit) -> Stack:
    """The step by which a misfit is played all the same, by the player on turn."""
    game = misfit.before.game
    tile = likeliest_tile(misfit.fact.track.reading)
    top = game.table[-1].tile
    placing = Placing(tile, top, chance=1.0, anyway=(tile.high, top.high))
    return _stack(misfit.before, misfit.fact, placing, Turn((), str(game.turn)))


def ends(history: History, fact: PileLies) -> Iterator[Step]:
    """The pile stands; or somebody has gone out, has toppled it, or is stuck and so ends the game."""
    yield PileStands(before=history, fact=fact)
    game = history.game
    if not game.table or game.turn is None:
        return
    endings = [Event(Kind.TOPPLE, game.turn)]
    if game.last_player:
        endings = [Event(Kind.DOMINO, game.last_player), Event(Kind.TOPPLE, game.last_player), *endings]
    stuck = Event(Kind.STUCK, game.turn)
    if game.after(stuck).finished:
        endings.append(stuck)
    for ending in dict.fromkeys(endings):
        yield PileEnd(before=history, fact=fact, events=(ending,), phase=RoundPhase.SWEEP)


def _top_after(game: Game, turn: Turn) -> Tile | None:
    """What lies on top when that turn comes. A piece that was not seen counts as the star."""
    if any(event.kind is Kind.PLAY for event in turn.missed):
        return STAR
    return game.table[-1].tile if game.table else None


def _stack(history: History, fact: CameToPile, placing: Placing, turn: Turn) -> Stack:
    play = Event.play(turn.player, placing.tile, placing.on, anyway=placing.anyway)
    ties = ((placing.tile, fact.track),)
    return Stack(before=history, fact=fact, placing=placing, events=(*turn.missed, play), ties=ties)
