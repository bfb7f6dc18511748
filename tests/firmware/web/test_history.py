"""Stored games, on the page's routes, the command line and the printer."""

import asyncio
import csv
import io
import json
import threading
from datetime import datetime

import pytest
from msgspec import structs
from typer.testing import CliRunner

from firmware.cli.app import app
from firmware.simulator.dealer import deal_game
from firmware.store import Action, Result, StoredGame
from firmware.web import dispatch, history, upkeep
from hardware import printer
from hardware.errors import DeviceError
from hardware.gpio import Key
from hardware.link import SimulatedCable
from scoring import GAMES, Game, write_record
from tests.firmware.web.served import until

WON = "game muggins\nplayers Zoé, =1+1\ndate 2026-11-30\noption target=10\n\nZoé: play 5-5\n"


@pytest.fixture
def cli(tmp_path):
    return lambda *words: CliRunner().invoke(app, ["history", *map(str, words), "--data", f"{tmp_path}/data"])


@pytest.fixture
def cable(tmp_path, monkeypatch):
    monkeypatch.setattr(printer, "LINE_SECONDS", 0)
    with SimulatedCable(tmp_path / "printer") as plugged:
        yield plugged


def paper(cable):
    received = bytearray()
    until(lambda: received.extend(cable.read()) or received.endswith(b"\x1bd\x04"))
    return received[5:-3].decode("cp850").splitlines()


def standing_rows(served):
    return [row for league in served.get("/api/standings").json["leagues"] for row in league["players"]]


def standings(served):
    return {row["name"]: (row["played"], row["won"], row["average"]) for row in standing_rows(served)}


def test_a_record_comes_back_out_as_it_went_in_and_replays_move_by_move(served):
    game = Game("muggins", "A, B", date=datetime(2026, 11, 30, 22, 0))
    game = game.after(*deal_game(game, 1))
    assert served.send("POST", "/api/history", write_record(game).encode("utf-16")).json == {"id": 1}
    assert served.get("/api/history/1.txt").body.decode() == write_record(game)
    for move in (0, 7, len(game.events)):
        board = served.get(f"/api/history/1?move={move}").json["board"]
        assert [side["score"] for side in board["sides"]] == list(game.copy(move).scores.values())
    refused = served.send("POST", "/api/history", b"game muggins\nplayers A, B\nA: play 7-7")
    assert (refused.status, refused.json["line"]) == (422, 3)


def test_an_import_never_takes_the_place_of_the_game_in_play(serve):
    served = serve().unlock()
    served.play("muggins", ["A", "B"], "A: play 6-4")
    served.send("POST", "/api/history", WON.encode())
    served.close()
    served = serve().unlock()
    assert served.log == ["A: play 6-4"]
    served.play("block", ["A", "B"])
    assert served.get("/api/history/2.txt").body.decode() == WON


@pytest.mark.parametrize("undoable", [2, 1000])
def test_undo_on_an_imported_game_takes_back_one_move(served, monkeypatch, undoable):
    monkeypatch.setattr("firmware.store.records._UNDOABLE", undoable)
    moves = ["A: play 6-4", "B: play 4-1 on 6-4", "A: play 6-3 on 6-4"]
    served.send("POST", "/api/history", "\n".join(["game draw", "players A, B", *moves]).encode())
    served.on_loop(lambda: served.device.host.resume(1))
    assert served.log == moves
    undo = next(offer for offer in served.table()["offers"] if offer["role"] == "undo")
    assert (served.command(key=undo["key"]).status, served.log) == (200, moves[:-1])


def test_standings_follow_wins_undoing_and_deletion(served):
    served.send("POST", "/api/history", WON.encode())
    served.play("muggins", ["ZOÉ", "Tom"], "Tom: play 6-6", "Zoé: play 6-3", options=["target=10"])
    assert standings(served) == {"Zoé": (2, 2, 12.5), "=1+1": (1, 0, 0), "Tom": (1, 0, 0)}
    served.take("Undo")
    assert standings(served) == {"Zoé": (1, 1, 10), "=1+1": (1, 0, 0)}
    served.send("DELETE", "/api/history/1")
    assert standings(served) == {}


def test_points_marks_and_penalties_are_never_added_together(served):
    for players, options in [
        ("Us, Them", "wins=high set=6 target=7"),
        ("Us, Them", "wins=high target=200"),
        ("Us, Them", "target=100"),
        ("Us, Them, Al", "wins=high"),
    ]:
        header = ["game tally", f"players {players}", *(f"option {each}" for each in options.split())]
        served.send("POST", "/api/history", "\n".join([*header, "result Us 3", "end"]).encode())
    leagues = served.get("/api/standings").json["leagues"]
    assert {league["title"]: (len(league["teams"]), len(league["players"])) for league in leagues} == {
        "Texas 42": (2, 0),
        "Scorepad": (2, 0),
        "Tally": (0, 2),
        "Tally (highest wins)": (0, 3),
    }


