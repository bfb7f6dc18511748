"""The steps of a row, which is dealt seven tiles at a time and from which tiles are removed."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from firmware.tracking.evidence.facts import RowChanged, RowExtended
from firmware.tracking.evidence.log import places_of_deals, tiles_not_yet_shown
from firmware.tracking.evidence.readings import guess_tiles
from firmware.tracking.history import History, Step
from firmware.tracking.steps import BadRemoval, Deal, DealUnderWay, EarlyDeal, HalfRemoved, Removal, WrongDeal
from scoring import Event, Game, Kind, Tile
from vision.watching import Track

_TILES_IN_A_DEAL = 7
_MOST_UNDONE = 3  # removals in the log that may be revised
_MOST_ROWS_TRIED = 300  # which bounds the work of finding removals


def removals(history: History, fact: RowChanged) -> Iterator[Step]:
    """The tiles that have left are half a removal, an illegal one, or legal ones. Some may only be hidden."""
    yield HalfRemoved(before=history, fact=fact)
    yield BadRemoval(before=history, fact=fact)
    game = history.game
    since_the_deal = len(game.events) - places_of_deals(game)[-1] - 1
    for staying in dict.fromkeys([fact.staying, fact.staying | fact.hidden]):
        for undo in range(min(_MOST_UNDONE, since_the_deal) + 1):
            earlier = game.copy(len(game.events) - undo)
            events = _removals_that_leave(staying, earlier, fact.left_at, tried=set())
            if events is not None:
                yield Removal(before=history, fact=fact, events=events, undo=undo, staying=staying)
                break  # To undo more would only find the same row again.


def deals(history: History, fact: RowExtended) -> Iterator[Step]:
    """The new tiles are a deal that is still under way; or else an early one, a wrong one or a legal one."""
    yield DealUnderWay(before=history, fact=fact)
    game = history.game
    unseen = tiles_not_yet_shown(game)
    if not unseen:
        return
    if due := game.legal_plays(game.seated[0]):
        yield EarlyDeal(before=history, fact=fact, removal=due[0])
        return
    yield WrongDeal(before=history, fact=fact)
    row = [fact.places[laid.tile] for laid in game.table if laid.tile in fact.places]
    in_sight = _in_order(fact.tiles, row)
    for tracks in (in_sight, _with_those_that_left(in_sight, fact.as_dealt, row)):
        if len(tracks) == min(_TILES_IN_A_DEAL, len(unseen)):
            yield _deal(history, fact, tracks, row)
            return


def _deal(history: History, fact: RowExtended, tracks: Sequence[Track], row: Sequence[complex]) -> Deal:
    game = history.game
    guesses = guess_tiles(tracks, tiles_not_yet_shown(game))
    ties = tuple((guesses[track.id].tile, fact.known[track.id]) for track in tracks)
    rewritten = _first_deal_mirrored(game) if _is_dealt_at_the_left(tracks[0], row) else ()
    deal = Event(Kind.DEAL, game.seated[0], tuple(tile for tile, _ in ties))
    return Deal(before=history, fact=fact, events=(*rewritten, deal), undo=len(rewritten), ties=ties)


def _removals_that_leave(
    staying: frozenset[Tile], game: Game, left_at: Mapping[Tile, float], tried: set[frozenset[Tile]]
) -> tuple[Event, ...] | None:
    """As nearly as possible in the order in which the tiles left. None if there are no such removals.

    `tried` gathers the rows that have been reached already, by the same removals in another order.
    """
    row = frozenset(laid.tile for laid in game.table)
    if row == staying:
        return ()
    if row in tried or len(tried) > _MOST_ROWS_TRIED or not staying <= row:
        return None
    tried.add(row)

    def earliest_and_largest(event: Event) -> tuple[float, int]:
        return max(left_at.get(tile, 0) for tile in event.tiles), -len(event.tiles)

    for event in sorted(game.legal_plays(game.seated[0]), key=earliest_and_largest):
        if staying.isdisjoint(event.tiles):
            rest = _removals_that_leave(staying, game.after(event), left_at, tried)
            if rest is not None:
                return event, *rest
    return None


def _in_order(new: Sequence[Track], row: Sequence[complex]) -> list[Track]:
    """New tiles from one end of them to the other. `row` are the places of the tiles that were there.

    The first is at the end nearer to the row. With no row, it is at the end that was laid first, or the left.
    """
    tips = max(product(new, new), key=lambda pair: abs(pair[0].pose.center - pair[1].pose.center))
    if row:
        first = min(tips, key=lambda track: min(abs(track.pose.center - place) for place in row))
    else:
        first = min(tips, key=lambda track: (track.since, track.pose.center.real))
    return sorted(new, key=lambda track: abs(track.pose.center - first.pose.center))


def _with_those_that_left(
    in_sight: list[Track], as_dealt: Sequence[Track], row: Sequence[complex]
) -> list[Track]:
    """A deal's tiles in order. Each that has since been removed is put back after the one before it."""
    tracks = list(in_sight)
    position = 0
    for dealt in _in_order(as_dealt, row) if as_dealt else ():
        ids = [track.id for track in tracks]
        if dealt.id in ids:
            position = ids.index(dealt.id)
        else:
            tracks.insert(position, dealt)
        position += 1
    return tracks


def _is_dealt_at_the_left(first_new: Track, row: Sequence[complex]) -> bool:
    """Whether a deal joins the row at what the log takes for its left end."""
    place = first_new.pose.center
    return len(row) > 1 and abs(place - row[0]) < abs(place - row[-1])


def _first_deal_mirrored(game: Game) -> tuple[Event, ...]:
    """The events since the last deal, with that deal reversed, if it began the row.

    Removals are the same in a mirror, so which end of the row is its right shows only at the next deal.
    """
    at = places_of_deals(game)[-1]
    if game.copy(at).table:
        return ()
    first_deal = game.events[at]
    return Event(Kind.DEAL, first_deal.player, first_deal.tiles[::-1]), *game.events[at + 1 :]
