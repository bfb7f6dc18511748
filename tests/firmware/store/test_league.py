"""Dates, periods, teams and series, in the store and on the command line."""

import csv
import io
import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from firmware.store import Archive, Result, Store
from firmware.store.records import import_game, record_text
from firmware.store.renaming import BothPlayedError, name_teams, rename, rename_in
from scoring import Game, read_record
from tests.firmware.store.stores import add, contents, play_on, sample
from tests.firmware.store.test_backup import restored, run


def history(*words, data="data", status=0):
    return run("history", *words, "--data", data, status=status)


def rows(*words, data="data"):
    return [json.loads(line) for line in history(*words, "--json", data=data).stdout.splitlines()]


def record(players, *lines, game="muggins"):
    return "\n".join([f"game {game}", f"players {players}", *lines, ""])


def test_standings_that_were_kept_are_those_of_a_fresh_count_after_each_kind_of_change(tmp_path):
    def won_by(winner, loser):
        return add(store, Game("muggins", [winner, loser]), [f"result {winner} 100"])

    def take_back_the_result(number):
        stored = store.game(number)
        store.save(replace(stored, result=Result.of(stored.before_its_first_event())), [])

    changes = [
        lambda: won_by("Ann", "Bob"),
        lambda: add(store, Game("muggins", "Bob, Cy"), []),
        lambda: won_by("Cy", "Ann"),
        lambda: play_on(store, 2, ["result Bob 100"]),
        lambda: rename(store, "Ann", "Anna"),
        lambda: won_by("Bob", "Anna"),
        lambda: take_back_the_result(1),
        lambda: store.delete(3),
        lambda: import_game(
            store, store.next_id(), read_record(to_100("Cy", "Bob", 5, "date 1999-01-01")), 0
        ),
    ]
    with Store(tmp_path) as store:
        archive = Archive(tmp_path)
        games_won = []
        for change in changes:
            change()
            assert archive.standings() == Archive(tmp_path).standings()
            games_won.append(sum(standing.won for standing in archive.standings().players))
    assert games_won == [1, 1, 2, 3, 3, 4, 3, 2, 3]


def imported(*records, data="data", flags=()):
    files = [Path(f"{number}.txt") for number in range(len(records))]
    for file, text in zip(files, records, strict=True):
        file.write_text(text, encoding="utf-8")
    return rows("import", *files, *flags, data=data)


def to_100(winner, loser, loser_points, *header):
    results = f"result {loser} {loser_points}", f"result {winner} 100"
    return record(f"{winner}, {loser}", "option target=100", *header, *results)


