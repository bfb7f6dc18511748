from dataclasses import replace

import numpy as np
import pytest

from vision.reading.classifier import TileClassifier
from vision.reading.detector import Peak, Peaks, TileDetector
from vision.reading.doubts import Fault
from vision.reading.layout import open_ends
from vision.reading.pyramid import Pyramid
from vision.reading.reader import MODELS, Reader
from vision.reading.results import Doubt
from vision.reading.station import find_station
from vision.rendering import prints, props, traps
from vision.rendering.film_stage import legible_tile_set
from vision.rendering.paint import hsv, ramp
from vision.rendering.placing import Piece
from vision.rendering.stations import legible_station
from vision.rendering.tile_set import with_numerals
from vision.rendering.viewpoint import Viewpoint
from vision.training.marking import mark

LINE = [
    Piece((1, 6), -3.5 - 1j, 1),
    Piece((6, 6), -2 - 1j, 1j),
    Piece((6, 0), -0.5 - 1j, 1),
    Piece((0, 4), 1.5 - 1j, 1),
    Piece((4, 5), 2 + 0.5j, 1j),
    Piece((5, 3), 2 + 2.5j, 1j),
]
WHITE = {"body": hsv(0, 0, 0.9), "back": hsv(0, 0, 0.9), "pip_colours": (hsv(0, 0, 0.08),) * 7}
DIVIDED = WHITE | {"divider_width": 0.06, "divider_colour": hsv(0, 0, 0.08)}
# A fault of the shipped models, which docs/vision.md lists.
RACK_PASSES_FOR_LYING = pytest.mark.xfail(reason="a rack seen square-on is only sometimes doubted")


def shoot(stage, pieces, things=()):
    return stage.photograph(pieces, things, np.random.default_rng(0))


def values(tiles):
    return sorted(tuple(sorted(tile.pips)) for tile in tiles)


@pytest.mark.parametrize("seed", range(12))
def test_a_line_is_read_whatever_the_set_and_table(reader, stage, seed):
    picture, truths = shoot(stage(seed), LINE)
    reading = reader.read(picture)
    assert values(reading.tiles) == values(LINE)
    assert sorted(end.value for end in open_ends(reading.tiles)) == [1, 3]
    assert all(any(tile.pose.same_place(truth.pose, 0.2) for tile in reading.tiles) for truth in truths)


@pytest.mark.parametrize("length", [30, 64, 150, 600])
def test_tiles_of_any_size_are_found(reader, stage, length):
    pieces = [Piece((5, 2), -0.7j, 1), Piece((3, 6), 0.3 + 0.8j, np.exp(0.2j))]
    picture, _ = shoot(stage(3, length / 2, max(4.5, 900 / length), **DIVIDED), pieces)
    assert values(reader.read(picture).tiles) == values(pieces)


def test_the_detector_sees_a_level_row_almost_as_well_as_one_that_lies_askew(stage):
    detector = TileDetector(MODELS / "detector.onnx")

    def heats(way):
        for seed in range(8):
            row = [Piece((step + 1, step + 2), (step - 1) * 2.03 * way, way) for step in range(3)]
            picture, truths = shoot(stage(seed, 28, 9), row)
            peaks = detector.find(Pyramid(picture), 0.5).tiles
            for truth in truths:
                yield max((peak.heat for peak in peaks if peak.pose.same_place(truth.pose)), default=0)

    assert np.median(list(heats(1))) > 0.8 * np.median(list(heats(np.exp(0.6j))))


@pytest.mark.parametrize("tilt", [30, 55])
def test_a_slanted_camera(reader, stage, tilt):
    assert values(reader.read(shoot(stage(4, tilt=tilt), LINE)[0]).tiles) == values(LINE)


@pytest.mark.parametrize("tilt", [38, 46, 54])
def test_a_rack_that_faces_the_camera_is_not_read(reader, stage, tilt):
    hand = [(2, 1), (3, 3), (5, 0), (6, 2), (4, 1)]
    rack = [Piece(pips, 2.2 * (place - 2) + 6j, 1, "standing") for place, pips in enumerate(hand)]
    picture, truths = shoot(stage(tilt, tilt=tilt, thickness=0.38, **DIVIDED), LINE + rack)
    assert all(truth.facing for truth in truths)
    assert values(reader.read(picture).tiles) == values(LINE)


