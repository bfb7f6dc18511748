"""House rules and a whole evening, on the panel alone."""

import csv
import io

import pytest

from firmware.device.receipt import _lines
from firmware.store.backup import read_backup, write_backup
from firmware.store.renaming import rename
from firmware.store.restoring import restore
from firmware.store.spreadsheet import csv_chunks
from firmware.table import Begin, Choose, Role, Topic
from firmware.table.setting_up import MOST_TABLES, with_option
from firmware.translations import Translator
from firmware.translations.explaining import score_phrase
from firmware.translations.wording import RefusedError
from hardware.gpio import Key
from scoring import Cause, Game, Score, SetupError, Why
from tests.firmware.table.test_table import Sitting
from tests.firmware.web.taps import Taps


def spell(rig, *numbers):
    for number in numbers:
        rig.press(*[Key.RIGHT] * (number // 10), *[Key.UP] * (number % 10), Key.A)


def set_option(rig, label, value):
    while rig.page.rows[rig.page.cursor][0] != label:
        rig.press(Key.DOWN)
    rig.turn_to(value)


def standings(rig):
    return {each.name: (each.played, each.won, each.average) for each in rig.store.standings().players}


def test_a_jamaican_six_love_match_in_totals_only(rig):
    rig.choose("New game", "Partners", "Continue")
    set_option(rig, "Style", "Jamaica")
    shown = dict(rig.page.rows)
    assert (shown["A block goes to"], shown["Target"], "Prizes" in shown) == ("The lightest hand", "6", False)
    set_option(rig, "Keep", "totals only")
    rig.choose("Start")
    ours = "Seat 1&Seat 3"
    theirs = "Seat 2&Seat 4"
    scores = []
    for winner in (ours, theirs, theirs, "Nobody", theirs, theirs, theirs):
        before = rig.presses
        rig.press(Key.A)
        rig.choose(winner)
        if winner != "Nobody":
            rig.press(Key.A)
        assert rig.presses - before <= 3
        scores.append((rig.game.scores["Seat 1"], rig.game.scores["Seat 2"]))
        if len(scores) == 2:
            assert rig.banner == "Every side has points: back to 0"
            rig.restart()
    assert scores == [(1, 0), (0, 0), (0, 2), (0, 2), (0, 4), (0, 5), (0, 6)]
    assert standings(rig)["Seat 4"] == (1, 1, 6)
    rig.wait(2)
    rig.press(Key.A)
    assert (rig.prompt.number, rig.prompt.totals, rig.game.chosen_options) == (2, True, {"style": "jamaica"})


def test_a_train_is_joined_left_put_aside_resumed_and_ended(rig):
    rig.choose("New game", "Mexican Train", "Continue", "Start")
    rig.menu("Keep totals only")
    assert (rig.page.title, rig.page.corner) == ("Round 1", "12-12")
    rig.press(Key.A)
    spell(rig, 12, 30)
    rig.menu("A player joins", "New name…")
    rig.press(Key.A)
    rig.choose("Seat 1")
    assert rig.page.big == "Score 30"
    rig.press(Key.A, Key.A)
    spell(rig, 0, 4, 21)
    rig.menu("A player leaves", "Seat 1")
    rig.menu("Put the game aside")
    rig.restart()
    assert (rig.prompt, rig.page.title) == (None, "Dominoscope")
    rig.choose("New game", "Muggins", "Continue", "Start")
    rig.menu("Earlier games", "Mexican Train")
    rig.press(Key.A)
    rig.restart()
    assert (rig.page.corner, rig.game.seated) == ("10-10", ("A", "Seat 2"))
    rig.menu("Follow the tiles")
    rig.press(Key.A, Key.A, 1)
    assert (rig.log[-1], rig.prompt.credited) == ("start 10-10", "A")
    rig.menu("End the game")
    rig.press(Key.A)
    assert (rig.page.big, rig.state["scores"]) == ("A", {"Seat 1": 12, "Seat 2": 51, "A": 34})
    assert standings(rig) == {"Seat 1": (1, 0, 12), "Seat 2": (1, 0, 51), "A": (1, 1, 34)}
    rows = list(csv.reader("".join(csv_chunks([rig.host.latest])).splitlines()))
    assert [row[6] for row in rows if row[3] == "A"] == ["30", "34", "34"]
    assert ["Total", "12", "51", "34"] in map(str.split, _lines(rig.console.t, rig.host.latest, str))


def test_a_dominican_match_in_spanish_from_a_saved_table(make_rig):
    rig = make_rig(language="es")
    rig.choose("Nueva partida", "Parejas", "Continuar")
    set_option(rig, "Estilo", "Dominicano")
    rig.choose("Guardar esta mesa", "Nuestra mesa")
    rig.restart()
    rig.press(Key.A)
    assert rig.game.chosen_options == {"style": "dominican"}
    one, two, three, four = rig.game.seated
    rig.choose(one)
    rig.enter(Game("partners", rig.game.seated).after(f"{one}: play 6-6").events[0])
    rig.press(Key.RIGHT)
    assert rig.banner == f"Pase de salida: {two} pasó a la ficha de {one}"
    rig.menu("Tranque")
    for pips in (20, 9, 30, 41):
        rig.press(Key.A)
        spell(rig, pips)
    assert rig.banner == f"Tranque: {two} tiene 9, menos que {one}, con 20"
    rig.press(Key.DOWN)
    assert rig.page.title == f"+100 {two}"
    rig.press(Key.B, Key.A)
    assert (rig.topic, rig.page.keys[0]) == (Topic.OPENER, ("A", two))
    rig.press(Key.A)
    assert rig.prompt.credited == two
    rig.menu("Resultado", f"{two}&{four}")
    spell(rig, 100)
    assert (rig.game.winners, rig.game.scores[three]) == ((two, four), 25)
    rig.menu("Ajustes", "Borrar una mesa", "Nuestra mesa")
    rig.press(Key.A)
    rig.restart()
    assert rig.host.tables == {}


def test_an_earlier_game_is_corrected_and_the_standings_follow(rig):
    rig.send("new tally A, B; rounds=2", "result A 5, B 10", "A: hand 1", "B: hand 0")
    rig.send("new muggins C, D", "C: play 5-5")
    assert standings(rig) == {"A": (1, 1, 6), "B": (1, 0, 10)}
    rig.menu("Earlier games", "Tally")
    rig.press(Key.A)
    rig.menu("Correct a result", "1.")
    spell(rig, 10, 0)
    rig.press(Key.A)
    assert standings(rig) == {"A": (1, 0, 16), "B": (1, 1, 10)}
    rig.restart()
    rig.menu("Adjust a score", "B")
    spell(rig, 7)
    rig.press(Key.A)
    assert standings(rig) == {"A": (1, 1, 16), "B": (1, 0, 17)}
    rig.menu("Back to game 2")
    rig.restart()
    assert rig.log == ["C: play 5-5"]


def test_a_resumed_game_outlasts_a_new_one_that_is_undone_and_the_deletion_of_others(rig):
    rig.send("new block A, B", "A: play 1-1", "new draw A, B", "A: play 2-2")
    rig.host.resume(1)
    rig.send("new bergen A, B")
    rig.menu("Undo")
    rig.press(Key.A)
    assert rig.prompt.number == 1
    rig.host.delete(2)
    rig.restart()
    assert rig.prompt.number == 1
    rig.menu("Back to game 2")
    assert rig.banner == "That game cannot be replayed"


def test_a_resumed_game_follows_a_new_name_and_a_backup_does_not_displace_another(make_rig):
    rig = make_rig()
    other = make_rig()
    file = io.BytesIO()
    rig.send("new block A, B", "A: play 1-1", "new draw C, D")
    rig.host.resume(1)
    rig.host.amend(lambda store: rename(store, "A", "Ana"))
    assert rig.log == ["Ana: play 1-1"]
    other.send("new bergen E, F", "new muggins E, F")
    write_backup(rig.store.folder, None, file)
    file.seek(0)
    other.host.amend(lambda store: restore(store, read_backup(file)))
    other.restart()
    assert other.prompt.number == 2


def test_a_newcomers_rounds_wait_through_a_restart_once_the_joining_is_dropped(rig):
    rig.send("new cut-throat A, B", "result A 50", "C: joins", "result C 5")
    assert Taps(rig).agree(rig.prompt.fixes[0].key, "A", "100") == {"done": True}
    rig.choose("Drop it")
    rig.restart()
    assert (rig.game.winners, rig.held) == (("A",), ["result C 5"])


def test_the_set_up_says_when_a_game_has_no_end_and_the_target_can_move(rig):
    rig.choose("New game", "Tally", "Continue")
    assert "No end" in rig.page.rows[1][0]
    set_option(rig, "Rounds", "2")
    assert "No end" not in rig.page.rows[1][0]
    rig.choose("Start")
    rig.menu("Change the target")
    rig.press(*[Key.LEFT] * 11, Key.A)
    assert rig.log == ["target 1"]


def test_a_style_starts_afresh_what_it_sets_and_what_has_lost_its_sense():
    game = Game("partners", "A, B, C, D", {"target": 150, "capicua": 30, "points": "one", "carry": "on"})
    assert with_option(game, "points", "pips").chosen_options == {"target": 150, "capicua": 30}
    assert with_option(game, "style", "jamaica").chosen_options == {"capicua": 30, "style": "jamaica"}
    with pytest.raises(SetupError, match="1 to 7 for deal"):
        with_option(game, "deal", 8)


def test_saved_tables_have_a_limit_and_a_damaged_list_is_none(rig):
    for number in [*range(MOST_TABLES), 0]:
        rig.host.save_table(f"T{number}", Begin(Game("block", "A, B")))
    with pytest.raises(RefusedError, match="delete one first"):
        rig.host.save_table("One more", Begin(Game("block", "A, B")))
    for text in ("{", "[1]", '[["T", "gone", ["A"], {}, false]]'):
        rig.host.prefer("tables", text)
        assert rig.host.tables == {}


def test_the_camera_is_not_heeded_in_totals_only():
    sitting = Sitting()
    for label, log in (("Keep totals only", []), ("Follow the tiles", ["A: play 6-6"])):
        sitting.send(Choose(next(o.key for o in sitting.table.prompt().offers if str(o.label) == label)))
        if log:
            sitting.put()
        else:
            sitting.put(("6-6", 0))
        assert sitting.log == log


def test_a_cause_is_explained_as_the_library_does():
    for score in (Score(Why.TENS, 2, (9, 6)), Score(Why.LIGHTEST_HAND, 15, (9, 6)), Score(Why.BONUS, 25)):
        caused = score._replace(cause=Cause(Why.BLOCK_HAND, "Ana", 2))
        assert str(caused).startswith(Translator("en")(score_phrase(caused)))


def test_the_way_back_outlasts_the_correction_of_several_games(rig):
    rig.send("new block A, B", "result A 5", "new block A, B", "result B 5", "new muggins C, D")
    for number in (1, 2):
        rig.host.resume(number)
    rig.restart()
    rig.menu("Back to game 3")
    assert (rig.prompt.number, rig.prompt.offer(Role.RETURN)) == (3, None)
    for number in (1, 3):
        rig.host.resume(number)
    assert rig.prompt.offer(Role.RETURN) is None


@pytest.mark.parametrize(
    ("setup", "lines"),
    [
        ("muggins A, B; target=10", ["A: play 5-5", "A: announce 10", "B: claim"]),
        ("fives-and-threes A, B; target=3; deal=1; finish=together", ["A: play 4-2", "A: domino"]),
    ],
)
def test_a_finished_game_is_adjusted_whatever_was_said_after_its_end(rig, setup, lines):
    rig.send(f"new {setup}", *lines)
    rig.menu("Adjust a score", "B")
    spell(rig, 2)
    assert (rig.log, rig.game.winners) == ([*lines, "B: adjust 2 anyway"], ("A",))


@pytest.mark.parametrize(("game", "lines"), [("mexican-train", ["start 12-12"]), ("pilomino", [])])
def test_a_round_that_cannot_be_given_by_its_result_asks_who_opens_in_totals_only(rig, game, lines):
    rig.command(Begin(Game(game, "A, B"), totals=True))
    rig.send(*lines)
    assert rig.topic is Topic.OPENER
    rig.choose("B")
    assert rig.prompt.offer(Role.ENTER).player == "B"
