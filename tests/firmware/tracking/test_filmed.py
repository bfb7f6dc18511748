"""Films pass through the real watcher, reader and tracker."""

import pytest

from firmware.cli.filmed import FilmedGame
from firmware.simulator.disturbances import Disturbance
from firmware.simulator.film import FAST, Film
from scoring import GAMES, Game, Kind
from tests.tables import slow_except, small_game

NAMES = ["Anne", "Bruno", "Chloé"]
SHAPE = (612, 1088)
LINE = [
    "6-6",
    "6-3 on 6-6",
    "3-1 on 6-3",
    "6-4 on 6-6",
    "4-2 on 6-4",
    "1-5 on 3-1",
    "5-5 on 5-1",
    "2-0 on 4-2",
]
PLAYS = [f"{NAMES[turn % 2]}: play {play}" for turn, play in enumerate(LINE)]


def follow(game, film):
    table = FilmedGame(game, film.cues)
    for frame in film:
        table.see(frame)
    table.finish()
    return table


def filmed(game, seed=1, **settings):
    return Film(game, seed, **({"shape": SHAPE, "rounds": 1, "disturbances": Disturbance.NONE} | settings))


def assert_exact(table, film):
    def laid(game):
        kinds = (Kind.PLAY, Kind.START, Kind.DEAL, Kind.REMOVE)
        return [(event.player, sorted(event.tiles)) for event in game.events if event.kind in kinds]

    assert laid(table.game) == laid(film.truth)
    assert table.game.result() == film.truth.result()


A_GAME_OF_EACH_SHAPE = ["partners", "all-fives", "quick-train", "blind", "squeeze", "pilomino", "tally"]


@pytest.mark.parametrize("name", slow_except(A_GAME_OF_EACH_SHAPE, among=GAMES))
def test_a_round_of_each_game(name):
    game = small_game(name, 3)
    film = filmed(game, pace=1.4)
    table = follow(game, film)
    assert_exact(table, film)
    assert len(table.questions) <= 1


@pytest.mark.slow
def test_a_cuban_round_of_double_nine():
    game = Game("partners", [*NAMES, "Dario"], {"style": "cuba"})
    film = filmed(game, pace=1.4, shape=(864, 1536))
    assert_exact(follow(game, film), film)
    assert any(film.truth.scores.values())


@pytest.mark.parametrize(
    "mishap",
    [
        "REACH",
        "RESTING_ARM",
        "NUDGE",
        "LAMP",
        "SHADOW",
        "KNOCK",
        "SHAKE",
        "SLIDE",
        "SLIDE_OUT",
        "SLIDE_ARM",
        "STRAY",
    ],
)
def test_what_changes_no_score_and_raises_no_question(mishap):
    game = Game("muggins", NAMES[:2])
    film = filmed(game, 6, events=PLAYS, script={5: Disturbance[mishap]}, pace=1.4)
    assert [each for _, each in film.mishaps] == [Disturbance[mishap]]
    table = follow(game, film)
    assert_exact(table, film)
    assert table.questions == []
    assert all(
        seen.frame - true.frame <= film.fps for seen, true in zip(table.plays, film.plays, strict=True)
    )


@pytest.mark.parametrize(("mishap", "reason"), [("TAKEBACK", "was taken back"), ("MISFIT", "fits nowhere")])
def test_what_raises_one_question_and_is_not_scored(mishap, reason):
    game = Game("muggins", NAMES[:2])
    film = filmed(game, events=PLAYS, script={3: Disturbance[mishap]})
    table = follow(game, film)
    assert_exact(table, film)
    assert [reason in question.reason for question in table.questions] == [True]


def test_a_play_a_second_with_slams_and_a_hand_always_moving():
    game = Game("all-threes", NAMES)
    film = filmed(game, pace=FAST, always=Disturbance.SLAM | Disturbance.IDLE_HANDS)
    assert_exact(follow(game, film), film)


def test_hands_thrown_down_and_shuffled_at_once_end_a_round_that_nobody_called():
    game = Game("classic", NAMES[:2])
    habits = Disturbance.QUICK_SHUFFLE | Disturbance.LOOSE_HANDS | Disturbance.LOTS
    film = filmed(game, 2, rounds=2, always=habits, uncued=("domino", "blocked"), pace=1.2)
    assert_exact(follow(game, film), film)


@pytest.mark.parametrize("name", ["muggins", "quick-train", "squeeze"])
def test_stills(name):
    game = Game(name, NAMES[: min(2, max(GAMES[name].traits.deal))])
    film = filmed(game, 2).stills()
    assert_exact(follow(game, film), film)


def test_hands_alone_are_counted_round_after_round_though_swept_up_at_once():
    game = small_game("tally", 3)
    film = filmed(game, rounds=2, always=Disturbance.QUICK_SHUFFLE, uncued=("shows",))
    table = follow(game, film)
    assert_exact(table, film)
    assert (len(table.game.rounds), table.questions) == (2, [])


def test_hands_alone_go_to_whoever_shows_and_an_empty_one_is_told():
    game = small_game("tally", 3)
    lines = ["Chloé: hand 6-5 2-1", "Bruno: hand 0", "Anne: hand 4-4 3-0 5-1"]
    film = filmed(game, events=lines).stills()
    assert follow(game, film).game.scores == {"Anne": 17, "Bruno": 0, "Chloé": 14}


def test_a_marker_is_its_owners_pass():
    game = Game("quick-train", NAMES[:2])
    lines = ["Anne: play 6-6", "Anne: play 6-1 on 6-6", "Bruno: play 6-2 on 6-6", "Anne: pass"]
    lines += ["Bruno: play 2-3 on 6-2", "Anne: play 1-4 on 6-1", "Bruno: play 3-5 on 3-2"]
    film = filmed(game, events=lines, uncued=("pass",), always=Disturbance.MARKER_LEFT)
    table = follow(game, film)
    assert (table.game.events, table.questions) == (film.truth.events, [])
