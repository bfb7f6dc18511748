"""The likeliest legal explanation of a new tile beside a line, a tree or a train."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from firmware.tracking.board import APART, SAME_MOMENT, Board, Place, chance_of, distance, tile_of
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import End, Event, Game, Kind, ScoringError, Shape, Tile
from vision.reading.layout import TOUCHING, gap
from vision.reading.pose import Pose
from vision.reading.station import leaves
from vision.reading.weighing import SURE
from vision.watching import Track

_PLAUSIBLE = 0.02  # The rules may settle a doubtful reading, but never overrule one clearer than this allows.
_SURE_READING = 0.5  # enough when no other legal play comes close
_RIVAL = 0.04
_PASS_ODDS = 0.05
_HELD_BY_HUB = 0.45  # the gap that a train counts as having, however far from its double the hub holds it
_ROOM_FOR_A_TILE = 1.7  # a gap in which an unseen tile may lie
BETWEEN = 0.75  # a gap that a crosswise double could fill
_AT_ONCE = 0.5  # seconds by which one of two hands may be slower to leave
_MOST_CHOICES = 6


@dataclass(frozen=True)
class Option:
    """One way in which a track could be a play."""

    events: tuple[Event, ...]
    track: Track
    place: Place
    reading: float  # the chance of these values
    closeness: float  # how well it lies against the end
    starts_train: bool = False
    held_off: bool = False  # by enough for another tile to lie between

    @property
    def tile(self) -> Tile:
        return self.events[-1].tile

    @property
    def weight(self) -> float:
        return self.reading * self.closeness * _PASS_ODDS ** (len(self.events) - 1)


def turns(game: Game) -> Iterator[tuple[tuple[Event, ...], Game, str]]:
    """The player on turn, then each later one with the passes that would give them the turn."""
    passes: tuple[Event, ...] = ()
    for _ in range(len(game.seated) + (game.shape is Shape.TRAINS)):  # Passing can open a train.
        if game.turn is None:
            return
        yield passes, game, game.turn
        if Kind.PASS not in game.allowed(game.turn):
            return
        passes += (Event(Kind.PASS, game.turn),)
        game = game.after(passes[-1])


def _gap_to(end: End, pose: Pose, half: int, track: Track, near: int) -> float:
    from_hub = leaves(pose, half, track.pose, near) if end.hub else None
    return gap(pose, half, track.pose, near) if from_hub is None else min(from_hub, _HELD_BY_HUB)


def _contacts(board: Board, ends: tuple[End, ...], track: Track) -> Iterator[tuple[End, int, float]]:
    """Each end that the track lies near, with the half that is nearer and the gap."""
    for end in dict.fromkeys(ends):
        for near in (0, 1):
            gaps = [_gap_to(end, pose, half, track, near) for pose, half in board.open_halves(end)]
            if gaps and min(gaps) <= APART:
                yield end, near, min(gaps)


def options(board: Board, track: Track, player: str | None = None) -> list[Option]:
    """Likeliest first. `player` is who lays it while nobody is on turn yet."""
    contacts = list(_contacts(board, board.game.ends, track))
    if not contacts:
        return []
    closest = min(board.from_layout(track), *(width for _, _, width in contacts))
    chances = track.tile.chances
    found: dict[tuple[Tile, Tile], Option] = {}
    for passes, game, name in [((), board.game, player)] if player else turns(board.game):
        legal = {(play.tile, play.on) for play in game.legal_plays(name)}
        for end, near, width in contacts:
            # Lying far from the end is unremarkable; lying much closer to something else is not.
            closeness = math.exp(
                -2.5 * (width - closest) ** 2 - 2.5 * max(0, width - closest - 0.1) - 0.3 * width
            )
            for far in range(chances.shape[1]):
                tile, pips = Tile(end.value, far), (far, end.value) if near else (end.value, far)
                reading = float(chances[0, pips[0]] * chances[1, pips[1]])
                if reading > 1e-4 and (tile, end.tile) in legal:
                    events = (*passes, Event.play(name, tile, end.tile))
                    option = Option(
                        events,
                        track,
                        Place(track.id, track.pose, pips, track.tile.confidence < SURE),
                        reading,
                        closeness,
                        end.hub,
                        width > BETWEEN,
                    )
                    if (tile, end.tile) not in found or option.weight > found[tile, end.tile].weight:
                        found[tile, end.tile] = option
    return sorted(found.values(), key=lambda option: -option.weight)


def plausible(option: Option) -> bool:
    hidden = sum(option.track.tile.hidden)
    return (
        option.reading * len(option.track.tile.chances[0]) ** hidden > _PLAUSIBLE and option.closeness > 0.08
    )


def outcome(game: Game) -> object:
    """What matters of a position: two that agree in this give the same game."""
    ends = sorted(
        (end.value, end.owner or "", game.traits.doubles_score and end.tile.is_double) for end in game.ends
    )
    return game.scores, game.turn, ends


def proposal_for(board: Board, ranked: list[Option]) -> Proposal:
    best, *rest = ranked
    reached = outcome(board.game.after(*best.events))
    rivals = [option for option in rest if option.weight > _RIVAL * best.weight]
    rivals = [o for o in rivals if o.tile != best.tile or outcome(board.game.after(*o.events)) != reached]
    tile, ask = best.track.tile, None
    on_a_line = best.events[-1].on and not best.starts_train and board.game.shape is not Shape.PILE
    if best.reading < _SURE_READING or tile.presence < 0.5 or any(o.tile != best.tile for o in rivals):
        ask = Ask.UNCLEAR
    elif len(best.events) > 1:
        ask = Ask.PASSES
    elif rivals or (on_a_line and board.from_layout(best.track) > _ROOM_FOR_A_TILE):
        ask = Ask.WHICH_END
    return Proposal(
        f"play {best.track.id}",
        Answer(best.events),
        ask,
        (best.tile,),
        tuple(Answer(option.events) for option in rest[:_MOST_CHOICES]),
        confirm=best.starts_train,
        lasting=True,
        tracks=(best.track.id,),
        since=best.track.since,
    )


def _playable(board: Board, player: str | None) -> list[list[Option]]:
    ranked = ([o for o in options(board, track, player) if plausible(o)] for track in board.loose())
    return [some for some in ranked if some and not _in_a_hand(board, some[0].track)]


def _in_a_hand(board: Board, track: Track) -> bool:
    """Off the layout and side by side with other loose tiles, as no play lies."""
    if board.from_layout(track) < TOUCHING:
        return False
    others = (other for other in board.loose() if other.id != track.id)
    return any(
        abs(track.pose.local(other.pose.center).real) < 0.6 and distance(track.pose, other.pose) < 0.5
        for other in others
    )


def play(board: Board, option: Option) -> Board:
    return board.after(board.game.after(*option.events), {option.tile: option.place})


def play_out(board: Board, opener: str | None = None) -> Board:
    """The board once every tile that can be explained has been, in the order in which they came."""
    while not board.game.finished and (playable := _playable(board, None if board.game.turn else opener)):
        board = play(board, min(playable, key=_order)[0])
    return board


def _order(ranked: list[Option]) -> tuple[tuple[bool, int], float]:
    """A tile that lies off its end, or needs a pass, may be waiting only for the tile before it."""
    return (ranked[0].held_off, len(ranked[0].events)), ranked[0].track.since


def next_play(board: Board, player: str | None = None) -> tuple[Proposal, Board] | None:
    playable = sorted(_playable(board, player), key=_order)
    if not playable:
        return None
    first, *others = playable
    proposal, following = proposal_for(board, first), play(board, first[0])
    rank, since = _order(first)
    together = [r[0] for r in others if _order(r)[0] == rank and r[0].track.since < since + SAME_MOMENT]
    if together and proposal.ask is None:
        scores = play_out(following).game.scores
        swaps = [option for option in together if play_out(play(board, option)).game.scores != scores]
        if swaps:
            tiles, choices = (first[0].tile, *(o.tile for o in swaps)), tuple(Answer(o.events) for o in swaps)
            proposal = replace(proposal, ask=Ask.ORDER, tiles=tiles, choices=choices)
    if proposal.ask is None and (swap := _before_the_last(board, first[0], following)):
        tiles = (first[0].tile, board.game.table[-1].tile)
        proposal = replace(proposal, ask=Ask.ORDER, tiles=tiles, choices=(swap,))
    return proposal, following


def _before_the_last(board: Board, option: Option, following: Board) -> Answer | None:
    """The other order, if it scores otherwise and the last tile only came into view a moment sooner."""
    game = board.game
    last = board.track(game.events[-1].tile) if game.events[-1].kind is Kind.PLAY else None
    if last is None or len(game.table) < 2 or not SAME_MOMENT <= option.track.since - last.since < _AT_ONCE:
        return None
    places = {tile: place for tile, place in board.places.items() if place.track != last.id}
    swapped = replace(board, game=game.copy(len(game.events) - 1), places=places)
    for track in (option.track, last):
        ranked = [each for each in options(swapped, track) if plausible(each) and len(each.events) == 1]
        if not ranked:
            return None
        swapped = play(swapped, ranked[0])
    return Answer(swapped.game.events[-2:], 1) if swapped.game.scores != following.game.scores else None


def misfit(board: Board) -> tuple[Proposal, Board] | None:
    """A tile against the layout that no legal play explains. It is let stand only if play goes on from it."""
    for track in board.loose():
        near = board.from_layout(track)
        alone = all(
            distance(track.pose, other.pose) > TOUCHING for other in board.loose() if other.id != track.id
        )
        if near > (APART if alone and any(_contacts(board, board.game.ends, track)) else 0.6) or track.cut:
            continue
        if track.tile.presence < 0.5:
            continue
        tile = tile_of(track)
        repeated = any(chance_of(track, laid.tile) > 0.5 for laid in board.game.table)
        ask = Ask.REPEATED if repeated else Ask.UNCLEAR if track.tile.confidence < 0.5 else Ask.MISFIT
        proposal = Proposal(f"misfit {track.id}", None, ask, (tile,), tracks=(track.id,), since=track.since)
        standing = _standing(board, track)
        if standing is None:
            return proposal, board.after(board.game, {}, (track.id,))
        following, answer = play(board, standing), Answer(standing.events)
        if any(ranked[0].events[-1].on == tile for ranked in _playable(following, None)):
            return replace(
                proposal, key=f"play {track.id}", lasting=True, answer=answer, ask=Ask.LET_STAND
            ), following
        return replace(proposal, choices=(answer,)), board.after(board.game, {}, (track.id,))
    return None


def _standing(board: Board, track: Track) -> Option | None:
    """The tile as it lies, matching or not."""
    pips = track.tile.pips
    for end, near, _ in sorted(_contacts(board, board.game.ends, track), key=lambda contact: contact[2]):
        event = Event.play(
            board.game.turn or board.game.seated[0], Tile(*pips), end.tile, anyway=(pips[near], end.value)
        )
        try:
            board.game.after(event)
        except ScoringError:
            continue
        return Option((event,), track, Place(track.id, track.pose, pips), track.tile.confidence, 1)
    return None
