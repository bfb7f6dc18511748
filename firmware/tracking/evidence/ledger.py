"""Ties each tile of the round's log to its track, through undo, corrections and restarts."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from firmware.tracking.evidence.arms import (
    with_one_tile_an_arm,
    without_arms_from_beneath,
    without_arms_of_plays,
)
from firmware.tracking.evidence.log import tiles_of_round
from firmware.tracking.evidence.readings import chance_of, likeliest_tile
from firmware.tracking.evidence.tracks import KnownTrack, Testimony
from firmware.tracking.thresholds import CHANCES, SHARES, WIDTHS
from scoring import STAR, Game, Laid, Shape, Tile
from vision.watching import TableView, Track, Visibility

_SHAPES_WITH_CONTACTS = (Shape.LINE, Shape.TREE, Shape.TRAINS, Shape.OWN_LINES)


class PlayId(NamedTuple):
    """One tile of the round's log. On a pile the same tile may be laid again, and `repeat` counts those."""

    tile: Tile
    repeat: int = 0


def play_ids(tiles: Iterable[Tile]) -> list[PlayId]:
    """The ids of tiles that were laid in this order."""
    times_laid = Counter[Tile]()
    ids = []
    for tile in tiles:
        ids.append(PlayId(tile, times_laid[tile]))
        times_laid[tile] += 1
    return ids


def plays_of_round(game: Game) -> dict[PlayId, Laid]:
    tiles = tiles_of_round(game)
    return dict(zip(play_ids(laid.tile for laid in tiles), tiles, strict=True))