@pytest.mark.parametrize("seed", range(4))
def test_numerals_are_read_either_way_up_with_6_told_from_9(stage, seed):
    table = stage(seed, 40, 9, highest=12)
    tiles = with_numerals(np.random.default_rng(seed), table.tile_set)
    tiles = replace(tiles, numerals=replace(tiles.numerals, mark=("bar", "dot")[seed % 2]))
    hand = [(6, 9), (9, 12), (11, 6), (0, 10), (7, 1)]
    pieces = [Piece(pips, (place - 2) * 1.4j, (-1) ** place) for place, pips in enumerate(hand)]
    picture, _ = shoot(replace(table, tile_set=tiles), pieces)
    assert values(Reader(12).read(picture).tiles) == values(pieces)


@pytest.mark.parametrize("seed", range(2))
def test_the_numerals_of_a_double_fifteen_set(stage, seed):
    table = stage(seed, 40, 9, highest=15)
    tiles = with_numerals(np.random.default_rng(seed), table.tile_set)
    hand = [(13, 3), (14, 15), (12, 13), (15, 5), (4, 14)]
    pieces = [Piece(pips, (place - 2) * 1.4j, (-1) ** place) for place, pips in enumerate(hand)]
    picture, _ = shoot(replace(table, tile_set=tiles), pieces)
    assert values(Reader(15).read(picture).tiles) == values(pieces)


@pytest.mark.parametrize(
    "trap",
    [
        traps.camouflage,
        traps.false_pips,
        traps.strays,
        pytest.param(traps.square_on_rack, marks=RACK_PASSES_FOR_LYING),
        traps.far_end,
    ],
)
def test_a_trap_never_gives_a_sure_and_wrong_reading(reader, trap):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        scene = trap(rng, Viewpoint((300, 300), 28), legible_tile_set(rng))
        reading = reader.read(scene.picture)
        fault = mark(reading, scene.truths, scene.picture.shape[:2]).fault
        assert fault is Fault.NONE or not reading.sure, (seed, fault)


def test_a_rack_seen_square_on_is_said_to_stand(reader, stage):
    rack = [
        Piece(pips, 2.1 * (place - 1), 1, "standing") for place, pips in enumerate([(2, 1), (5, 3), (6, 4)])
    ]
    reading = reader.read(shoot(stage(1, across=9, tilt=72, thickness=0.38, **DIVIDED), rack)[0])
    assert values(reading.tiles) == values(rack)
    assert reading.naming_tiles(Doubt.STANDING, "standing") == "standing (6-4, 5-3, 2-1)"


@pytest.mark.parametrize("seed", range(4))
def test_a_keypad_is_not_a_tile(reader, stage, seed):
    keypad = props.keypad(np.random.default_rng(seed)).at(-3 + 3.5j)
    assert values(reader.read(shoot(stage(seed, **DIVIDED), LINE, [keypad])[0]).tiles) == values(LINE)