@pytest.fixture
def time_zone(monkeypatch):
    def change(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    if not hasattr(time, "tzset"):
        pytest.skip("this system cannot change a process's time zone")
    yield change
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize("date", ["2026-11-30", "2026-11-30 00:00", "2026-11-30 23:59"])
@pytest.mark.parametrize("zone", ["AST4", "NZST-12"])
def test_a_date_stays_through_import_backup_and_export(date, zone, time_zone):
    time_zone(zone)
    text = record("A, B", f"date {date}", "", "A: play 5-5")
    imported(text)
    run("backup", "mine", "--data", "data")
    restored("mine", "new")
    assert history("export", 1, data="new").stdout == text
    [game] = rows("list", "--since", "2026-11-30", "--until", "2026-11-30", data="new")
    assert (game["date"], game["started"][:10]) == (date, "2026-11-30")


def test_a_day_stays_the_same_when_the_time_zone_is_put_right(time_zone):
    time_zone("UTC0")
    imported(record("A, B", "date 2026-11-30"))
    time_zone("PST8")
    assert [game["date"] for game in rows("list", "--since", "2026-11-30")] == ["2026-11-30"]


def test_a_game_from_a_clock_that_was_never_set_exports_a_record_that_reads(tmp_path):
    with Store(tmp_path) as store:
        game = replace(store.game(add(store, Game("muggins", "A, B"), [])), started=60.0)
        assert read_record(record_text(store, game)).date is None


def test_the_history_is_by_date_and_a_period_includes_both_its_days(monkeypatch):
    monkeypatch.setattr("firmware.store.archive._BATCH", 2)
    dates = [
        "2020-12-01 00:00",
        "2020-11-01 00:00",
        "2020-11-30 23:59",
        "2020-10-31 23:59",
        "2020-11-01 00:00",
    ]
    imported(*(to_100("A", "B", 5 + points, f"date {date}") for points, date in enumerate(dates)))
    november = "--since", "2020-11-01", "--until", "2020-11-30"
    assert [game["id"] for game in rows("list")] == [1, 3, 5, 2, 4]
    assert [game["id"] for game in rows("list", *november)] == [3, 5, 2]
    assert [row["played"] for row in rows("players", *november)] == [3, 3]
    assert len(rows("list", "--since", "0001-01-01", "--until", "9999-12-31")) == 5
    assert len(history("export", "--csv", "--until", "2020-10-31").stdout.splitlines()) == 1 + 4
    history("players", "--since", "2020-12-01", "--until", "2020-11-01", status=2)
    history("list", "--since", "November", status=2)


def test_restored_games_are_listed_below_todays():
    imported(to_100("A", "B", 5, "date 2020-11-30"), data="old")
    imported(to_100("C", "D", 5))
    run("backup", "mine", "--data", "old")
    restored("mine", "data")
    assert [game["winners"] for game in rows("list")] == [["C"], ["A"]]


def test_a_dated_record_is_imported_once_and_two_dates_are_two_games():
    timed = to_100("A", "B", 5, "date 2020-11-30 20:00")
    that_day = to_100("C", "D", 5, "date 2020-11-30")
    evening = [timed, timed, that_day, that_day, timed.replace("20:00", "21:00")]
    assert [game["id"] for game in imported(*evening)] == [1, 1, 2, 3, 4]
    assert [game["id"] for game in imported(*evening) if game["known"]] == [1, 1, 2, 3, 4]
    assert imported(timed, flags=["--again"]) == [{"file": "0.txt", "id": 5}]

    imported(timed, timed.replace("11-30", "12-07"), data="other")
    run("backup", "mine", "--data", "other")
    assert restored("mine", "data") == (1, 0, 1)


def test_equal_wins_are_parted_by_points_for_and_against():
    imported(to_100("Abe", "Cy", 90), to_100("Zoé", "Di", 20), to_100("Mo", "Bea", 20))
    table = [(row["place"], row["player"], row["for"], row["against"]) for row in rows("players")]
    assert table == [
        (1, "Zoé", 100, 20),
        (1, "Mo", 100, 20),
        (3, "Abe", 100, 90),
        (4, "Cy", 90, 100),
        (5, "Di", 20, 100),
        (5, "Bea", 20, 100),
    ]


def test_where_the_lowest_score_wins_fewer_points_are_better():
    imported(record("A, B, C", "result A 40, B 10, C 25", "end", game="mexican-train"))
    table = [(row["player"], row["won"], row["against"]) for row in rows("players")]
    assert table == [("B", 1, 25), ("C", 0, 10), ("A", 0, 10)]


def test_partners_are_one_team_in_any_seats_and_are_shown_as_one():
    imported(
        record("A, B, C, D", "date 2020-11-01", "result B 30", "result A 10", "end", game="partners"),
        record("D, C, B, a", "teams =Reds,", "date 2020-11-02", "result D 5", "end", game="partners"),
    )
    teams = [(row["team"], row["players"], row["won"], row["for"]) for row in rows("players", "--pairs")]
    assert teams == [("=Reds", ["B", "D"], 2, 35), ("A & C", ["A", "C"], 0, 10)]
    assert "=Reds" in history("players").stdout
    assert "partners: =Reds 5, C & a 0. Won by =Reds." in history("list").stdout
    shown = [line.split() for line in history("show", 2).stdout.splitlines()[-5:]]
    assert (shown[0], shown[2], shown[4]) == (
        ["=Reds", "C", "&", "a"],
        ["Total", "5", "0"],
        ["=Reds", "win."],
    )
    assert read_record(history("export", 2).stdout).team_names == ("=Reds", "")
    sheet = csv.DictReader(io.StringIO(history("export", 2, "--csv").stdout.removeprefix("\ufeff")))
    assert [(row["player"], row["team"], row["partners"]) for row in sheet][:2] == [
        ("D", "'=Reds", "B"),
        ("C", "C & a", "a"),
    ]


def test_the_teams_of_a_game_from_an_earlier_format_are_known(tmp_path):
    [winners, losers] = Archive(sample(tmp_path, 1)).standings().teams
    assert ("Tom" in winners.players, winners.won, losers.won) == (True, 1, 0)


def rematch(store, first, players):
    game = store.game(add(store, Game("partners", players), []))
    store.save(replace(game, series=first.identity, best_of=3), [])
    return store.game(game.id)


def test_a_series_is_its_own_games_here_and_after_a_restore(tmp_path):
    with Store(tmp_path / "data") as store:
        first = store.game(add(store, Game("partners", "A, B, C, D"), []))
        second = rematch(store, first, "A, B, C, D")
        add(store, Game("muggins", "A, B"), [])
        third = rematch(store, first, "A, B, C, D")
        assert [store.series(first), store.series(second)] == [[first], [first, second]]
    run("backup", "mine", "--data", "data")
    restored("mine", "new")
    assert Archive(tmp_path / "new").series(third) == [first, second, third]


def test_names_mended_in_one_game_change_no_other_and_outlast_a_rebuild(tmp_path):
    with Store(tmp_path / "data") as store:
        for _ in range(2):
            add(store, Game("partners", "A, B, C, D"), ["result A 10"])
    with Store(tmp_path / "data") as store:
        with pytest.raises(BothPlayedError):
            rename_in(store, [2], "A", "b")
        rename_in(store, [2], "a", "Ana")
        name_teams(store, [2], ["B", "Lions"])
        play_on(store, 2, ["result Ana 5"])
        rename(store, "B", "Bea")
    whole = contents(tmp_path / "data")
    (tmp_path / "data/games.sqlite").unlink()
    with Store(tmp_path / "data") as store:
        assert (contents(store.folder), store.recoveries[0].forks) == (whole, [])
        assert [side.name for side in store.game(1).result.sides()] == ["A & C", "Bea & D"]
        mended = store.game(2)
        assert mended.result.sides() == (("B", ("Ana", "C")), ("Lions", ("Bea", "D")))
        assert Result.of(read_record(record_text(store, mended))) == mended.result


@pytest.mark.skipif(sys.platform != "linux", reason="other systems give a program its words in Unicode")
def test_names_with_accents_are_read_in_an_ascii_locale():
    program = (
        "import sys; from firmware.cli.new_game import game_from_flags;"
        "print(ascii(game_from_flags('muggins', sys.argv[1], None).players))"
    )
    in_ascii = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
    said = subprocess.check_output([sys.executable, "-c", program, "Inès,Bruno".encode()], env=in_ascii)
    assert said.decode().strip() == ascii(("Inès", "Bruno"))
