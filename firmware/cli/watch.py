"""`dominoscope watch`: score a filmed game."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, NamedTuple, NoReturn

import typer

from firmware.cli.filmed import FilmedGame
from firmware.cli.new_game import GameFlag, OptionFlags, PlayersFlag, game_from_flags
from firmware.cli.output import JsonFlag, print_json, printable, report_error, with_progress
from firmware.cli.sheet import sheet_lines
from firmware.stand_in import CueError, read_cues
from firmware.tracking import Verdict, explanation
from hardware.camera import PictureFolder, open_recording
from hardware.camera.folder import PICTURE_SUFFIXES
from hardware.errors import SourceError
from scoring import LARGEST_RECORD, Game, RecordError, write_record
from scoring.decoding import record_lines
from vision.reading.pictures import PictureError
from vision.watching import ObservationsError, ObservationWriter, read_observations
from vision.watching.frames import FRAMES
from vision.watching.observations import may_be_replaced


class _Watched(NamedTuple):
    """How many frames were watched, and why the film could not be watched to its end, if it could not."""

    frames: int
    fault: str | None = None


def watch(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A video, or a folder of stills.")],
    game: GameFlag,
    players: PlayersFlag,
    options: OptionFlags = None,
    events: Annotated[
        str | None, typer.Option(metavar="FILE", help="What no camera sees, as lines like '120 Anne: pass'.")
    ] = None,
    record: Annotated[str | None, typer.Option(metavar="FILE", help="Write the game record here.")] = None,
    save: Annotated[
        str | None, typer.Option("--save-observations", metavar="FILE", help="Write what was seen here.")
    ] = None,
    replay: Annotated[bool, typer.Option("--replay", help="SOURCE is saved observations.")] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Give the reasons for each play and question.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Score a game from a video or a folder of stills."""
    fresh = game_from_flags(game, players, options)
    if record is not None and (obstacle := _obstacle(Path(record), [source, events])):
        _fail(record, f"cannot be written: {obstacle}", as_json)
    if save is not None and (obstacle := _obstacle(Path(save), [source, events, record])):
        _fail(save, f"cannot be written: {obstacle}", as_json)
    if save is not None and not may_be_replaced(Path(save)):
        _fail(save, "cannot be written: it holds something other than observations", as_json)
    table = _table_with_cues(fresh, events, as_json)
    if explain:
        table.on_answered = _explain

    try:
        with ExitStack() as stack:
            writer = None if save is None else stack.enter_context(ObservationWriter(Path(save), table.kind))
            if writer:
                table.on_observed = writer.add
            frames, fault = _replay(table, source) if replay else _follow(table, source, events)
            if writer:
                writer.fault = fault
    except OSError as error:
        _fail(str(save), f"cannot be written: {error.strerror}", as_json)

    # A film that breaks off still gives its record and its score, as far as it went.
    broke_before_any_event = fault is not None and not table.game.events
    if record is not None and not broke_before_any_event:
        _write_record(table, record, as_json)
    if fault is not None and not frames:
        _fail(source, fault, as_json)
    if as_json:
        print_json(_as_json(table, source, fault))
    else:
        print("\n".join(_lines(table)))
    if fault is not None:
        _fail(source, fault, as_json=False)  # The JSON above has the error already.


def _fail(file: str, reason: str, as_json: bool, line: int | None = None) -> NoReturn:
    report_error(file, reason, as_json=as_json, line=line)
    raise typer.Exit(1)


def _table_with_cues(game: Game, events: str | None, as_json: bool) -> FilmedGame:
    try:
        return FilmedGame(game, [] if events is None else _cues(Path(events), game))
    except OSError as error:
        _fail(str(events), f"cannot be read: {error.strerror}", as_json)
    except (CueError, RecordError) as error:
        _fail(str(events), str(error).replace("a record", "an events file"), as_json, error.line)


def _write_record(table: FilmedGame, record: str, as_json: bool) -> None:
    try:
        Path(record).write_text(write_record(table.game), encoding="utf-8")
    except OSError as error:
        if not as_json:  # So that the score is not lost with the record.
            print("\n".join(_lines(table)))
        _fail(record, f"cannot be written: {error.strerror}", as_json)


def _as_json(table: FilmedGame, source: str, fault: str | None) -> dict[str, object]:
    head = {"file": source} if fault is None else {"file": source, "error": fault}
    return {
        **head,
        **table.game.summary(),
        "plays": [
            {"player": play.player, "tile": list(play.tile), "frame": play.frame} for play in table.plays
        ],
        "questions": [each._asdict() for each in table.questions],
        "warnings": [each._asdict() for each in table.warnings],
    }


def _explain(frame: int, verdict: Verdict) -> None:
    heading, *reasons = explanation(verdict)
    for line in (f"frame {frame}: {heading}", *reasons):
        print(printable(line), file=sys.stderr)


def _obstacle(record: Path, inputs: list[str | None]) -> str | None:
    """Why a file should not be written there, or None. It is asked before the film is watched."""
    if record.is_dir():
        return "it is a folder"
    if not record.parent.is_dir():
        return "its folder does not exist"
    if any(name is not None and record.resolve() == Path(name).resolve() for name in inputs):
        return "it is one of the inputs"
    if record.exists() and record.suffix.lower() in PICTURE_SUFFIXES:
        return "it is a picture"
    return None


def _cues(path: Path, game: Game) -> list[tuple[int, str]]:
    with path.open("rb") as stream:
        return read_cues(record_lines(stream.read(LARGEST_RECORD + 1)), game)


def _follow(table: FilmedGame, source: str, events: str | None) -> _Watched:
    frames = 0
    try:
        recording = open_recording(source, FRAMES.shortest_step)
        for file in recording.skipped if isinstance(recording, PictureFolder) else ():
            if events is None or file.resolve() != Path(events).resolve():
                report_error(str(file), "left out, as it is no kind of picture that is read", as_json=False)
        for frame in with_progress(recording, "Watching", recording.count):
            try:
                table.see(frame)
            except PictureError as error:
                return _Watched(frames, f"{frame.name}: {error}")
            frames += 1
    except SourceError as error:
        return _Watched(frames, str(error))
    table.finish()
    return _Watched(frames)


def _replay(table: FilmedGame, source: str) -> _Watched:
    frames = 0
    try:
        for observation in read_observations(Path(source), table.kind):
            table.observe(observation.frame, observation.view)
            frames += 1
    except ObservationsError as error:
        return _Watched(frames, str(error))
    table.finish()
    return _Watched(frames)


def _lines(table: FilmedGame) -> Iterator[str]:
    yield from sheet_lines(table.game)
    for title, remarks in (("To check:", table.questions), ("Warnings:", table.warnings)):
        if remarks:
            yield from ("", title)
            yield from (printable(f"  frame {each.frame}: {each.reason}") for each in remarks)
