"""The live board and the commands, over HTTP."""

import json
import random
import re
from contextlib import closing
from itertools import pairwise

import pytest
from msgspec import to_builtins

from firmware.simulator.dealer import deal_game
from firmware.table import Table
from firmware.translations import Translator
from firmware.web.board import board
from firmware.web.lines import lines_of
from firmware.web.loop import View
from firmware.web.play import table
from hardware.gpio import Key
from scoring import GAMES, Game, Tile
from tests.firmware.device.rig import Rig
from tests.firmware.table.test_every_correction import random_evening
from tests.firmware.web.served import until
from tests.firmware.web.taps import Taps, key_of


def prompted(served, tile):
    return until(lambda: (now := served.table())["question"] and now["question"]["tile"] == tile and now)


def sent(game, language="en"):
    return json.dumps(to_builtins(table(Translator(language), View(Table(game).prompt(), None, None, {}))))


def test_an_open_page_is_sent_each_change_in_its_language(served):
    with closing(served.tables("fr")) as tables:
        assert next(tables)["board"] is None
        served.play("muggins", ["A", "B"])
        assert next(tables)["question"]["text"].startswith("Qui commence")
        served.add("B: play 6-4")
        board = next(tables)["board"]
    assert [side["score"] for side in board["sides"]] == [0, 10]
    assert board["moves"][0]["awards"] == [{"player": "B", "points": 10, "why": "bouts 6-4 = 10"}]
    assert (board["turn"], sorted(board["ends"]), board["race"][-1]) == ("A", [4, 6], [0, 10])


def test_the_moves_credit_a_team_and_not_one_partner():
    game = Game("partners", "A, B, C, D", ["style=dominican"], team_names="Tigres, Leones")
    shown = to_builtins(board(Translator("en"), game.after("A: play 6-6", "B: pass"), {}))
    [award] = shown["moves"][-1]["awards"]
    assert (award["player"], award["points"]) == ("Tigres", 25)


def test_readings_are_confirmed_credited_and_corrected(served, stills):
    served.play("muggins", ["A", "B", "C"])
    served.take("A")
    served.show(stills[0])
    served.command(key=key_of(prompted(served, [6, 6]), "A 6-6"))
    served.show(stills[1])
    waiting = prompted(served, [6, 3])["question"]
    assert waiting["awards"][0]["points"] == 15
    served.take("Next player")
    assert served.command(key=waiting["answers"][0]["key"]).status == 409
    assert served.take("Fix").json == {
        "form": {"kind": "tile", "title": "Fix 6-3", "text": None, "highest": 6, "star": False}
    }
    served.take("Fix", "4-6")
    assert served.log == ["A: play 6-6", "B: pass", "C: play 6-4 on 6-6"]


def test_two_phones_that_undo_together_undo_once(served):
    served.play("muggins", ["A", "B"], "A: play 6-6", "B: play 6-3")
    key = key_of(served.table(), "Undo")
    assert [served.command(key=key).status for _ in range(2)] == [200, 409]
    assert served.log == ["A: play 6-6"]


def test_a_correction_replays_the_rest_and_asks_about_what_no_longer_fits(tmp_path):
    with closing(Rig(tmp_path)) as rig:
        taps = Taps(rig)
        assert taps.begin("muggins", ["A", "B", "C"], ["target=50"]) == {"done": True}
        rig.send("A: play 6-6", "B: play 6-3", "C: play 3-2")
        fix = taps.live()["board"]["moves"][1]["fix"]
        taps.agree(fix, "Another player's", "C")
        assert [line.split(" on ")[0] for line in rig.log] == [
            "A: play 6-6",
            "B: pass",
            "C: play 6-3",
            "A: play 3-2",
        ]
        assert taps.choose(fix)["said"] == "The table has changed"
        taps.agree(taps.live()["board"]["moves"][2]["fix"], "Correct it", "6-1")
        assert taps.live()["provisional"]
        stand = key_of(taps.live(), "Let it stand")
        [way] = [each for each in taps.choose(stand)["form"]["choices"] if each["label"] == "6-1|3-2"]
        taps.choose(stand, way["answer"])
        assert rig.log[-1] == "A: play 3-2 on 6-1 anyway"
        assert [tile["pips"] for tile in taps.live()["board"]["lines"][0]["tiles"]] == [
            [6, 6],
            [6, 1],
            [3, 2],
        ]


def test_a_claim_from_the_panel_is_given_its_seat_on_the_page(serve):
    served = serve(grace_seconds=0).unlock()
    served.play("muggins", ["A", "B", "C"], "A: play 5-5", options=["callouts=strict"])
    served.press(Key.DOWN)
    served.take("C")
    assert served.log[-1] == "C: claim"


