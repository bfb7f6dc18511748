import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations_with_replacement

import cv2
import numpy as np
import pytest

from tests.vision.test_reader import DIVIDED, WHITE, shoot, values
from vision.reading.classifier import TileClassifier
from vision.reading.pose import Pose
from vision.reading.pyramid import Pyramid
from vision.reading.results import Look, TileReading
from vision.rendering.paint import CIRCLE, hsv
from vision.rendering.placing import Piece
from vision.rendering.props import Prop
from vision.watching import Plane, Track, Visibility, Watcher
from vision.watching.changes import ChangeFinder
from vision.watching.relocation import relocated
from vision.watching.scene import SceneKeeper
from vision.watching.tiles.cover import without_covered_halves
from vision.watching.tiles.identity import Matching
from vision.watching.tiles.recognition import recognised
from vision.watching.tiles.thresholds import TRACKS
from vision.watching.tiles.tracks import LiveTrack, Tracks

PAIR = [Piece((2, 3), -1, 1), Piece((3, 6), 1, 1)]


def watch(*pictures, **table):
    """The tracks after each picture has been in view for a second."""
    watcher = Watcher(**table)
    for index in range(5 * len(pictures)):
        view = watcher.look(pictures[index // 5], index / 5)
    return view.tracks


@pytest.mark.parametrize("at", [1.25, 1.75, 1.5 + 0.25j, 1.75 - 0.25j])
@pytest.mark.parametrize("colour", [hsv(0.1, 0.3, 0.55), hsv(0, 0.9, 0.9)])
def test_a_marker_on_some_of_the_pips_does_not_make_another_tile(stage, at, colour):
    table = stage(1, **DIVIDED)
    picture, truths = shoot(table, PAIR, [Prop(((CIRCLE * 0.27, colour),), height=0.08, above=True).at(at)])
    known, misread = (TileReading(truths[1].pose, np.eye(7)[pips], 1) for pips in ([3, 6], [3, 4]))
    assert without_covered_halves(misread, [known], Pyramid(picture)).hidden == (False, True)
    assert values(track.reading for track in watch(shoot(table, PAIR)[0], picture)) == values(PAIR)


def test_a_tile_swapped_for_another_in_the_very_same_place_is_seen(stage):
    table, swapped = stage(1, **DIVIDED), [PAIR[0], Piece((3, 4), 1, 1)]
    tracks = watch(shoot(table, PAIR)[0], shoot(table, swapped)[0])
    assert values(track.reading for track in tracks if track.seen) == values(swapped)


@pytest.mark.parametrize("row", [True, False])
def test_with_no_dividers_a_plain_tile_in_a_dealt_row_is_the_double_blank(stage, row):
    pieces = [Piece(pips, 1.15 * at - 2, 1j) for at, pips in enumerate([(2, 3), (4, 6), (1, 5), (0, 0)])]
    picture, _ = shoot(stage(2, divider_width=0, pin=0, **WHITE), pieces)
    assert values(track.reading for track in watch(picture, is_a_row=row)) == values(
        pieces if row else pieces[:3]
    )


def changes_after(pictures, *, read):
    """The scene and its changes at the last of these frames. With `read`, the others are taken as read."""
    first, *rest = (Pyramid(picture) for picture in pictures)
    scenes = SceneKeeper(first, 0, Plane.overhead(first.shape, 12))
    finder = ChangeFinder(scenes.scene)
    for index, frame in enumerate(rest, 1):
        if read:
            finder.take_as_read(finder.changes.changed)
        scenes.follow(frame, index / 5, is_a_photo=False)
        if scenes.scene.is_new:
            finder = ChangeFinder(scenes.scene)
        else:
            finder.follow(scenes.scene)
    return finder.changes


def test_a_tremble_of_half_a_pixel_is_no_motion_but_a_push_is(stage):
    table = stage(1, 48, 10, **DIVIDED)
    picture, pushed = shoot(table, PAIR)[0], shoot(table, [PAIR[0], Piece((3, 6), 1.3, 1)])[0]

    def moves(after):
        small = [cv2.resize(each, (120, 120), interpolation=cv2.INTER_AREA) for each in (picture, after)]
        return changes_after(small, read=False).moving.any()

    assert not moves(np.roll(picture, 2, 0))
    assert moves(pushed)


def test_what_was_read_after_the_lamp_went_on_is_no_change_any_more(stage):
    table = stage(1, 48, 14, **DIVIDED)
    dim, bright = (
        cv2.resize(shoot(table, pieces)[0], (168, 168), interpolation=cv2.INTER_AREA)
        for pieces in (PAIR[:1], PAIR)
    )
    assert changes_after([dim // 2] * 2 + [bright], read=True).changed.any()
    assert not changes_after([dim // 2] * 2 + [bright] * 5, read=True).changed.any()


def settled(picture, **how):
    """A watcher that has had the picture in view for four seconds, and its view."""
    watcher = Watcher()
    return watcher, [watcher.look(picture, index / 5 - 2, **how) for index in range(20)][-1]


@pytest.fixture
def crops(monkeypatch):
    """The poses that the classifier has been shown."""
    shown, glance = [], TileClassifier.glance
    monkeypatch.setattr(
        TileClassifier,
        "glance",
        lambda self, pyramid, poses: shown.extend(poses) or glance(self, pyramid, poses),
    )
    return shown


@pytest.mark.parametrize("still", [True, False])
@pytest.mark.parametrize(("level", "noise"), [(0, 0), (128, 0), (255, 0), (16, 3), (128, 1.5), (240, 2)])
def test_a_blank_frame_changes_nothing(stage, level, noise, still):
    picture, _ = shoot(stage(1, **DIVIDED), PAIR)
    watcher, before = settled(picture, still=still)
    blank = np.random.default_rng(1).normal(level, noise, picture.shape).clip(0, 255).astype(np.uint8)
    assert watcher.look(blank, 2, still=still).tracks == before.tracks
    after = watcher.look(picture, 2.2, still=still)
    assert [(t.id, t.seen, t.stirred, t.since) for t in after.tracks] == [
        (t.id, True, False, t.since) for t in before.tracks
    ]


def test_a_frozen_frame_does_not_bring_a_passing_tile_to_rest(stage):
    table = stage(1, **DIVIDED)
    watcher, _ = settled(shoot(table, PAIR)[0])
    pictures = [shoot(table, [*PAIR, Piece((5, 5), at + 3j, 1)])[0] for at in (-3, -1, 1)]
    for step, index in enumerate([0, 1, 1, 2]):
        assert len(watcher.look(pictures[index], 2 + step / 5).tracks) == 2
    assert len(watcher.look(pictures[2], 3.6).tracks) == 3  # Rest is time, however few the frames.


def test_an_arm_that_pauses_over_the_tiles_costs_no_reading(stage, crops):
    picture, truths = shoot(stage(1, **DIVIDED), PAIR)
    watcher, _ = settled(picture)
    crops.clear()
    x, y = round(truths[1].pose.center.real), round(truths[1].pose.center.imag)
    reaching = cv2.line(picture.copy(), (x, 0), (x, y), (30, 30, 160), 90)
    views = [watcher.look(each, 2 + step / 5) for step, each in enumerate([reaching] * 5 + [picture] * 5)]
    assert any(track.stirred for track in views[4].tracks)
    assert [(track.seen, track.stirred) for track in views[-1].tracks] == [(True, False)] * 2
    assert crops == []


def test_a_full_table_is_reported_at_once(stage):
    pips = combinations_with_replacement(range(1, 7), 2)
    pieces = [
        Piece(each, complex(n % 5 * 2.6 - 5.2, n // 5 * 1.5 - 6), 1) for n, each in enumerate([*pips] * 2)
    ]
    picture, _ = shoot(stage(1, 32, 18, **DIVIDED), pieces)
    watcher = Watcher(is_a_pile=True)
    counts = {len(watcher.look(picture, index / 5).tracks) for index in range(15)}
    assert counts == {0, len(pieces)}


def test_motion_is_watched_while_another_thread_reads(stage):
    table, watcher, go = stage(1, **DIVIDED), Watcher(), threading.Event()
    picture, _ = shoot(table, PAIR)
    with ThreadPoolExecutor(1) as executor:
        executor.submit(go.wait, 60)
        views = [watcher.look(picture, index / 5, executor=executor) for index in range(5)]
        assert (views[-1].time, views[-1].tracks, watcher.collect()) == (0.8, (), None)
        go.set()
    assert values(track.reading for track in watcher.collect().tracks) == values(PAIR)


def hand_held(picture, rng):
    """The picture from a phone that has moved, and whose own light falls somewhere else."""
    rows, columns = picture.shape[:2]
    move = cv2.getRotationMatrix2D((columns / 2, rows / 2), rng.uniform(-15, 15), rng.uniform(0.9, 1.1))
    move[:, 2] += rng.uniform(-40, 40, 2)
    moved = cv2.warpAffine(picture, move, (columns, rows), borderMode=cv2.BORDER_REPLICATE)
    y, x = np.mgrid[:rows, :columns]
    from_lamp = np.hypot(x / columns - rng.uniform(0.2, 0.8), y / rows - rng.uniform(0.2, 0.8))
    light = 0.35 + 0.65 * np.exp(-((from_lamp / 0.4) ** 2))
    return (moved * light[..., None]).astype(np.uint8)


@pytest.mark.parametrize("seed", range(3))
def test_each_still_from_a_hand_held_phone_is_read(stage, seed):
    table, rng = stage(seed, 40, 13, **DIVIDED), np.random.default_rng(seed)
    line = [Piece((1, 2), -3, 1), Piece((2, 3), -1, 1), Piece((3, 6), 1, 1), Piece((6, 4), 3, 1)]
    watcher = Watcher()
    for count in range(1, len(line) + 1):
        view = watcher.look(hand_held(shoot(table, line[:count])[0], rng), count, still=True)
        assert values(track.reading for track in view.tracks if track.seen) == values(line[:count])


def test_a_small_tile_as_bright_as_the_table_shows_to_a_closer_look():
    table = np.random.default_rng(0).normal(150, 3, (90, 160, 1)).repeat(3, 2).astype(np.uint8)
    with_a_tile = table.copy()
    with_a_tile[40:44, 80:86] = 172
    with_a_tile[44:46, 80:86] = 130  # its side
    scenes = SceneKeeper(Pyramid(table), 0, Plane.overhead(table.shape[:2], 6))
    finder = ChangeFinder(scenes.scene)
    everywhere = finder.changes.changed
    finder.take_as_read(everywhere)
    scenes.follow(Pyramid(with_a_tile), 0.2, is_a_photo=False)
    finder.follow(scenes.scene)
    assert not finder.changes.changed.any()

    finder.look_closer(everywhere, np.zeros_like(everywhere))
    rows, columns = np.nonzero(finder.changes.changed)
    assert (rows.mean(), columns.mean()) == pytest.approx((21, 41), abs=1.5)


def test_a_known_tile_is_recognised_only_while_it_shows_its_values(reader, stage):
    picture, truths = shoot(stage(1, **DIVIDED), PAIR)
    unchanged = TileReading(truths[0].pose, np.eye(7)[[2, 3]], 1)
    swapped = TileReading(truths[1].pose, np.eye(7)[[3, 4]], 1)
    reading = recognised(reader, Pyramid(picture), [unchanged, swapped], Look())
    assert [tile.pips for tile in reading.tiles] == [(2, 3)]


def test_a_line_that_is_pushed_lengthwise_keeps_its_tracks(stage):
    table = stage(1, **DIVIDED)
    line = [(1, 2), (2, 3), (3, 6), (6, 4)]
    pictures = [
        shoot(table, [Piece(pips, start + 2 * at, 1) for at, pips in enumerate(line)])[0]
        for start in (-3.5, -2.5)
    ]
    before = {track.id: track.pose.center for track in watch(pictures[0])}
    after = watch(pictures[0], pictures[1], pictures[1])
    pushes = [track.pose.center - before[track.id] for track in after if track.seen]
    assert pushes == pytest.approx([1] * 4, abs=0.15)


@pytest.mark.parametrize(("row", "is_the_known_tile"), [(False, True), (True, False)])
def test_in_a_row_a_fairly_clear_tile_is_not_taken_for_the_one_that_lay_there(row, is_the_known_tile):
    pose = Pose(0j, 1, 1j)
    known = TileReading(pose, np.eye(7)[[4, 2]], 1)
    read = TileReading(pose, 0.9 * np.eye(7)[[4, 3]] + 0.1 * known.chances, 1)
    assert bool(Matching([known], [read], (), is_a_pile=False, is_a_row=row).matches) == is_the_known_tile


OVERHEAD = Plane.overhead((720, 1280), 26)
TURNED_AND_SLID = (1j, 4 - 2j)


def relocation_of(count, touched, camera=TURNED_AND_SLID):
    """How far from its old place the first tile of a line is put, or None if the plane is left as it is.

    `touched` has the new poses of some tiles, by index. `camera` is the factor and shift of the whole table.
    """
    known = [TileReading(Pose(2 * at - 4 + 0j, 1, 1j), np.eye(7)[[at, at + 1]], 1) for at in range(count)]
    poses = [touched.get(at, tile.pose).moved(*camera) for at, tile in enumerate(known)]
    read = [
        TileReading(OVERHEAD.in_picture(pose), tile.chances, 1)
        for pose, tile in zip(poses, known, strict=True)
    ]
    plane = relocated(OVERHEAD, read, known)
    return plane and abs(plane.place_of(read[0].pose.center) - known[0].pose.center)


@pytest.mark.parametrize(("count", "moved"), [(3, [1]), (3, [2]), (5, [4]), (5, [1, 3])])
def test_the_table_is_found_again_though_some_tiles_were_moved(count, moved):
    touched = {at: Pose(at * (2 + 2j) + 3j, 1j, -1) for at in moved}
    assert relocation_of(count, touched) == pytest.approx(0, abs=0.1)


def test_a_moved_tile_is_not_taken_for_a_moved_camera():
    assert relocation_of(5, {4: Pose(6j, 1, 1j)}, camera=(1, 0)) is None


def test_scattered_tiles_do_not_place_the_table_though_two_are_as_far_apart_as_before():
    assert relocation_of(3, {1: Pose(-4 + 2j, 1, 1j), 2: Pose(7 - 5j, 1, 1j)}) is None


def test_of_too_many_tracks_the_gone_and_the_unreported_are_dropped_before_the_layout():
    tile = TileReading(Pose(0j, 1, 1j), np.eye(7)[[1, 2]], 1)

    def live(visibility, *, is_reported):
        return LiveTrack(Track(0, tile, visibility, 0, 0), np.zeros(3), is_reported=is_reported)

    layout = [live(Visibility.SEEN, is_reported=True) for _ in range(TRACKS.most_tracks)]
    tracks = Tracks(is_a_pile=False, is_a_row=False)
    tracks.all = [*layout, live(Visibility.GONE, is_reported=True), live(Visibility.SEEN, is_reported=False)]
    scene = SceneKeeper(Pyramid(np.zeros((90, 160, 3), np.uint8)), 0, Plane.overhead((90, 160), 6)).scene
    nowhere = np.zeros(scene.cell_plane.shape, np.uint8)
    tracks.age(scene, nowhere, nowhere, is_a_photo=False)
    assert tracks.all == layout


def test_another_setup_forgets_the_markers(stage):
    table, watcher = stage(1, **DIVIDED), Watcher(markers=True)
    marker = Prop(((CIRCLE * 0.4, hsv(0, 0.9, 0.9)),), height=0.08, above=True).at(2.7)
    bare, marked = shoot(table, PAIR)[0], shoot(table, PAIR, [marker])[0]
    before = [watcher.look(each, index / 5) for index, each in enumerate([bare] * 10 + [marked] * 12)][-1]
    after = watcher.look(marked[:-64], before.time + 0.2)
    assert (before.setup, len(before.markers)) == (0, 1)
    assert (after.setup, after.markers) == (1, ())


def felt(*patches):
    """A plain cloth, with a few marks to hold on to and these boxes painted over it."""
    picture = np.full((180, 320, 3), (30, 110, 40), np.uint8)
    picture[60:120:20, 20:110:22] = 255
    for box, colour in patches:
        picture[box] = colour
    return picture


def kept(pictures, people):
    """The scene's keeper after these pictures, each of which rests for a second."""
    keeper = SceneKeeper(Pyramid(pictures[0]), 0, Plane.overhead(pictures[0].shape[:2], 10))
    for time, picture in enumerate(pictures[1:], 1):
        keeper.follow(Pyramid(picture), time, is_a_photo=False)
        rest = np.ones(people.shape, np.float32)
        keeper.learn(rest, people, np.zeros_like(people), [], is_a_photo=False)
    return keeper


@pytest.mark.parametrize("is_a_person", [True, False])
def test_people_who_lean_over_all_the_anchors_are_no_move_of_the_camera(is_a_person):
    people = np.zeros((90, 160), np.uint8)
    people[:, :70] = 255 * is_a_person
    covered = felt((np.s_[:, :140], (150, 40, 160)))
    assert kept([felt(), covered, covered], people).has_moved is not is_a_person


def test_sleeves_that_come_to_cover_most_of_the_table_are_no_change_of_light():
    sleeves = [felt((np.s_[:, width:], (190, 60, 60))) for width in (320, 250, 180, 120)]
    assert kept(sleeves, np.zeros((90, 160), np.uint8)).scene.light.tolist() == [1, 1, 1]
