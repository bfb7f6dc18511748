"""`dominoscope history`: the stored games, as on the page."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table

from firmware.cli.flags import DataFlag, SettingsFlag, as_typed, expanded
from firmware.cli.output import JsonFlag, console, fail, print_json, printable, report_error
from firmware.cli.sheet import sheet_lines
from firmware.config.reading import SettingsError, chosen_file, load_settings
from firmware.config.settings import Settings
from firmware.device.damage import damage_report, findings
from firmware.device.receipt import print_sheet
from firmware.store import Archive, Period, Standing, Store, StoredGame, StoreError
from firmware.store.archive import MendingArchive
from firmware.store.dates import Dating
from firmware.store.records import import_game, record_text, stored_copies
from firmware.store.renaming import BothPlayedError, rename
from firmware.store.report import Report
from firmware.store.spreadsheet import csv_chunks
from firmware.table.ready_made import ready_made_name
from firmware.translations import Translator
from firmware.translations.wording import RefusedError, outcome_text
from hardware.errors import describe
from hardware.printer import LINE_SECONDS, Printer
from scoring import LARGEST_RECORD, Game, RecordError, SetupError, read_record
from scoring.dates import date_text

history = typer.Typer(help="List, replay, export, import and change stored games.", no_args_is_help=True)

Number = Annotated[int, typer.Argument(metavar="ID", help="As `history list` shows it.")]

_DAY = ["%Y-%m-%d", "%Y/%m/%d"]
SinceFlag = Annotated[
    datetime | None,
    typer.Option("--since", metavar="DATE", formats=_DAY, help="From this day, as 2026-11-01."),
]
UntilFlag = Annotated[
    datetime | None,
    typer.Option("--until", metavar="DATE", formats=_DAY, help="Up to and including this day."),
]

_LATEST_LISTED = 20


class _FailedError(Exception):
    """The message is one line."""


@history.command("list")
def list_games(
    last: Annotated[
        int | None,
        typer.Option("--last", metavar="N", min=1, max=10**9, help="How many: 20, or all of a period."),
    ] = None,
    since: SinceFlag = None,
    until: UntilFlag = None,
    data: DataFlag = Settings.data,
    as_json: JsonFlag = False,
) -> None:
    """List the latest games, by date."""
    period = _period(since, until)
    if last is None and period == Period():
        last = _LATEST_LISTED
    with reporting():
        games = list(islice(_archive(data).every_game(period), last))
    for game in games:
        if as_json:
            print_json(
                {"id": game.id, "started": _start(game), "date": date_text(game.date), **game.summary()}
            )
        else:
            print(printable(_game_line(game)))
    if not games:
        print("No game yet." if period == Period() else "No game in that period.", file=sys.stderr)


def _start(game: StoredGame) -> str:
    """In ISO 8601. It is midnight if only the day is known."""
    moment = datetime.fromtimestamp(game.started)
    if game.dating is Dating.DAY:
        moment = datetime.combine(game.date, datetime.min.time())
    return moment.astimezone().isoformat(timespec="seconds")


def _game_line(game: StoredGame) -> str:
    scores = ", ".join(f"{side.name} {game.result.score_of(side)}" for side in game.result.sides())
    outcome = outcome_text(Translator("en"), game.summary())
    return f"{game.id:>5}  {date_text(game.date):16}  {game.game}: {scores}. {outcome}."


@history.command()
def players(
    since: SinceFlag = None,
    until: UntilFlag = None,
    teams: Annotated[bool, typer.Option("--teams", "--pairs", help="Only the teams' standings.")] = False,
    data: DataFlag = Settings.data,
    as_json: JsonFlag = False,
) -> None:
    """Show the standings of players and teams, for each kind of game."""
    period = _period(since, until)
    with reporting():
        standings = _archive(data).standings(period, ready_made_name)
    if as_json:
        for standing in standings.teams if teams else standings.players:
            print_json(_standing_json(standing))
    elif teams:
        _print_standings("Team", standings.teams)
    else:
        _print_standings("Player", standings.players)
        if standings.teams:
            print()
            _print_standings("Team", standings.teams)


def _standing_json(standing: Standing) -> dict[str, object]:
    is_team = len(standing.players) > 1
    who = {"team": standing.name, "players": standing.players} if is_team else {"player": standing.name}
    return {
        **who,
        "game": standing.kind.game,
        "goal": standing.kind.goal,
        "variant": standing.kind.variant,
        "played": standing.played,
        "won": standing.won,
        "average": standing.average,
        "for": standing.points_for,
        "against": standing.points_against,
        "place": standing.place,
    }


def _print_standings(who: str, standings: Sequence[Standing]) -> None:
    table = Table(Column(who, overflow="fold"), "Game", box=None, pad_edge=False)
    for title in ("Played", "Won", "Average", "For", "Against", "Place"):
        table.add_column(title, justify="right", no_wrap=True)
    for each in standings:
        figures = [each.played, each.won, f"{each.average:.1f}", each.points_for, each.points_against]
        table.add_row(each.name, each.kind.variant or each.kind.game, *map(str, figures), str(each.place))
    console().print(table)


def _period(since: datetime | None, until: datetime | None) -> Period:
    period = Period(since.date() if since else None, until.date() if until else None)
    if (period.since or date.min) > (period.until or date.max):
        raise typer.BadParameter("it is before the day of --since", param_hint="--until")
    return period


@history.command()
def show(number: Number, data: DataFlag = Settings.data) -> None:
    """Replay a game move by move."""
    with reporting():
        archive = _archive(data)
        try:
            game = read_record(record_text(archive, _game(archive, number)))
        except RecordError as error:
            raise _FailedError(f"game {number} can only be exported, as the rules {error}") from None
    print("\n".join(sheet_lines(game)))


@history.command()
def export(
    number: Annotated[int | None, typer.Argument(metavar="[ID]", help="With --csv, all by default.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="A row for each player in each round.")] = False,
    since: SinceFlag = None,
    until: UntilFlag = None,
    data: DataFlag = Settings.data,
) -> None:
    """Write a game's record, or CSV, to standard output in UTF-8."""
    if number is None and not as_csv:
        raise typer.BadParameter("expected a game's id, or --csv for all games", param_hint="ID")
    period = _period(since, until)
    with reporting():
        archive = _archive(data)
        games = archive.every_game(period) if number is None else [_game(archive, number)]
        chunks = csv_chunks(games) if as_csv else (record_text(archive, game) for game in games)
        for chunk in chunks:
            sys.stdout.buffer.write(chunk.encode())


