"""A row that is dealt seven at a time, and from which tiles are removed."""

from firmware.tracking.board import Board, Place, chance_of, tile_of
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import Event, Game, Kind, Tile, full_set
from vision.reading.layout import groups
from vision.watching import Track, Visibility

_DEAL = 7
_WIDEST_GAP = 3.2  # in widths: the hole that three tiles leave before the row is closed up
_PATIENCE = 2.5  # seconds for which a removal may be half done
_REDONE = 3  # how many earlier removals may be revised


def next_in_row(board: Board) -> tuple[Proposal, Board] | None:
    return _removal(board) or _deal(board)


def _deals(game: Game) -> list[int]:
    """Where this round's deals stand in the log."""
    steps = game.steps
    if not steps or steps[-1].event.kind is Kind.VOID:
        return []
    return [
        i for i, step in enumerate(steps) if step.event.kind is Kind.DEAL and step.round == steps[-1].round
    ]


def _in_row(board: Board) -> list[Track]:
    """The tiles in line with the row as last known. Those put aside face up are out of it."""
    seen = [track for track in board.view.tracks if track.seen and track.id not in board.ignored]
    row = {place.track for laid in board.game.table if (place := board.places.get(laid.tile))}
    dealt = {place.track for place in board.places.values()}
    lines = [
        [seen[index] for index in group] for group in groups([track.pose for track in seen], _WIDEST_GAP)
    ]

    def standing(line: list[Track]) -> tuple[int, int]:
        ids = {track.id for track in line}
        return len(ids - dealt) + len(ids & row) - len(ids & dealt - row), len(ids)

    best = max(lines, key=standing, default=[])
    if not best or standing(best)[0] <= 0:
        return []
    anchor = min(best, key=lambda track: (track.id not in row, track.since)).pose
    side = min((0, 1), key=lambda axis: sum(abs(_parts(anchor.local(t.pose.center))[axis]) for t in best))
    in_line = [track for track in seen if abs(_parts(anchor.local(track.pose.center))[side]) < 1.2]
    return best + [track for track in in_line if track.id in row and track not in best]