def test_the_standings_have_every_row_and_anybody_can_be_renamed(served):
    names = [f"Player {number}" for number in range(12)]
    kinds = [kind for kind, rules in GAMES.items() if 2 in rules.traits.deal][:10]

    def store_games():
        for kind in kinds:
            for pair in zip(names[::2], names[1::2], strict=True):
                result = structs.replace(Result.of(Game(kind, pair)), finished=True)
                served.store.save(StoredGame(served.store.next_id(), kind, pair, {}, 0, result, True), [])

    served.on_loop(store_games)
    served.play("muggins", ["Newcomer", names[0]])
    assert len(standing_rows(served)) == 120
    assert served.get("/api/players").json["players"] == sorted([*names, "Newcomer"])
    assert served.send("POST", "/api/rename", {"old": "Newcomer", "new": "Zed"}).json == {"games": 1}
    assert served.get("/api/players").json["players"][-1] == "Zed"


def test_play_goes_on_while_a_renaming_reads_the_games(served, monkeypatch):
    def survey_while_playing(*arguments):
        surveyed = survey(*arguments)
        served.add("Tom: play 5-5")
        return surveyed

    survey = upkeep.survey
    monkeypatch.setattr(upkeep, "survey", survey_while_playing)
    served.play("muggins", ["Tom", "Ann"])
    assert served.send("POST", "/api/rename", {"old": "Tom", "new": "Thomas"}).json == {"games": 1}
    assert served.log == ["Thomas: play 5-5"]


def test_work_that_outlasts_the_wait_is_reported_as_done(served, monkeypatch):
    async def give_up_once_begun(awaited, _):
        await asyncio.to_thread(begun.wait)
        asyncio.get_running_loop().call_soon(given_up.set)
        raise TimeoutError

    def slow_rename(*arguments):
        begun.set()
        given_up.wait()
        return rename(*arguments)

    served.play("muggins", ["Tom", "Ann"])
    begun = threading.Event()
    given_up = threading.Event()
    rename = upkeep.rename
    monkeypatch.setattr(upkeep, "rename", slow_rename)
    monkeypatch.setattr(dispatch, "wait_for", give_up_once_begun)
    assert served.send("POST", "/api/rename", {"old": "Tom", "new": "Thomas"}).json == {"games": 1}


def test_only_the_same_players_options_moves_and_date_make_a_copy(served):
    served.play("muggins", ["Zoé", "=1+1"], "Zoé: play 5-5", options=["target=10"])
    won = WON.replace("date 2026-11-30\n", "")
    records = [won, won.replace("5-5", "6-4"), won.replace("=10", "=5"), won.replace("=1+1", "Tom")]
    records += [WON.replace("2026-11-30", day) for day in ("2020-02-02", "2020-02-02", "2020-02-03")]
    replies = [served.send("POST", "/api/history", record.encode()).json for record in records]
    assert replies == [{"copy": 1}, {"id": 2}, {"id": 3}, {"id": 4}, {"id": 5}, {"copy": 5}, {"id": 6}]


def test_deleting_the_game_in_play_brings_back_the_one_before_and_frees_no_id(served):
    served.play("muggins", ["A", "B"], "A: play 6-4")
    served.play("block", ["C", "D"])
    assert [served.send("DELETE", "/api/history/2").status for _ in range(2)] == [200, 404]
    served.add("B: play 6-1")
    served.send("DELETE", "/api/history/1")
    assert (served.get("/api/game").status, served.table()["board"]) == (404, None)
    served.play("block", ["C", "D"])
    assert served.table()["number"] == 3


def test_the_list_comes_a_page_at_a_time_and_the_csv_whole(served, monkeypatch):
    monkeypatch.setattr(history, "GAMES_A_PAGE", 2)
    for _ in range(3):
        served.send("POST", "/api/history?again", WON.encode())
    pages = [served.get(f"/api/history{query}").json for query in ("", "?before=2")]
    assert [([game["id"] for game in page["games"]], page["more"]) for page in pages] == [
        ([3, 2], True),
        ([1], False),
    ]
    rows = csv.DictReader(io.StringIO(served.get("/api/history.csv").body.decode("utf-8-sig")))
    assert [(row["player"], row["total"], row["won"]) for row in rows] == 3 * [
        ("Zoé", "10", "1"),
        ("'=1+1", "0", "0"),
    ]


def test_a_game_that_the_rules_now_refuse_can_still_be_saved(served, cli):
    refused = StoredGame(1, "muggins", ("Zoé", "Al"), {}, 0, Result.of(Game("muggins", "Zoé, Al")))
    served.on_loop(lambda: served.store.save(refused, [Action(0, ("Zoé: play 9-9",))]))
    assert "9-9" in served.get("/api/history/1").json["refused"]
    assert (cli("show", 1).exit_code, cli("export", 1).stdout.endswith("9-9\n")) == (1, True)


