"""The table alone, with views that are made up and no device around it."""

import random
from dataclasses import replace

import pytest

from firmware.config.settings import Confirm
from firmware.store import TableMemory
from firmware.store.names import NewNames
from firmware.table import Add, Choose, Observe, Opens, Role, Table, Topic
from firmware.table.commands import Saved
from firmware.table.corrections import Log, correct
from scoring import AmbiguousPlayError, Event, Game, Tile, full_set
from tests.firmware.tracking.test_tracker import PLANE
from tests.firmware.tracking.test_tracker import Table as Cloth
from vision.watching import TableView


class Sitting:
    def __init__(self, game="muggins", players="A,B", options=()):
        self.table = Table(Game(game, players, options), confirm=Confirm.AUTO)
        self.cloth = Cloth()
        self.send(Opens("A"))

    def send(self, command):
        outcome = self.table.handle(command, self.cloth.time)
        assert outcome.refusal is None
        return outcome

    def put(self, *places):
        for place in places:
            self.cloth.put(*place)
        self.cloth.time += 2
        return self.send(Observe(TableView(self.cloth.time, PLANE, tuple(self.cloth.tracks.values()))))

    def choose(self, role, *answers):
        prompt = self.table.prompt()
        offer = prompt.question.answers[0] if role is Role.ANSWER else prompt.offer(role)
        return self.send(Choose(offer.key, answers))

    def restart(self):
        """The camera numbers its tracks afresh."""
        actions, memory = self.table.saved
        saved = Saved(actions, TableMemory.from_json(memory.as_json()))
        tracks = self.cloth.tracks
        self.table = Table(self.table.prompt().game.copy(0), saved=saved, confirm=Confirm.AUTO)
        self.cloth.tracks = {name: replace(each, id=-each.id) for name, each in tracks.items() if each.seen}

    @property
    def question(self):
        return self.table.prompt().question

    @property
    def log(self):
        return [str(event) for event in self.table.prompt().game.events]


@pytest.fixture
def hands_shown():
    sitting = Sitting()
    sitting.put(("6-6", 0))
    sitting.put(("6-3", 2))
    sitting.send(Add("blocked"))
    sitting.put(("5-4", -6j), ("1-0", 2.2 - 6j))
    sitting.put(("2-2", 6j), ("4-1", 2.2 + 6j))
    assert sitting.question.topic is Topic.COUNT
    return sitting


def test_hands_are_checked_one_by_one_and_paid_by_one_action(hands_shown):
    first = hands_shown.question.answers[0]
    assert hands_shown.choose(Role.ANSWER).save is None
    hands_shown.choose(Role.UNDO)
    assert hands_shown.question.answers[0] == first
    hands_shown.choose(Role.ANSWER)
    assert len(hands_shown.choose(Role.ANSWER).save.actions[-1].events) == 2
    hands_shown.choose(Role.UNDO)
    assert hands_shown.log[-1] == "blocked"


def test_one_tile_of_a_hand_is_corrected_and_one_that_is_on_the_table_is_asked_about(hands_shown):
    hand = hands_shown.question.answers[0].event
    assert str(hands_shown.choose(Role.FIX, "5-4").form.title) == "Fix 5-4"
    assert str(hands_shown.choose(Role.FIX, "5-4", "6-3").form.title) == "6-3 is already on the table"
    hands_shown.choose(Role.FIX, "5-4", "6-3", "Correct it", "5-3")
    hands_shown.choose(Role.ANSWER)
    stored = next(e for e in hands_shown.table.prompt().game.events[3:] if e.player == hand.player)
    assert set(stored.tiles) == {Tile(5, 3), Tile(1, 0)}


def test_a_hand_that_cannot_be_stands_as_its_total_if_the_table_insists():
    sitting = Sitting()
    for line in ("A: play 6-3", "A: domino"):
        sitting.send(Add(line))
    sitting.choose(Role.ENTER, "6-3 2-1", "Count 12 anyway")
    assert sitting.log[-1] == "B: hand 12"


def test_a_tile_that_the_camera_sees_while_a_double_waits_gets_that_reason():
    sitting = Sitting("chicken-foot", options={"set": 6})
    sitting.put(("6-6", 0))
    sitting.send(Opens("A"))
    sitting.put(("6-1", 2))
    sitting.put(("1-2", 4))
    assert str(sitting.question.text) == "Cover 6-6 first"


def test_an_offer_lapses_with_its_meaning_and_with_nothing_else():
    sitting = Sitting(players="A,B,C")
    for line in ("A: play 6-3", "A: domino"):
        sitting.send(Add(line))
    hands = {name: sitting.table.prompt().offer(Role.ENTER, name).key for name in "BC"}
    sitting.send(Choose(hands["B"], ("4",)))
    sitting.send(Choose(hands["C"], ("5",)))
    for line in ("A: play 6-3", "A: domino"):
        sitting.send(Add(line))
    assert str(sitting.table.handle(Choose(hands["C"], ("5",)), 0).refusal) == "The table has changed"


