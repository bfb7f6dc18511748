"""Whether the layout still stands, and which tiles were shown beside it while it did."""

from dataclasses import replace

from firmware.tracking.board import APART, Board, chance_of, distance, tile_of
from scoring import Shape
from vision.reading.layout import TOUCHING
from vision.reading.station import HUB_REACH
from vision.reading.weighing import SURE
from vision.watching import Track, Visibility

_CLEARED_AFTER = 1.0  # seconds for which the layout must be missing
_LEFT_LYING = 1.0  # seconds
_WITHDRAWN = 3.0  # seconds after which a tile that left, with the layout still standing, was no hand


class Sweep:
    def __init__(self) -> None:
        self.broken_since: float | None = None
        self._shown: dict[int, Track] = {}
        self._left: dict[int, float] = {}

    def follow(self, board: Board, last_play: float, *, hands_due: bool) -> None:
        """`hands_due` says that the play is known to be over, so that a hand picked up again still counts."""
        view = board.view
        if not _stands(board):
            self.broken_since = view.time if self.broken_since is None else self.broken_since
            return
        self.broken_since = None
        layout = [track for laid in board.game.table if (track := board.track(laid.tile))]
        most, loose = max(3, len(layout) / 2), board.loose()
        # The sweep may have begun, and what it turns up is nobody's hand. But a camera may only be shaking.
        if stirred := sum(track.stirred or not track.seen for track in layout) > most:
            loose = [track for track in loose if view.time - track.since >= _LEFT_LYING]
        if sum(not track.seen for track in layout) > most:
            return
        tracks = {track.id: track for track in view.tracks}
        bound = {place.track for place in board.places.values()}
        for track in loose:
            twins = [board.track(laid.tile) for laid in board.game.table if chance_of(track, laid.tile) > 0.9]
            # While its twin lies untouched in the layout, it is a hand's tile that was misread.
            known = any(not twin or not twin.seen or twin.stirred for twin in twins)
            known = known or bool(twins and track.tile.confidence < SURE)
            before = self._shown.get(track.id)
            again = before and max(before.since, self._left.get(track.id, 0)) < track.since
            again = again and before and (before.since <= last_play or track.id in self._left)
            if (again or not before) and not known and board.from_layout(track) > TOUCHING:
                self._shown[track.id] = track
        for id_, first in [] if stirred else list(self._shown.items()):
            now, dropped = tracks.get(id_), id_ in bound or id_ in board.ignored
            if now and now.visibility is not Visibility.GONE:
                self._left.pop(id_, None)
                # A hand keeps the place and time at which it was laid down, however it is stirred later.
                self._shown[id_] = replace(first, tile=replace(now.tile, pose=first.pose), cut=now.cut)
            else:
                withdrawn = view.time - self._left.setdefault(id_, view.time) > _WITHDRAWN and not hands_due
                replaced = any(track.pose.overlap(first.pose) > 0.45 for track in board.loose())
                dropped = dropped or withdrawn or replaced
            if dropped:
                del self._shown[id_]
                self._left.pop(id_, None)

    def shown(self, board: Board, last: float) -> list[Track]:
        """The face-up tiles put down since the `last` play. Older ones count if they lie among those."""
        recent = [track for track in self._shown.values() if track.since >= last]
        older = [t for t in self._shown.values() if t.since < last and t.tile.presence > SURE]
        shown = list(recent)
        for track in older if recent else ():
            nearest = min(recent, key=lambda other: distance(track.pose, other.pose))
            if (
                board.game.traits.shape is Shape.OWN_LINES
            ):  # Doubles stay face up in a hand, and count with it.
                counts = track.id not in self._left and tile_of(track).is_double
            else:
                counts = distance(track.pose, nearest.pose) < APART / 2
            if counts:  # The order in which hands were shown says whose they are.
                shown.append(replace(track, since=nearest.since))
        return shown

    def cleared(self, board: Board) -> bool:
        if self.broken_since is None:
            return False
        if board.view.still or board.view.time - self.broken_since >= _CLEARED_AFTER:
            visible = [board.visibility(laid.tile) for laid in board.game.table if laid.tile in board.places]
            return visible.count(Visibility.SEEN) <= 0.25 * len(visible)
        return False


def _stands(board: Board) -> bool:
    """Whether most tiles are where the log has them: against the tile that they were laid on."""
    table = [laid for laid in board.game.table if laid.tile in board.places]
    tracks = [track for laid in table if (track := board.track(laid.tile))]
    if len(tracks) > 3 and not any(track.seen for track in tracks):
        # A dark room hides every tile too, so something must show that the camera still sees.
        sees = board.loose() or any(track.visibility is Visibility.GONE for track in tracks)
        if sees and (board.view.still or board.view.time - max(t.changed for t in tracks) > _CLEARED_AFTER):
            return False
    lost = 0
    for laid in table:
        track, parent = board.track(laid.tile), board.track(laid.on) if laid.on else None
        if track is None:
            lost += board.places[laid.tile].track is not None
        elif track.visibility is Visibility.GONE:
            lost += 1
        elif parent and track.seen and parent.seen:
            lost += distance(track.pose, parent.pose) > (
                HUB_REACH + 0.5 if board.game.shape is Shape.TRAINS else APART + 0.5
            )
    return lost < max(3, 0.3 * len(table)) and not (lost == len(table) > 1)