def test_with_called_points_the_page_cannot_tell_a_scoring_play_from_another():
    def seen(tile, options):
        game = Game("muggins", "A, B", options).after("A: play 6-6", f"B: play 6-{tile}")
        text = re.sub(r'"[0-9a-f]{16}"', "KEY", sent(game))
        return text.replace(f"6-{tile}", "").replace(f"[6, {tile}]", "")

    assert seen(3, ["callouts=strict"]) == seen(2, ["callouts=strict"])
    assert seen(3, []) != seen(2, [])


@pytest.mark.parametrize("rules", GAMES.values())
def test_every_layout_is_drawn_with_each_tile_once_touching_and_its_ends_marked(rules):
    game = Game(rules, list("ABCDEFGHIJKL"[: max(rules.traits.deal)]))
    for event, _ in zip(deal_game(game, 2), range(150), strict=False):
        game.apply(event)
        lines = [to_builtins(line) for line in lines_of(game)]
        tiles = [tile for line in lines for tile in line["tiles"]]
        assert len(tiles) == len(game.table)
        if not any(line.get("loose") for line in lines):
            assert {Tile(*tile["pips"]) for tile in tiles} == {laid.tile for laid in game.table}
            assert all(a["pips"][1] == b["pips"][0] for line in lines for a, b in pairwise(line["tiles"]))
            marked = {
                (Tile(*t["pips"]), t["pips"][half]) for t in tiles for half in (0, 1) if t["open"][half]
            }
            assert marked == {(end.tile, end.value) for end in game.ends}
    assert sent(game, "fr")


def test_the_board_keeps_those_who_join_or_leave():
    lines = ("A: play 5-5", "A: domino", "B: hand 5", "C: joins 3", "A: leaves")
    board = json.loads(sent(Game("muggins", "A, B").after(*lines)))["board"]
    assert [(*side["names"], side["score"]) for side in board["sides"]] == [("B", 0), ("C", 3), ("A", 15)]
    assert (board["players"], board["race"][-1]) == (["B", "C"], [0, 3, 15])


@pytest.mark.parametrize("change", ["C: joins", "target 50", "A: adjust 5"])
def test_the_first_round_is_still_the_first_after_a_change_before_its_first_tile(change):
    assert json.loads(sent(Game("muggins", "A, B").after(change)))["board"]["round"] == 1


def test_a_marker_on_a_train_that_has_no_tile_is_drawn():
    game = Game("mexican-train", "A, B").after("start 12-12", "A: pass")
    assert [(line.owner, line.marker, line.tiles) for line in lines_of(game)[1:]] == [("A", True, [])]


@pytest.mark.parametrize("name", GAMES)
def test_the_sheet_and_the_race_end_on_the_scores_at_every_move_of_an_evening(name):
    game, events = random_evening(name, random.Random(name))
    for event in events:
        game.apply(event)
        shown = board(Translator("en"), game, {})
        scores = [side.score for side in shown.sides]
        assert shown.race[-1] == scores
        assert all(last.totals == scores for last in shown.rounds[-1:])


def test_a_photo_is_counted(served, photo):
    reading = served.send("POST", "/api/photo", photo.read_bytes()).json
    assert (reading["tiles"], reading["total"]) == ([[6, 6], [6, 3], [3, 2]], 26)


def test_the_board_names_the_double_to_cover_the_last_round_and_what_a_hand_costs(served):
    served.play("chicken-foot", ["A", "B"], "start 9-9", "void", "start 9-9", "A: play 9-3")
    board = served.table()["board"]
    assert (board["cover"], board["lastRound"]) == ("9-9", 11)
    served.add("A: domino", "B: hand 0-0 4-3")
    assert served.table()["board"]["moves"][-1]["text"] == "Hand 57"


@pytest.mark.parametrize(
    ("path", "body", "french"),
    [
        ("command", {"key": "x"}, "Aucune partie"),
        ("command", {"game": "partners", "players": ["A", "B"]}, "ne se joue pas à 2"),
        ("history", b"game muggins\nplayers A, B\nC: pass", "des joueurs\xa0: A, B"),
        ("history", b"game muggins\nplayers A, B\nA: play 6-6\nA: pass", "pas son tour"),
        ("photo", b"no picture", "illisible"),
    ],
)
def test_refusals_are_said_in_the_language_of_the_page(served, path, body, french):
    assert french not in served.send("POST", f"/api/{path}", body).json["said"]
    assert french in served.send("POST", f"/api/{path}?lang=fr", body).json["said"]