def test_what_could_not_be_stored_is_taken_back_and_tried_again_later():
    sitting = Sitting()
    before = sitting.table.saved
    assert sitting.put(("6-3", 0)).save is not None
    sitting.table.revert()
    assert (sitting.log, sitting.table.saved, sitting.put().save) == ([], before, None)
    sitting.put()
    sitting.put()
    assert sitting.log == ["A: play 6-3"]


def test_a_table_resumes_from_what_it_saved():
    sitting = Sitting()
    actions, memory = sitting.put(("6-3", 0)).save
    resumed = Table(Game("muggins", "A,B"), saved=Saved(actions, TableMemory.from_json(memory.as_json())))
    assert resumed.prompt().offers == sitting.table.prompt().offers


@pytest.mark.parametrize("swept", [False, True])
@pytest.mark.parametrize("mishap", ["restart", "failed save"])
def test_a_count_of_hands_outlasts_its_tiles(hands_shown, mishap, swept):
    if swept:
        hands_shown.cloth.lose()
        hands_shown.put(), hands_shown.put()
    hands_shown.choose(Role.ANSWER)
    if mishap == "restart":
        hands_shown.restart()
        hands_shown.put()
        hands_shown.choose(Role.ANSWER)
    else:
        hands_shown.choose(Role.ANSWER)
        hands_shown.table.revert()
    hands_shown.choose(Role.ANSWER)
    assert sorted(hands_shown.table.prompt().game.rounds[0].hands.values()) == [9, 10]


def test_a_stored_count_of_hands_follows_a_player_to_a_new_name(hands_shown):
    hands_shown.cloth.lose()  # The count is stored at the latest when its tiles are swept up.
    hands_shown.put()
    hands_shown.put()
    renaming = NewNames(["A", "B"], ["Anne", "B"])
    actions, memory = hands_shown.table.saved
    saved = Saved(tuple(renaming.actions(actions)), renaming.memory(memory))
    hands_shown.table = Table(Game("muggins", "Anne,B"), saved=saved)
    hands_shown.choose(Role.ANSWER)
    hands_shown.choose(Role.ANSWER)
    hands = hands_shown.table.prompt().game.rounds[0].hands
    assert (sorted(hands), sorted(hands.values())) == (["Anne", "B"], [9, 10])


@pytest.mark.parametrize("tile", ["5-4", "3-2"])
def test_a_tile_that_was_ignored_stays_so_after_each_restart(tile):
    sitting = Sitting()
    sitting.put(("6-3", 0))
    sitting.table.confirm = Confirm.BUTTON
    sitting.put((tile, 2))
    sitting.put()
    sitting.send(Choose(sitting.question.answers[0 if tile == "5-4" else -1].key))
    for at, other in ((-2, "1-6"), (-4, "0-1")):
        sitting.restart()
        sitting.put(), sitting.put()
        assert sitting.question is None
        sitting.put((other, at))
    assert sitting.log == ["A: play 6-3", "B: play 6-1 on 6-3", "A: play 1-0 on 6-1"]


def typed_line(luck, length):
    """Random plays of Muggins, which name their place only where they must."""
    game = Game("muggins", "A,B", {"target": 999}).after("A: play 6-4")
    while len(game.table) < length and (plays := game.legal_plays()):
        play = luck.choice(plays)
        try:
            game.apply(Event.play(play.player, play.tile))
        except AmbiguousPlayError:
            game.apply(play)
    return game


@pytest.mark.parametrize("seed", range(4))
def test_fixing_an_end_tile_moves_no_other_and_holds_none_back(seed):
    luck = random.Random(seed)
    tried = 0
    for game in (typed_line(luck, 8) for _ in range(30)):
        places = [laid.on for laid in game.table]
        lying = {laid.tile for laid in game.table}
        for at, (tile, on, player) in enumerate(game.table):
            if on is None or tile in places:
                continue
            [touching] = set(tile) & set(on)
            others = [other for other in full_set() if touching in other and other not in lying]
            if others:
                fixed = correct(Log(game), at, Event.play(player, luck.choice(others), on)).log
                assert (fixed.held, [laid.on for laid in fixed.game.table]) == ((), places)
                tried += 1
    assert tried > 30


def test_undo_of_the_last_hand_keeps_the_correction_of_the_first(hands_shown):
    hands_shown.choose(Role.FIX, "Total", "30")
    last = hands_shown.question.answers[0].event
    hands_shown.choose(Role.ANSWER)
    hands_shown.choose(Role.UNDO)
    hands_shown.put()
    assert hands_shown.question.answers[0].event == last
    hands_shown.choose(Role.ANSWER)
    assert any(line.endswith("hand 30") for line in hands_shown.log)