def test_dull_black_tiles_on_dark_green(reader, stage):
    black = {"body": hsv(0, 0, 0.07), "pip_colours": (hsv(0, 0, 0.5),) * 7, "divider_width": 0, "pin": 0}
    table = stage(8, thickness=0.05, **black)
    table.surface[:] = (0, 85, 0)
    hand = [(2, 1), (3, 1), (4, 0), (4, 2), (1, 0), (6, 5)]
    pieces = [Piece(pips, complex(place % 3 - 1, place // 3) * 3.5, 1) for place, pips in enumerate(hand)]
    assert values(reader.read(shoot(table, pieces)[0]).tiles) == values(pieces)


@pytest.mark.parametrize("seed", range(4))
def test_a_printed_board_and_printed_backs_are_not_tiles(reader, stage, seed):
    table = stage(seed, back_ink=hsv(0, 0, 0.08), **DIVIDED)
    table.surface = prints.board(np.random.default_rng(seed), 14, 32, table.tile_set.body)
    backs = [Piece((1, 2), -4 + 3j, 1, "down"), Piece((3, 4), -1 + 4j, 1j, "down")]
    assert values(reader.read(shoot(table, LINE + backs)[0]).tiles) == values(LINE)


def test_a_reading_is_sure_only_while_nothing_like_a_tile_is_left_unexplained(reader, stage, monkeypatch):
    picture, truths = shoot(stage(1, **DIVIDED), LINE)
    assert reader.read(picture).sure
    examine = TileClassifier.examine

    def overlooking(classifier, pyramid, poses, earlier):
        others = [pose for pose in poses if pose.overlap(truths[5].pose) < 0.2]
        return examine(classifier, pyramid, others, earlier)

    monkeypatch.setattr(TileClassifier, "examine", overlooking)
    reading = reader.read(picture)
    assert values(reading.tiles) == values(LINE[:5])
    assert Doubt.MISSED in reading.doubts
    [missed] = (suspect for suspect in reading.suspects if suspect.doubt is Doubt.MISSED)
    assert truths[5].pose.covers(missed.pose.center)


def test_hubs_of_clear_plastic_are_seen(reader):
    scenes = [legible_station(np.random.default_rng(seed), see_through=True) for seed in range(4)]
    assert any(scene.hub for scene in scenes)
    for scene in scenes:
        assert find_station(scene.picture, reader.read(scene.picture).tiles).hub == (scene.hub > 0)


def test_touching_tiles_with_no_divider_are_paired_rightly(reader, stage):
    black = {"body": hsv(0, 0, 0.1), "pip_colours": (hsv(0, 0, 0.9),) * 7, "divider_width": 0, "pin": 0}
    run = [(2, 4), (4, 4), (4, 1), (1, 5), (5, 6)]
    pieces = [Piece(pips, 2 * index - 4, 1) for index, pips in enumerate(run)]
    picture, _ = shoot(stage(5, bevel=0.01, corner=0.02, **black), pieces)
    assert values(reader.read(picture).tiles) == values(pieces)


def mispair(monkeypatch, seams, heat_of_tiles):
    """Make both networks take these seams for dividers. The detector gives the true tiles this heat."""
    find, examine = TileDetector.find, TileClassifier.examine

    def finding_seams(*arguments):
        peaks = find(*arguments)
        tiles = [Peak(peak.pose, min(peak.heat, heat_of_tiles)) for peak in peaks.tiles if heat_of_tiles]
        return Peaks([Peak(seam, 0.6) for seam in seams] + tiles, peaks.halves)

    def fooled(look):
        is_a_seam = any(look.pose.same_place(seam) for seam in seams)
        return replace(look, kinds=np.array([0.95, 0.05, 0, 0]), divider=1) if is_a_seam else look

    monkeypatch.setattr(TileDetector, "find", finding_seams)
    monkeypatch.setattr(TileClassifier, "examine", lambda *arguments: [*map(fooled, examine(*arguments))])


def test_a_run_whose_seams_pass_for_dividers_is_not_paired_off_by_one(reader, stage, monkeypatch):
    run = [(2, 4), (4, 3), (3, 1), (1, 5), (5, 6)]
    pieces = [Piece(pips, 2 * index - 4, 1) for index, pips in enumerate(run)]
    picture, truths = shoot(stage(1, **DIVIDED), pieces)
    seams = [truth.pose.moved(1, truth.pose.along) for truth in truths[:-1]]
    mispair(monkeypatch, seams, heat_of_tiles=0)
    assert values(reader.read(picture).tiles) == values(pieces)


def test_two_tiles_side_by_side_are_not_paired_crosswise(reader, stage, monkeypatch):
    pieces = [Piece((2, 4), -0.5j, 1), Piece((5, 3), 0.5j, 1)]
    picture, (upper, lower) = shoot(stage(1, **DIVIDED), pieces)
    seams = [upper.pose.between(*halves) for halves in zip(upper.pose.halves, lower.pose.halves, strict=True)]
    mispair(monkeypatch, seams, heat_of_tiles=0.55)
    assert values(reader.read(picture).tiles) == values(pieces)


def overlook(monkeypatch, tile):
    """Make the detector blind where this tile lies."""
    find = TileDetector.find

    def overlooking(*arguments):
        peaks = find(*arguments)
        kinds = (peaks.tiles, peaks.halves)
        return Peaks(*([p for p in kind if not tile.pose.covers(p.pose.center)] for kind in kinds))

    monkeypatch.setattr(TileDetector, "find", overlooking)


@pytest.mark.parametrize("missed", [0, 1, 5, 6])
def test_a_tile_that_the_detector_overlooks_is_found_by_its_colour(reader, stage, monkeypatch, missed):
    pieces = [*LINE, Piece((2, 1), -3 + 4j, np.exp(0.5j))]
    picture, truths = shoot(stage(1, **DIVIDED), pieces)
    overlook(monkeypatch, truths[missed])
    assert values(reader.read(picture).tiles) == values(pieces)


@pytest.mark.parametrize("missed", [0, 2, 5])
def test_on_a_cloth_of_its_own_colour_an_overlooked_tile_is_found_by_its_spots(
    reader, stage, monkeypatch, missed
):
    table = stage(1, **DIVIDED)
    table.surface[:] = 255 * table.tile_set.body
    picture, truths = shoot(table, LINE)
    overlook(monkeypatch, truths[missed])
    assert values(reader.read(picture).tiles) == values(LINE)


@pytest.mark.parametrize("highest", [9, 12, 15])
def test_bigger_sets(stage, highest):
    pieces = [Piece((highest - step, step + 1), (step - 2) * 1.3j, 1) for step in range(4)]
    picture, _ = shoot(stage(6, 44, 9, highest=highest), pieces)
    assert values(Reader(highest).read(picture).tiles) == values(pieces)
    assert Doubt.BIGGER_SET in Reader(6).read(picture).doubts


@pytest.mark.parametrize("seed", range(4))
def test_backs_standing_tiles_hands_and_clutter_are_not_tiles(reader, stage, seed):
    rng = np.random.default_rng(seed)
    faces = [Piece((0, 0), 0, 1), Piece((4, 2), 1.5j, 1)]
    others = [Piece((1, 2), -3 - 2j, 1j, "down"), Piece((3, 5), -1 - 3j, 1, "down")]
    others += [Piece((6, 5), -2 + 5.5j, 1, "standing"), Piece((1, 4), 0.2 + 5.5j, 1, "standing")]
    things = [props.random_clutter(rng).at(at) for at in (4.5 - 5j, -5 + 3j)] + [props.arm(rng).at(3.5 + 2j)]
    picture, _ = shoot(stage(seed, **DIVIDED), faces + others, things)
    assert values(reader.read(picture).tiles) == values(faces)


def test_a_washed_out_half_is_unknown_and_not_blank(reader, stage):
    table = stage(7, **DIVIDED)
    shape, unit = table.view.shape, table.view.unit
    spot = np.hypot(ramp(shape, 1) - 0.6 * unit, ramp(shape, 1j)) / (0.72 * unit)
    table.lighting = replace(table.lighting, glare=np.minimum(1, 1.3 * np.exp(-(spot**6))).astype(np.float32))
    reading = reader.read(shoot(table, [Piece((3, 4), 0, 1), Piece((2, 5), 2.5j, 1)])[0])
    washed = min(reading.tiles, key=lambda tile: tile.pose.center.imag)
    assert [value for value, hidden in zip(washed.pips, washed.hidden, strict=True) if not hidden] == [3]
    assert 0 not in washed.pips
    assert Doubt.HIDDEN in reading.doubts
    assert Doubt.UNCLEAR not in reading.doubts
    assert reading.naming_tiles(Doubt.HIDDEN, "covered") == "covered (?-3)"


def test_tiles_of_two_sets_are_both_read_but_not_surely(reader, stage):
    one, other = (
        shoot(stage(seed, across=7), [Piece((4, 2), 0, 1), Piece((6, 1), 2j, 1)])[0] for seed in (1, 2)
    )
    reading = reader.read(np.hstack([one, other]))
    assert values(reading.tiles) == [(1, 6), (1, 6), (2, 4), (2, 4)]
    assert Doubt.REPEATED in reading.doubts
    assert reading.naming_tiles(Doubt.REPEATED, "twice") == "twice (6-1, 4-2)"


def test_a_tile_cut_by_the_edge_is_left_out_and_doubted(reader, stage):
    picture, _ = shoot(stage(2, **DIVIDED), [Piece((4, 2), 0, 1), Piece((6, 3), 6.5, 1)])
    reading = reader.read(picture)
    assert values(reading.tiles) == [(2, 4)]
    assert not reading.sure


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (700, 3), (31, 17), (300, 400)])
def test_a_picture_of_nothing_has_no_tiles(reader, shape):
    noise = np.random.default_rng(0).integers(100, 120, (*shape, 3), np.uint8)
    assert reader.read(noise).tiles == ()


def test_the_models_fit_their_allowance():
    assert 0 < sum(path.stat().st_size for path in MODELS.iterdir()) <= 8_000_000