def test_the_command_line_does_what_the_page_does(cli, tmp_path):
    (tmp_path / "won.txt").write_text(WON, encoding="utf-8")
    (tmp_path / "bad.txt").write_text("game chess")
    assert (cli("list").stderr, (tmp_path / "data").exists()) == ("No game yet.\n", False)
    result = cli("import", *(tmp_path / name for name in ("won.txt", "bad.txt", "none", "won.txt")), "--json")
    assert [json.loads(line).get("id") for line in result.stdout.splitlines()] == [1, None, None, 2]
    assert (result.exit_code, result.stderr.count("\n")) == (1, 2)
    assert cli("list", "--last", 1).stdout.endswith("muggins: Zoé 10, =1+1 0. Won by Zoé.\n")
    assert cli("players").stdout.splitlines()[1].split() == [
        "Zoé",
        "muggins",
        "2",
        "2",
        "10.0",
        "20",
        "0",
        "1",
    ]
    assert "Zoé +10" in cli("show", 1).stdout
    assert (cli("export", 2).stdout, cli("export").exit_code) == (WON, 2)
    assert len(cli("export", "--csv").stdout.splitlines()) == 5
    assert (cli("delete", 1, 10**30).exit_code, cli("delete", 1).exit_code) == (1, 0)
    assert [json.loads(line)["id"] for line in cli("list", "--json").stdout.splitlines()] == [2]


def test_beside_a_running_device_the_command_line_reads_but_does_not_write(served, cli):
    served.play("muggins", ["A", "B"], "A: play 6-4")
    assert "A 10" in cli("list").stdout
    assert "another dominoscope" in cli("delete", 1).stderr


def test_a_damaged_file_is_named_and_left_alone(cli, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/games.sqlite").write_text("no database" * 100)
    result = cli("list")
    assert (result.exit_code, result.stderr.count("\n"), "games.sqlite" in result.stderr) == (1, 1, True)
    assert [file.name for file in (tmp_path / "data").iterdir()] == ["games.sqlite"]


def test_the_page_the_panel_and_the_command_line_print_the_same_sheet(serve, cable, cli, tmp_path):
    served = serve(printer=str(cable.path)).unlock()
    served.play("muggins", ["Chloé Lebœuf-Martin", "李 B"], "李 B: play 6-4", options=["target=10"])
    assert served.send("POST", "/api/history/1/print").status == 200
    sheet = paper(cable)
    assert [sheet[0], *sheet[2:]] == [
        "Muggins",
        "",
        "              Chloé         Li B",
        "           Leboeuf-",
        "             Martin",
        "--------------------------------",
        "1                 0           10",
        "--------------------------------",
        "Total             0           10",
        "",
        "Won by Li B",
    ]
    until(lambda: not any(each.busy for each in served.wiring.drivers if isinstance(each, printer.Printer)))
    served.press(Key.CENTRE)
    served.choose("Print the scores")
    assert paper(cable) == sheet
    served.close()
    (tmp_path / "settings.toml").write_text(f'[printer]\nport = "{cable.path}"')
    assert cli("print", 1, "--settings", tmp_path / "settings.toml").exit_code == 0
    assert paper(cable) == sheet
    assert "cannot open" in cli("print", 1, "--printer", f"{cable.path}-none").stderr


def test_a_team_has_one_column_on_the_paper(serve, cable):
    served = serve(printer=str(cable.path)).unlock()
    record = "game partners\nplayers A, B, C, D\nteams Reds,\ndate 2026-11-30\nresult C 30\nend"
    served.send("POST", "/api/history", record.encode())
    served.send("POST", "/api/history/1/print")
    sheet = [" ".join(line.split()) for line in paper(cable) if line.strip("-")]
    assert sheet[1:] == ["#1 2026-11-30", "Reds B & D", "1 30 0", "Total 30 0", "Won by Reds"]


def test_a_full_table_with_large_scores_fits_the_paper(serve, cable):
    rules = max(GAMES.values(), key=lambda rules: max(rules.traits.deal))
    names = [letter * 40 for letter in "ABCDEFGH"[: max(rules.traits.deal)]]
    served = serve(printer=str(cable.path)).unlock()
    served.play(rules.traits.id, names, f"{names[-1]}: adjust -{'9' * 15}")
    served.send("POST", "/api/history/1/print")
    sheet = paper(cable)
    assert max(map(len, sheet)) == printer.COLUMNS
    assert all("".join(sheet).count(name[0]) >= 40 for name in names)


def test_the_printer_needs_a_port_of_its_own(serve, cable):
    with pytest.raises(DeviceError, match="cannot share"):
        serve(printer=str(cable.path), serial=str(cable.path.resolve()))