class Ledger:
    """Which track each play is, and what is known of every track on the table."""

    def __init__(self) -> None:
        self.plays: dict[PlayId, Laid] = {}
        """The round's tiles as the log last had them, oldest first."""
        self.tied: dict[PlayId, KnownTrack] = {}
        """A play that was typed has no track until the camera finds its tile."""
        self.known: dict[int, KnownTrack] = {}
        """By the ids of the watcher's tracks, loose ones included."""
        self.undone: dict[Tile, int | None] = {}
        """Plays that were taken out of the log and still lie there, with their tracks' ids where known."""
        self.passes_are_pressed = False
        """Whether the latest pass was told by a person."""
        self.opener_stands = False
        """Whether a person has insisted on an opening tile that the camera cannot find."""
        self.denied_gaps: set[Tile] = set()
        """The tiles that were deduced from gaps, and that a person has refused."""
        self.testimony_before: dict[str, dict[KnownTrack, Testimony]] = {}
        """For each answer that left the log as it was, by its proposal's key: what an undo puts back."""
        self._in_sight: set[KnownTrack] = set()  # those that could be measured in the last view

    def adopt(self, plays: dict[PlayId, Laid], tied: Mapping[PlayId, KnownTrack]) -> None:
        """Take over the tracks of a history that was accepted. `plays` are those that the log now has."""
        kept = {
            play: track for play, track in self.tied.items() if play in plays and track not in tied.values()
        }
        self.plays = plays
        self.tied = kept | dict(tied)

    def has_undone(self, tiles: Collection[Tile], ids: Collection[int]) -> bool:
        """Whether any of these tracks was undone. A play whose track is unknown is matched by its tile."""
        return any(tile in tiles if number is None else number in ids for tile, number in self.undone.items())

    def forget_undone(self, ids: Collection[int]) -> None:
        self.undone = {tile: number for tile, number in self.undone.items() if number not in ids}

    def follow_log(self, game: Game) -> None:
        """Bring the plays up to date. Any that has changed or gone was corrected or undone by a person."""
        before = self.plays
        self.plays = plays_of_round(game)
        self._note_first_change(before)
        old_ids = list(before)
        new_ids = list(self.plays)
        for play in [play for play in self.tied if play not in self.plays]:
            track = self.tied.pop(play)
            position = old_ids.index(play) if play in before else len(new_ids)
            is_corrected = position < len(new_ids) and new_ids[position] not in before
            if is_corrected:
                self.tied[new_ids[position]] = track
                track.testimony.is_certain = True
            else:
                track.testimony.is_certain = False
                track.testimony.player = None
                if game.shape is not Shape.HANDS:
                    self.undone[play.tile] = track.id

    def _note_first_change(self, before: dict[PlayId, Laid]) -> None:
        """Note as testimony a play's new place or player. Only the first counts: the rest follow from it."""
        for was, (play, now) in zip(before.values(), self.plays.items(), strict=False):
            if was == now:
                continue
            track = self.tied.get(play)
            if track and was.tile == now.tile:
                if was.on != now.on:
                    track.testimony.is_certain = True
                if was.player != now.player:
                    track.testimony.player = now.player
                    track.testimony.untold_passes = 0
            return

    def follow_view(self, game: Game, view: TableView, ignored: set[int], last_play_at: float) -> None:
        """Bring every track up to date. `ignored` are the ids of those that are no part of this round."""
        in_view = self._without_spent_arms(game, view.tracks, ignored)
        self._forget_what_has_left(in_view)
        taken = ignored | {track.id for track in self.tied.values()}
        loose = [track for track in in_view.values() if track.seen and track.id not in taken]
        layout = [track.pose for track in self.tied.values()]
        for track in loose:
            if track.id not in self.known:
                self.known[track.id] = KnownTrack.of(track)
            self.known[track.id].see(track, view, last_play_at, layout)
            self.known[track.id].clues.passes_were_pressed = self.passes_are_pressed
        for play in self.plays_in_sight(game):
            self._follow_play(play, game, in_view, loose)
        for number, known in self.known.items():
            known.settle(in_view[number], view)
        if game.shape in _SHAPES_WITH_CONTACTS:
            self._measure([self.known[track.id] for track in loose], has_hub=game.shape is Shape.TRAINS)

    def _without_spent_arms(self, game: Game, tracks: Sequence[Track], ignored: set[int]) -> dict[int, Track]:
        """The tracks by their ids, each with its arm only if that can have laid it."""
        plays = self.tied.values()
        if game.shape in _SHAPES_WITH_CONTACTS:
            tracks = with_one_tile_an_arm(tracks, plays, ignored)
        else:
            tracks = without_arms_of_plays(tracks, plays)
        if game.shape is Shape.PILE:
            tracks = without_arms_from_beneath(tracks, plays)
        return {track.id: track for track in tracks}

    def _forget_what_has_left(self, in_view: dict[int, Track]) -> None:
        """Drop the undone plays and the loose tracks whose tiles are no longer on the table."""
        for tile, number in list(self.undone.items()):
            track_is_unknown = number is None  # after a restart
            track = None if number is None else in_view.get(number)
            still_lies = track_is_unknown or (track is not None and track.visibility is not Visibility.GONE)
            if not still_lies or PlayId(tile) in self.tied:
                del self.undone[tile]
        for number in self.known.keys() - in_view.keys():
            known = self.known.pop(number)
            if known not in self.tied.values():
                known.leave_table()

    def plays_in_sight(self, game: Game) -> list[PlayId]:
        """The plays whose tiles should be in sight. A pile hides all but its top, and a hand is picked up."""
        if game.shape is Shape.HANDS:
            return []
        return list(self.plays)[-1:] if game.shape is Shape.PILE else list(self.plays)

    def _follow_play(self, play: PlayId, game: Game, in_view: dict[int, Track], loose: list[Track]) -> None:
        """Move a play with its track, and look among the `loose` tracks for one that has lost its own."""
        known = self.tied.get(play)
        if known and known.clues.is_unseen:
            self._look_into_gap(play, known, loose)
            return
        self._drop_if_removed(play, game, in_view)
        known = self.tied.get(play)
        track = _track_of(known, in_view)
        is_a_guess = known is not None and _is_a_guess(known, play.tile)
        has_lost_its_track = _has_lost_its_track(play.tile, track, game, is_a_guess=is_a_guess)
        if has_lost_its_track and self._find_again(play, game, track, loose, is_a_guess=is_a_guess):
            return
        if known and track:
            _follow_track(known, track, is_a_guess=is_a_guess)

    def _drop_if_removed(self, play: PlayId, game: Game, in_view: dict[int, Track]) -> None:
        """Untie a tile that has left a row, so that the next one that is dealt there is another."""
        if game.shape is not Shape.ROW or play not in self.tied:
            return
        track = _track_of(self.tied[play], in_view)
        is_seen = track is not None and track.seen
        if not is_seen and self.plays[play] not in game.table:
            del self.tied[play]

    def _find_again(
        self, play: PlayId, game: Game, lost: Track | None, loose: list[Track], *, is_a_guess: bool
    ) -> bool:
        """Tie a play to a `loose` track instead of its `lost` one, and say whether there was one for it."""
        known = self.tied.get(play)
        found = _find(play.tile, known, loose, game)
        is_to_be_read_again = is_a_guess
        if not found and known and lost and game.shape in _SHAPES_WITH_CONTACTS:
            found = _replacement(known, lost, loose)
            is_to_be_read_again = True
        if not found:
            return False
        loose.remove(found)
        tied = self._tie(play, found, is_a_guess=is_to_be_read_again)
        if lost:
            self._set_loose(lost, loose)
        _follow_track(tied, found, is_a_guess=is_to_be_read_again)
        return True

    def _look_into_gap(self, play: PlayId, deduced: KnownTrack, loose: list[Track]) -> None:
        """A play that was deduced from a gap gives way to the track that the camera finds there."""
        in_the_gap = (track for track in loose if track.pose.overlap(deduced.pose) > SHARES.touched)
        alike = (track for track in in_the_gap if chance_of(track.reading, play.tile) > CHANCES.likely)
        found = next(alike, None)
        if found:
            loose.remove(found)
            known = self.tied[play] = self.known[found.id]
            known.testimony = deduced.testimony
            deduced.leave_table()

    def _tie(self, play: PlayId, found: Track, *, is_a_guess: bool) -> KnownTrack:
        """Tie a play to another track. It keeps all that was known of it."""
        known = self.tied.get(play)
        if known is None:
            known = self.tied[play] = self.known[found.id]
            known.testimony.is_certain = True
            known.testimony.player = self.plays[play].player
            return known
        self.known[found.id].leave_table()
        if known.id is not None:
            self.known.pop(known.id, None)
        known.id = found.id
        self.known[found.id] = known
        if is_a_guess:
            known.forget_place()
        return known

    def _set_loose(self, track: Track, loose: list[Track]) -> None:
        """A play has gone to another track, so this one is some other tile."""
        self.known[track.id] = KnownTrack.of(track)
        self.known[track.id].clues.laid_at = track.since
        if track.seen:
            loose.append(track)

    def _measure(self, loose: list[KnownTrack], *, has_hub: bool) -> None:
        """Bring every track's `contacts` up to date."""
        layout = list(self.tied.values())
        for track in set(loose) - self._in_sight:  # A neighbour may have come while it was hidden.
            track.forget_place()
        self._in_sight = {*loose, *layout}
        for track in loose + layout:
            track.measure(loose, layout, has_hub=has_hub)