@history.command("import")
def import_records(
    files: Annotated[list[str], typer.Argument(metavar="RECORD...", help="Game records.")],
    again: Annotated[bool, typer.Option("--again", help="Add even a dated game that is here.")] = False,
    data: DataFlag = Settings.data,
    as_json: JsonFlag = False,
) -> None:
    """Add games from their records. While the device runs, use its page instead."""
    failed = False
    accounted_for: set[int] = set()
    with writing(data) as store:
        for file in files:
            try:
                with Path(file).open("rb") as stream:
                    game = read_record(stream.read(LARGEST_RECORD + 1))
            except (OSError, RecordError) as error:
                line = error.line if isinstance(error, RecordError) else None
                report_error(file, describe(error), as_json=as_json, line=line)
                failed = True
                continue
            known = None if again else _known_as(store, game, accounted_for)
            number = known or store.next_id()
            if known is None:
                import_game(store, number, game, time.time())
            accounted_for.add(number)
            _print_imported(file, number, is_known=known is not None, as_json=as_json)
    if failed:
        raise typer.Exit(1)


def _known_as(archive: Archive, game: Game, accounted_for: set[int]) -> int | None:
    """The id of the stored game that a record is of, where its date shows that beyond doubt.

    Two games of one day may have gone alike, so two records that give only the day are two games.
    """
    if game.date is None:
        return None
    has_time = isinstance(game.date, datetime)
    for copy in stored_copies(archive, game):
        if has_time or copy.id not in accounted_for:
            return copy.id
    return None


def _print_imported(file: str, number: int, *, is_known: bool, as_json: bool) -> None:
    if as_json:
        remark = {"known": True} if is_known else {}
        print_json({"file": file, "id": number, **remark})
    elif is_known:
        print(printable(f"{file}: here already, as game {number}"))
    else:
        print(printable(f"{file}: game {number}"))


@history.command()
def delete(
    numbers: Annotated[list[int], typer.Argument(metavar="ID...")], data: DataFlag = Settings.data
) -> None:
    """Delete games for good; none if one is unknown. While the device runs, use its page instead."""
    with reporting():
        archive = _archive(data)
        games = [_game(archive, number) for number in numbers]
        with writing(data) as store:
            for game in games:
                store.delete(game.id)


@history.command("rename")
def rename_player(
    old: Annotated[str, typer.Argument(metavar="OLD")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Another player's name merges the two.")],
    data: DataFlag = Settings.data,
) -> None:
    """Rename a player in every game. While the device runs, use its page instead."""
    with writing(data) as store:
        games = rename(store, as_typed(old), as_typed(new))
        if not games:
            raise _FailedError(f"no game in {store.folder} has a player called {old}")
    print(f"Games changed: {games}")


@history.command("print")
def print_game(
    number: Number,
    port: Annotated[str | None, typer.Option("--printer", metavar="PATH", help="Its serial port.")] = None,
    file: SettingsFlag = None,
    data: DataFlag = Settings.data,
) -> None:
    """Print a game's score sheet on the thermal printer."""
    with reporting():
        settings = load_settings(chosen_file(file))
        port = port or settings.printer
        if not port:
            raise _FailedError("no printer is set: give --printer PATH, or a port in the settings file")
        game = _game(_archive(data), number)
        with Printer(port, baud=settings.printer_baud, code_page=settings.printer_code_page) as printer:
            with suppress(RefusedError):  # The driver's fault says more.
                print_sheet(printer, Translator(settings.language), game)
            while printer.busy:
                time.sleep(LINE_SECONDS)
        if printer.fault is not None:
            raise _FailedError(printer.fault.detail)


def _game(archive: Archive, number: int) -> StoredGame:
    game = archive.game(number)
    if game is None:
        raise _FailedError(f"there is no game {number} in {archive.folder}")
    return game


def _archive(data: Path) -> Archive:
    return MendingArchive(expanded(data), tell_of_damage)


def tell_of_damage(report: Report) -> None:
    """For a command that has read round the damage, and left it for the device."""
    print(f"The store is damaged, and is read with its copies. {findings(report)}", file=sys.stderr)


@contextmanager
def writing(data: Path) -> Iterator[Store]:
    with reporting():
        store = Store(expanded(data))
        try:
            yield store
        finally:
            store.close()
            for recovery in store.recoveries:
                print(Translator("en")(damage_report(recovery)), file=sys.stderr)


@contextmanager
def reporting() -> Iterator[None]:
    try:
        yield
    except (StoreError, SettingsError, SetupError, BothPlayedError, _FailedError) as error:
        fail(error)
