"""`dominoscope read`: the tiles in a photo."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import cv2
import typer
from msgspec import UNSET, Struct, UnsetType, to_builtins

import scoring
from firmware.cli.new_game import rules_from_flag
from firmware.cli.output import JsonFlag, print_json, printable, report_error, with_progress
from scoring import Rules, Shape, Tile
from vision.reading.annotate import annotate
from vision.reading.layout import End, open_ends
from vision.reading.pictures import Picture, PictureError, load_picture
from vision.reading.pose import Array, Pose
from vision.reading.reader import Reader
from vision.reading.results import Reading, Suspect, TileReading
from vision.reading.station import find_station


class SetSize(StrEnum):
    SIX = "6"
    NINE = "9"
    TWELVE = "12"
    FIFTEEN = "15"


class ReadTile(Struct):
    """One tile, its higher half first. Its place is in pixels of the upright photo."""

    pips: tuple[int, int]
    center: tuple[float, float]
    angle: float
    confidence: float
    unknown: tuple[bool, bool]
    doubts: list[str]


class DoubtedPlace(Struct):
    """Where a doubt arose, whether or not a tile was read there."""

    doubt: str
    center: tuple[float, float]


class Start(Struct):
    """The starting piece of a train game."""

    center: tuple[float, float]
    pips: tuple[int, int]
    hub: bool
    trains: int


class ReadPhoto(Struct):
    """What `read --json` prints. A field that no flag asked for is left out."""

    file: str
    total: int
    ends: list[int] | None
    tiles: list[ReadTile]
    sure: bool
    doubts: list[str]
    places: list[DoubtedPlace]
    points: int | UnsetType | None = UNSET
    why: str | UnsetType | None = UNSET
    start: Start | UnsetType | None = UNSET
    annotated: str | UnsetType = UNSET


def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...", help="JPEG, HEIC, PNG or other photos.")],
    highest: Annotated[SetSize, typer.Option("--set", help="The set's highest value.")] = SetSize.SIX,
    game: Annotated[
        str | None, typer.Option("--game", metavar="ID", help="Also say what the position scores.")
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--annotate", metavar="DIR", help="Draw each reading over its photo, in DIR."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Read the tiles in photos."""
    rules = None if game is None else rules_from_flag(game)
    reader = Reader(int(highest))
    taken = {Path(photo).absolute() for photo in photos}
    failed = False
    for file in with_progress(photos, "Reading", len(photos)):
        try:
            picture = load_picture(Path(file))
            reading = reader.read(picture.pyramid)
            ends = open_ends(reading.tiles)
            result = _described(file, picture, reading, ends)
            if rules is not None:
                result.points, result.why = _points(reading, ends, rules)
            if rules is not None and rules.traits.shape is Shape.TRAINS:
                result.start = _start(picture, reading)
            if folder is not None:
                drawing = annotate(picture.pixels, reading, ends)
                result.annotated = str(_save(drawing, folder, Path(file).stem, taken))
        except PictureError as error:
            report_error(file, str(error), as_json=as_json)
            failed = True
            continue
        if as_json:
            print_json(to_builtins(result))
        else:
            print("\n".join(map(printable, _lines(result, reading))), flush=True)
    if failed:
        raise typer.Exit(1)


def _described(file: str, picture: Picture, reading: Reading, ends: list[End] | None) -> ReadPhoto:
    return ReadPhoto(
        file=file,
        total=reading.total,
        ends=None if ends is None else sorted((end.value for end in ends), reverse=True),
        tiles=[_tile(tile, reading, picture.reduction) for tile in reading.tiles],
        sure=reading.sure,
        doubts=sorted(map(str, reading.doubts)),
        places=[_place(suspect, picture.reduction) for suspect in reading.suspects],
    )


def _place(suspect: Suspect, reduction: float) -> DoubtedPlace:
    return DoubtedPlace(str(suspect.doubt), _center(suspect.pose, reduction))


def _points(reading: Reading, ends: list[End] | None, rules: type[Rules]) -> tuple[int | None, str | None]:
    """What the position scores, and why. The points are None if ends score and these cannot be told."""
    is_branched_line = ends is not None and len(ends) != 2 and rules.traits.shape is Shape.LINE
    if ends is None or is_branched_line:
        return (None if rules.traits.doubles_score else 0), None
    open_values = [scoring.End(Tile(*reading.tiles[end.tile].pips), end.value) for end in ends]
    score = rules.score_ends(open_values) if open_values else None
    if score is None:
        return 0, None
    return score.points, str(score)


def _start(picture: Picture, reading: Reading) -> Start | None:
    station = find_station(picture.pyramid, reading.tiles)
    if station is None:
        return None
    center = _center(station.double.pose, picture.reduction)
    return Start(center, (station.value, station.value), station.hub, station.trains)


def _center(pose: Pose, reduction: float) -> tuple[float, float]:
    center = pose.resized(reduction).center
    return round(center.real, 1), round(center.imag, 1)


def _tile(tile: TileReading, reading: Reading, reduction: float) -> ReadTile:
    first, second = tile.pips
    shown = tile if first >= second else tile.turned()
    full_turn = 180 if first == second else 360  # A double looks the same from either end.
    return ReadTile(
        pips=shown.pips,
        center=_center(shown.pose, reduction),
        angle=round(shown.pose.angle, 1) % full_turn,
        confidence=round(tile.confidence, 3),
        unknown=shown.hidden,
        doubts=[str(doubt) for doubt in reading.doubts_about(tile)],
    )


def _save(drawing: Array, folder: Path, stem: str, taken: set[Path]) -> Path:
    """Write a drawing under a name that is not `taken` by a photo or by another drawing."""
    path = folder / f"{stem}.read.png"
    number = 1
    while path.absolute() in taken:
        number += 1
        path = folder / f"{stem}.read-{number}.png"
    taken.add(path.absolute())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(".png", drawing)[1].tobytes())
    except OSError as error:
        cause = "it is not a folder" if folder.is_file() else error.strerror
        raise PictureError(f"its drawing cannot be saved in {folder}: {cause}") from None
    return path


def _lines(result: ReadPhoto, reading: Reading) -> list[str]:
    lines = [f"{result.file}: {_count(len(result.tiles), 'tile')}, {result.total} pips"]
    if reading.tiles:
        highest_first = sorted(reading.tiles, key=lambda tile: Tile(*tile.pips), reverse=True)
        ends = " ".join(map(str, result.ends)) if result.ends else "none: not one legal layout"
        lines.append(f"  tiles   {' '.join(tile.name for tile in highest_first)}")
        lines.append(f"  ends    {ends}")
    if isinstance(result.points, int):
        lines.append(f"  points  {result.why or 0}")
    if isinstance(result.start, Start):
        hub = "on a hub" if result.start.hub else "no hub"
        lines.append(f"  start   {Tile(*result.start.pips)}, {hub}, {_count(result.start.trains, 'train')}")
    lines += [f"  check   {reading.naming_tiles(doubt, str(doubt))}" for doubt in sorted(reading.doubts)]
    if result.annotated:
        lines.append(f"  drawn   {result.annotated}")
    return lines


def _count(number: int, thing: str) -> str:
    return f"1 {thing}" if number == 1 else f"{number} {thing}s"