def _parts(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def _removal(board: Board) -> tuple[Proposal, Board] | None:
    game, view = board.game, board.view
    if not (deals := _deals(game)):
        return None
    dealt = [laid.tile for laid in game.copy(deals[-1] + 1).table]
    now = {laid.tile for laid in game.table}
    tracks = {tile: board.track(tile) for tile in dealt if tile in board.places}
    if any(
        t and (t.visibility is Visibility.COVERED or t.stirred) for tile, t in tracks.items() if tile in now
    ):
        covered = [
            t for tile, t in tracks.items() if tile in now and t and t.visibility is Visibility.COVERED
        ]
        if not view.still and (view.settling or any(view.time - t.changed < _PATIENCE for t in covered)):
            return None
    lying = {track.id for track in _in_row(board)}
    stay = {
        t
        for t in dealt
        if (k := tracks.get(t)) and (k.id in lying or (k.visibility is Visibility.OUTSIDE and t in now))
    }
    stay |= now - set(tracks)  # entered by hand, and never seen
    if stay == now:
        return None
    moved = tuple(tile for tile in dealt if (tile in stay) != (tile in now))
    since = max((max(t.changed, t.since) for tile in moved if (t := tracks.get(tile))), default=0.0)
    left = {tile: track.changed for tile, track in tracks.items() if track}
    key = "remove " + " ".join(map(str, sorted(stay)))
    for undo in range(min(_REDONE, len(game.events) - deals[-1] - 1) + 1):
        events = _removals(game.copy(len(game.events) - undo), stay, left, set())
        if events is not None:
            answer = Answer(events, undo)
            ask = Ask.TAKEN_BACK if stay - now else None
            return Proposal(key, answer, ask, moved, lasting=True, since=since), board.after(
                answer.after(game), {}
            )
    if view.still or view.time - since > _PATIENCE:
        return Proposal(f"bad {key}", None, Ask.BAD_REMOVAL, moved, since=since), board
    return None


def _removals(
    game: Game, stay: set[Tile], left: dict[Tile, float], tried: set[frozenset[Tile]]
) -> tuple[Event, ...] | None:
    """Legal removals that leave just these tiles, as nearly as possible in the order in which they `left`."""
    row = frozenset(laid.tile for laid in game.table)
    if row == stay:
        return ()
    if row in tried or len(tried) > 300 or not stay <= row:
        return None
    tried.add(row)

    def order(event: Event) -> tuple[float, int]:
        return max(left.get(tile, 0) for tile in event.tiles), -len(event.tiles)

    for event in sorted(game.legal_plays(game.seated[0]), key=order):
        rest = _removals(game.after(event), stay, left, tried) if stay.isdisjoint(event.tiles) else None
        if rest is not None:
            return event, *rest
    return None


def _deal(board: Board) -> tuple[Proposal, Board] | None:
    game, player = board.game, board.game.seated[0]
    deals = _deals(game)
    unseen = set(full_set(int(game.options["set"]))).difference(*(game.events[at].tiles for at in deals))
    loose = {track.id for track in board.loose()}
    row = _in_row(board)
    new = [track for track in row if track.id in loose]
    if not new or not unseen:
        return None
    key, ids = "deal " + " ".join(str(track.id) for track in new), tuple(track.id for track in new)
    since = max(track.since for track in new)
    if removals := game.legal_plays(player):
        if board.view.time - new[0].since < _PATIENCE and not board.view.still:
            return None  # The last removal may not have shown yet.
        return Proposal(
            f"missed {len(game.events)}", None, Ask.MISSED_PAIR, removals[0].tiles, since=since
        ), board
    if len(new) != min(_DEAL, len(unseen)):
        return None
    old = [board.places[laid.tile].pose.center for laid in game.table if laid.tile in board.places]
    new = _in_order(new, old)
    tiles: dict[Tile, Track] = {}
    for track in sorted(new, key=lambda track: -track.tile.confidence):
        tiles[max(sorted(unseen - set(tiles)), key=lambda tile: chance_of(track, tile))] = track
    deal = Event(Kind.DEAL, player, tuple(sorted(tiles, key=lambda tile: new.index(tiles[tile]))))
    answer = Answer((deal,))
    # Removals are the same in a mirror, so which end of the row is its right shows only at the second deal.
    if len(old) > 1 and abs(new[0].pose.center - old[0]) < abs(new[0].pose.center - old[-1]):
        last = game.events[deals[-1]]
        if game.copy(deals[-1]).table == ():
            mirrored = Event(Kind.DEAL, player, last.tiles[::-1])
            answer = Answer((mirrored, *game.events[deals[-1] + 1 :], deal), len(game.events) - deals[-1])
    doubtful = tuple(tile_of(track) for tile, track in tiles.items() if chance_of(track, tile) < 0.7)
    proposal = Proposal(
        key,
        answer,
        Ask.UNCLEAR if doubtful else None,
        doubtful or deal.tiles,
        lasting=True,
        tracks=ids,
        since=since,
    )
    return proposal, board.after(
        answer.after(game), {tile: Place.of(track, tile) for tile, track in tiles.items()}
    )


def _in_order(new: list[Track], old: list[complex]) -> list[Track]:
    """Away from the tiles already there. Failing those, in the order laid, and then from left to right."""
    tips = max(
        ((a, b) for a in new for b in new), key=lambda pair: abs(pair[0].pose.center - pair[1].pose.center)
    )
    if old:
        first = min(tips, key=lambda track: min(abs(track.pose.center - point) for point in old))
    else:
        first = min(tips, key=lambda track: (track.since, track.pose.center.real))
    return sorted(new, key=lambda track: abs(track.pose.center - first.pose.center))