def _track_of(known: KnownTrack | None, in_view: dict[int, Track]) -> Track | None:
    """The watcher's track of a play, if it has one."""
    return in_view.get(known.id) if known and known.id is not None else None


def _follow_track(known: KnownTrack, track: Track, *, is_a_guess: bool) -> None:
    is_unclear = known.reading.confidence < CHANCES.clear
    known.follow(track, is_in_doubt=is_a_guess or is_unclear)


def _is_a_guess(known: KnownTrack, tile: Tile) -> bool:
    """Whether neither a clear reading nor a person says that the track is this tile."""
    return not known.testimony.is_certain and chance_of(known.reading, tile) < CHANCES.clear


def _has_lost_its_track(tile: Tile, track: Track | None, game: Game, *, is_a_guess: bool) -> bool:
    """Whether to look for a play among the loose tracks. `track` is the one that it has, if any."""
    if tile == STAR:
        return False
    if track is None:
        return True
    if is_a_guess and chance_of(track.reading, tile) < CHANCES.likely:
        return True
    return not track.seen and not game.traits.tiles_repeat


def _find(tile: Tile, known: KnownTrack | None, loose: Sequence[Track], game: Game) -> Track | None:
    """The loose track that is this play: by its values, or else by lying where the play lay."""
    in_its_place = [
        track for track in loose if known and known.pose.same_place(track.pose, WIDTHS.same_place)
    ]
    is_restored = known is not None and known.id is None
    # A tile that a person corrected is likely to be misread in the same way after a restart.
    tiles_it_may_read_as = {tile, likeliest_tile(known.reading)} if known and is_restored else {tile}
    values_tell = known is None or is_restored or not game.traits.tiles_repeat
    for read_as in sorted(tiles_it_may_read_as, key=lambda other: other != tile):
        for track in loose if values_tell else in_its_place:
            is_a_tile = track.reading.presence > CHANCES.surely_a_tile or track in in_its_place
            if is_a_tile and chance_of(track.reading, read_as) > CHANCES.likely:
                return track
    for track in in_its_place:
        is_unclear = track.reading.confidence < CHANCES.clear
        if is_restored or (is_unclear and chance_of(track.reading, tile) > CHANCES.trace):
            return track
    return None


def _replacement(known: KnownTrack, track: Track, loose: Sequence[Track]) -> Track | None:
    """The tile that a play's own reach has left in its place, if the play's `track` is gone.

    That track was then a misreading, such as one made while the fingers were still on the tile.
    """
    if track.visibility is not Visibility.GONE or known.reach is None or known.testimony.is_certain:
        return None
    by_its_reach = (other for other in loose if other.arm and other.arm.id == known.reach.id)
    return next((other for other in by_its_reach if other.pose.overlap(track.pose) > SHARES.touched), None)
