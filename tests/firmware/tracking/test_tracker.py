"""The tracker's reasoning, on views made by hand."""

import random
from dataclasses import replace

import numpy as np
import pytest

from firmware.tracking import Ask, Memory, Notice, Tracker
from scoring import Game, Tile, full_set
from vision.reading.pose import Pose
from vision.reading.results import TileReading
from vision.watching import Marker, Plane, TableView, Track, Visibility

WIDTH = 1
MIDDLE = 0j
PLANE = Plane.overhead((1200, 2000), 40)


class Table:
    """Places are in tile widths from the middle of the picture."""

    def __init__(self, name="muggins", players="A,B", opener="A"):
        self.game, self.tracker = Game(name, players), Tracker()
        self.tracks, self.markers, self.time = {}, [], 0.0
        self.showing = ()
        self.look()
        if opener:
            self.tracker.opens(opener)

    def put(self, name, at, way=1, *, doubt=None, cut=False):
        """`doubt` spreads the second half's chances: {value: chance}."""
        chances = np.eye(7)[[int(name[0]), int(name[2])]]
        if doubt:
            chances[1] = [doubt.get(value, 0) for value in range(7)]
        pose = Pose(MIDDLE + at * WIDTH, way * WIDTH, way * 1j * WIDTH)
        number = self.tracks[name].id if name in self.tracks else len(self.tracks) + 1
        since = self.time + 1
        self.tracks[name] = Track(
            number, TileReading(pose, chances, 1), Visibility.SEEN, since, since, cut=cut
        )
        return self

    def shows(self, name):
        self.showing += (name,)
        self.tracker.shows(self.showing)

    def lose(self, *names, visibility=Visibility.GONE):
        for name in names or list(self.tracks):
            self.tracks[name] = replace(self.tracks[name], visibility=visibility, changed=self.time)
        return self

    def look(self):
        self.time += 2
        self.tracker.see(TableView(self.time, PLANE, tuple(self.tracks.values()), tuple(self.markers)))
        return self.tracker.proposals(self.game)

    def take(self):
        """Accept all that is proposed, and return its lines and questions."""
        lines, asks, proposals = [], [], self.look()
        while proposals:
            first = proposals[0]
            asks += [first.ask] * bool(first.ask)
            if first.answer:
                lines += ["undo"] * first.answer.undo + [str(event) for event in first.answer.events]
                self.game = first.answer.after(self.game)
            self.tracker.answered(first, self.game)
            proposals = self.tracker.proposals(self.game)
        return lines, asks

    def line(self, *names, start=0):
        for index, name in enumerate(names):
            self.put(name, start + 2 * index).take()
        return self


def test_the_place_tells_which_end_a_tile_lies_against():
    table = Table().line("1-2", "2-3")
    assert table.put("3-1", -2).take() == (["A: play 3-1 on 2-1"], [])
    table = Table().line("1-2", "2-3")
    assert table.put("3-1", 2.5 + 1.5j, 1j).take() == (["A: play 3-1 on 3-2"], [])


def test_every_side_of_a_spinner_stays_open():
    table = Table("classic")
    table.put("6-6", 0, 1j).take()
    for name, way, reach in (("6-1", 1, 1.5), ("6-2", -1, 1.5), ("6-3", 1j, 2), ("6-4", -1j, 2)):
        assert table.put(name, way * reach, way).take()[1] == []
    assert sorted(end.value for end in table.game.ends) == [1, 2, 3, 4]


def test_the_rules_settle_a_doubtful_reading():
    table = Table().line("1-2", "2-3")
    assert table.put("5-4", 4, -1, doubt={4: 0.45, 3: 0.55}).take() == (["A: play 5-3 on 3-2"], [])


def test_two_likely_legal_readings_are_a_question():
    table = Table().line("1-2")
    (proposal,) = table.put("2-4", 2, doubt={4: 0.6, 5: 0.4}).look()
    assert (proposal.ask, proposal.choices[0].events[0].tile) == (Ask.UNCLEAR, Tile(5, 2))


def test_a_guess_is_corrected_once_the_tile_is_clear():
    table = Table().line("1-2")
    assert table.put("2-4", 2, doubt={4: 0.4, 5: 0.6}).take() == (["B: play 5-2 on 2-1"], [Ask.UNCLEAR])
    table.put("6-1", -2).take()
    assert table.put("2-4", 2).take() == (
        ["undo", "undo", "B: play 4-2 on 2-1", "A: play 6-1 on 2-1"],
        [Ask.MISREAD],
    )
    assert table.put("4-0", 4).take() == (["B: play 4-0 on 4-2"], [])


def test_the_rules_never_overrule_a_clear_reading():
    table = Table().line("1-2")
    assert table.put("4-5", 2).take() == ([], [Ask.MISFIT])
    assert table.take() == ([], [])
    assert table.put("5-6", 4).take() == (
        ["B: play 4-5 on 1-2 anyway", "A: play 6-5 on 5-4"],
        [Ask.LET_STAND],
    )


def test_a_double_seen_only_after_the_next_tile_is_put_in_its_place():
    table = Table().line("1-2", "2-3")
    assert table.put("3-5", 5).take() == (["A: play 5-3 on 3-2"], [])
    assert table.put("3-3", 3.5, 1j).take() == (
        ["undo", "A: play 3-3 on 3-2", "B: play 5-3 on 3-3"],
        [Ask.OVERLOOKED],
    )
    assert table.take() == ([], [])


def test_a_tile_exists_once():
    table = Table().line("1-2")
    assert table.put("2-1", 2).take() == ([], [Ask.REPEATED])


def test_quick_replies_are_all_credited_and_asked_about_only_if_their_order_matters():
    table = Table().line("1-2", "2-3")
    assert table.put("3-6", 4).put("6-0", 6).take() == (["A: play 6-3 on 3-2", "B: play 6-0 on 6-3"], [])
    table = Table().line("1-2", "2-3")
    lines, asks = table.put("3-4", 4).put("5-1", -2).take()
    assert (len(lines), asks) == (2, [Ask.ORDER])


@pytest.mark.parametrize(("after", "asked"), [(0.2, True), (1, False)])
def test_a_tile_seen_a_moment_after_another_may_have_been_laid_first(after, asked):
    table = Table().line("1-2", "2-3", "3-4")
    table.put("5-1", -2)
    table.tracks["5-1"] = replace(table.tracks["5-1"], since=table.tracks["3-4"].since + after)
    (proposal,) = table.look()
    others = [["undo"] * each.undo + [str(event) for event in each.events] for each in proposal.choices]
    swapped = [["undo", "A: play 5-1 on 2-1", "B: play 4-3 on 3-2"]]
    assert (proposal.ask, others) == ((Ask.ORDER, swapped) if asked else (None, []))


def test_a_whole_layout_is_reconciled_with_an_empty_log():
    table = Table("block")
    for index, name in enumerate(["1-2", "2-3", "3-3", "3-4", "4-0"]):
        table.put(name, 2 * index)
    table.take()
    assert (len(table.game.table), sorted(end.value for end in table.game.ends)) == (5, [0, 1])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("count", "columns"), [(28, 7), (12, 4), (5, 5)])
def test_tiles_that_lie_face_up_in_a_block_are_no_plays(count, columns, seed):
    chance, table = random.Random(seed), Table()
    for index, tile in enumerate(chance.sample(full_set(6), count)):
        row, column = divmod(index, columns)
        table.put(str(tile), complex(1.05 * column, 2.05 * row), chance.choice([1j, -1j]))
    assert table.take() == ([], [])


def test_lots_are_not_plays_but_two_matching_tiles_open_the_round():
    table = Table(opener=None)
    assert table.put("6-5", -8).put("1-2", 0).take() == ([], [])
    assert table.put("2-3", 2).take() == (["A: play 2-1", "B: play 3-2 on 2-1"], [])


def test_a_tile_glimpsed_in_a_shuffle_does_not_open_the_round():
    table = Table().put("5-0", 0)
    table.tracks["5-0"] = replace(table.tracks["5-0"], stirred=True)
    assert table.take() == ([], [])
    assert table.put("5-0", 0).take() == (["A: play 5-0"], [])


def test_a_stray_tile_taken_for_the_opener_gives_way_to_the_real_layout():
    table = Table().line("6-5", start=-9)
    table.put("1-2", 0).take()
    assert table.put("2-3", 2).take() == (["undo", "A: play 2-1", "B: play 3-2 on 2-1"], [Ask.FALSE_START])


def test_only_a_tile_that_is_gone_was_taken_back():
    table = Table().line("1-2", "2-3")
    assert table.lose("2-3", visibility=Visibility.COVERED).take() == ([], [])
    assert table.lose("2-3", visibility=Visibility.OUTSIDE).take() == ([], [])
    assert table.lose("2-3").take() == (["undo"], [Ask.TAKEN_BACK])


def test_an_undone_tile_never_confirms_itself_again():
    table = Table().line("1-2", "2-3")
    table.game.undo()
    assert [proposal.ask for proposal in table.look()] == [Ask.UNDONE]


def test_play_goes_on_from_a_corrected_tile_and_after_a_restart():
    table = Table().line("1-2", "2-3")
    table.game = table.game.copy(1).after("B: play 2-5 on 1-2")
    assert table.look() == []
    table.tracker = Tracker(Memory.from_json(table.tracker.memory().as_json()))
    assert table.put("5-6", 4).take() == (["A: play 6-5 on 5-2"], [])


def test_a_tile_legal_only_for_a_later_player_proposes_the_fewest_passes():
    table = Table("quick-train", "A,B,C")
    table.put("6-6", 0, 1j).take()
    for value, way in ((1, 1), (2, 1j), (3, -1)):
        table.put(f"6-{value}", 3 * way, way).take()
    assert table.put("3-4", -5, -1).take() == (["A: pass", "B: pass", "C: play 4-3 on 6-3"], [Ask.PASSES])


def test_a_marker_is_one_pass_however_it_is_slid():
    table = Table("quick-train")
    table.put("6-6", 0, 1j).take()
    table.put("6-1", 3).take()
    table.put("6-2", -3, -1).take()
    table.markers = [Marker(MIDDLE + 3.5 * WIDTH, table.time + 1, True)]
    assert table.take() == (["A: pass"], [])
    table.markers = []
    table.put("2-3", -5, -1).take()
    table.put("1-4", 5).take()
    table.put("3-5", -7, -1).take()
    table.markers = [Marker(MIDDLE + at * WIDTH, table.time + 1, at > 5) for at in (3.5, 5.5)]
    assert table.take() == ([], [])


def test_an_end_near_the_edge_is_warned_of():
    table = Table().line("1-2", start=19)
    assert table.tracker.notices(table.game) == []
    table.line("2-3", "3-4", start=21)
    assert table.tracker.notices(table.game) == [Notice.NEAR_EDGE]


@pytest.fixture
def gone_out():
    """Three players of All Threes; A has laid a fifth tile, and the others hold one each."""
    names = ["0-1", "1-2", "2-3", "3-4", "4-5", "5-6", "6-1", "1-3", "3-5", "5-0", "0-2", "2-4", "4-6"]
    table = Table("all-threes", "A,B,C")
    table.game = Game("all-threes", "A,B,C", {"target": 1000})
    return table.line(*names, start=-12)


def test_hands_end_the_round_and_the_next_waits_for_a_cleared_table(gone_out):
    lines, asks = gone_out.put("6-6", -5 + 7j).put("1-1", 5 - 7j).take()
    assert (lines[0], len(lines), asks) == ("A: domino", 3, [])
    assert gone_out.game.rounds[0].hands in ({"B": 12, "C": 2}, {"B": 2, "C": 12})
    gone_out.tracker.opens("B")
    assert gone_out.take() == ([], [])
    gone_out.lose().take()
    assert gone_out.put("3-4", 0).take() == (["B: play 4-3"], [])


def test_hands_are_counted_under_a_camera_that_never_rests(gone_out):
    gone_out.tracks = {name: replace(track, stirred=True) for name, track in gone_out.tracks.items()}
    assert gone_out.put("6-6", -5 + 7j).put("1-1", 5 - 7j).take()[0][0] == "A: domino"


def test_one_stray_tile_does_not_end_a_round():
    assert Table().line("1-2", "2-3").put("6-6", 8j).put("5-5", -8j).take() == ([], [])


def test_a_shown_tile_that_reads_as_one_of_the_layout_keeps_its_pips_and_is_asked_about(gone_out):
    asks = gone_out.put("6-6", -5 + 7j).put("3-2", 5 - 7j).put("1-1", 6 - 8j).take()[1]
    assert (sorted(gone_out.game.rounds[0].hands.values()), asks) == ([7, 12], [Ask.UNCLEAR])


def test_a_hand_at_the_edge_is_asked_about(gone_out):
    assert gone_out.put("6-6", 14.8j, cut=True).put("1-1", -7j).take()[1] == [Ask.HAND_CUT]


def test_whose_hand_is_asked_only_when_it_changes_the_score(gone_out):
    gone_out.game = gone_out.game.after("blocked")
    gone_out.put("0-0", 7j - 9).put("6-6", 7j + 9).put("1-1", -7j)
    assert gone_out.take()[1] == [Ask.WHOSE_HAND]


def test_a_tile_that_lay_face_up_before_does_not_make_its_hand_the_first_shown(gone_out):
    gone_out.put("5-5", 5 - 7j).look()
    gone_out.put("6-0", 14).take()
    gone_out.game = gone_out.game.after("blocked")
    for name, tile, at in (("A", "0-0", 7j - 9), ("B", "1-1", 7j + 9), ("C", "6-6", 5 - 8.2j)):
        gone_out.shows(name)
        gone_out.put(tile, at).look()
    gone_out.take()
    assert gone_out.game.rounds[0].hands == {"A": 0, "B": 2, "C": 22}


def test_an_unreported_pass_shows_in_who_has_a_hand(gone_out):
    for name, tile, at in (("A", "6-6", 7j), ("C", "1-1", -7j)):
        gone_out.shows(name)
        proposals = gone_out.put(tile, at).look()
    (proposal,) = proposals
    assert proposal.ask is Ask.HAND_SIZES
    assert proposal.answer.after(gone_out.game).rounds[0].went_out == "B"


def test_who_passed_after_what_seemed_their_last_tile_did_not_go_out():
    names = ["0-1", "1-2", "2-3", "3-4", "4-5", "5-6", "6-1", "1-3", "3-5", "5-0", "0-2"]
    table = Table("draw", "A,B,C,D,E").line(*names, start=-10)
    table.game = table.game.after(*(f"{name}: pass" for name in "BCDEA"))
    for index, (name, tile) in enumerate(zip("ABCDE", ["6-6", "5-5", "4-4", "3-3", "2-2"], strict=True)):
        table.shows(name)
        table.put(tile, 7j + 6 * index - 12).look()
    assert table.take()[0][0] == "blocked"


def test_a_hand_split_by_the_fingers_that_lay_it_down_is_one_hand():
    table = Table("tally", "A,B,C", opener=None)
    table.game = Game("tally", "A,B,C", {"set": 6})
    table.shows("A")
    table.put("6-1", -3, 1j).put("4-2", 3, 1j)
    table.tracks["4-2"] = replace(table.tracks["4-2"], since=table.time + 1.8)
    assert table.look()[0].tentative
    (proposal,) = table.put("2-2", -1, 1j).put("6-5", 1, 1j).look()
    assert len(proposal.answer.events[0].tiles) == 4


def test_a_table_cleared_with_hands_missing_offers_void():
    table = Table().line("1-2", "2-3", "3-4", "4-5")
    table.lose().look()
    assert table.take() == (["void"], [Ask.HANDS_MISSING])


def test_two_opening_tiles_that_leave_end_no_round():
    table = Table("solitaire", "A").line("1-1", "1-0")
    table.lose().look()
    assert table.take() == (["undo", "undo"], [Ask.TAKEN_BACK])
    assert table.put("4-0", 6j).take() == (["A: play 4-0"], [])


def test_a_guessed_tile_moves_to_where_it_is_clearly_seen():
    table = Table().line("1-2")
    assert table.put("2-6", 2, doubt={6: 0.3, 5: 0.4, 4: 0.3}).take()[0] == ["B: play 5-2 on 2-1"]
    table.put("2-5", 0.5 + 1.5j, 1j).take()
    assert table.put("5-3", 0.5 + 3.5j, 1j).take() == (["A: play 5-3 on 5-2"], [])


def test_a_block_that_the_table_proves_is_proposed():
    table = Table("block").line("6-0", "0-1", "1-6", "6-6", "6-2", "2-3", "3-6", "6-4", "4-5", start=-9)
    assert table.put("5-6", 9).take()[0][-1] == "blocked"


def test_in_a_row_a_removal_confirms_itself_and_a_missed_pair_is_pointed_out():
    table = Table("squeeze", "A")
    for index, name in enumerate(["0-1", "2-3", "1-4", "5-5", "6-6", "0-0", "6-2"]):
        table.put(name, index * 1.2, 1j)
    assert table.take() == (["A: deal 1-0 3-2 4-1 5-5 6-6 0-0 6-2"], [])
    assert table.lose("0-1", "1-4").take() == (["A: remove 1-0 4-1"], [])
    table.put("3-3", 8.4, 1j).look()
    assert table.take() == ([], [Ask.MISSED_PAIR])


def test_own_lines_start_apart_and_a_tile_turned_back_is_a_pass():
    table = Table("blind").line("1-2", "2-3")
    assert table.put("5-5", 9j).take() == ([], [])
    assert table.lose("5-5").take() == (["A: pass"], [])
    assert table.put("4-6", -6j).take() == (["B: play 6-4"], [])


def test_a_double_that_stays_face_up_is_a_pass_once_the_next_tile_is_turned():
    table = Table("blind", "A,B,C,D").line("1-2")
    assert table.put("5-5", 13j).take() == ([], [])
    assert table.put("4-6", -6j).take() == (["A: pass", "B: play 6-4"], [])


def test_a_tile_turned_up_in_a_row_at_the_edge_begins_no_line():
    table = Table("blind").line("1-2")
    table.game = table.game.after("A: pass")
    assert table.put("4-6", -13j).take() == ([], [])


def test_a_pile_that_is_put_away_after_a_last_tile_asks_who_went_out():
    table = Table("pilomino")
    table.game = Game("pilomino", "A,B", {"deal": 2})
    for name in ("6-6", "6-1", "1-2"):
        table.lose().put(name, 0).take()
    table.lose().look()
    assert table.take() == (["A: domino"], [Ask.WHO_WENT_OUT])


def test_a_solitaire_that_nothing_fits_is_blocked_though_seven_tiles_were_laid():
    names = ["6-0", "0-1", "1-6", "6-6", "6-2", "2-3", "3-6", "6-4", "4-5", "5-6"]
    table = Table("solitaire", "A").line(*names, start=-9)
    table.lose().look()
    assert table.take() == (["blocked"], [Ask.WHO_WENT_OUT])


def test_hands_that_come_to_light_under_the_shuffle_are_counted(gone_out):
    gone_out.lose().look()
    gone_out.put("6-6", -5 + 7j).look()
    gone_out.put("1-1", 5 - 7j).look()
    assert gone_out.take()[0][0] == "A: domino"


def test_on_a_pile_the_top_counts_and_a_collapse_asks_who_toppled_it():
    table = Table("pilomino", "A,B,C")
    table.put("6-6", 0).take()
    assert table.lose().put("6-1", 0.1, 1j).take() == (["B: play 6-1 on 6-6"], [])
    assert table.lose().put("1-6", 0).take() == (["C: play 6-1 on 6-1"], [])
    assert table.lose().put("6-6 fallen", 3).put("6-1 fallen", 3 + 2j).take() == (
        ["C: topple"],
        [Ask.TOPPLED],
    )


@pytest.mark.parametrize(("way", "reach"), [(1j, 3), (1, 4)])
def test_a_double_and_its_follower_in_one_frame_are_both_credited(way, reach):
    table = Table().line("1-6")
    table.put("6-5", reach).put("6-6", reach / 2, way)
    assert table.take() == (["B: play 6-6 on 6-1", "A: play 6-5 on 6-6"], [])


def test_a_pass_before_the_first_tile_moves_the_opening_on():
    table = Table()
    table.game.apply("A: pass")
    assert table.put("1-2", 0).take() == (["B: play 2-1"], [])


def test_a_layout_that_nothing_may_open_is_asked_about():
    assert Table("classic").put("1-2", 0).put("2-3", 2).take() == ([], [Ask.MISFIT])


def test_an_opener_that_was_entered_wrongly_is_mended():
    table = Table()
    table.game.apply("A: play 5-5")
    assert table.put("1-2", 0).take() == ([], [])
    assert table.put("2-3", 2).take() == (
        ["undo", "A: play 2-1", "B: play 3-2 on 2-1"],
        [Ask.WRONG_OPENER],
    )


def test_a_layout_is_cleared_though_one_of_its_tiles_turns_up_again():
    names = ["1-2", "2-3", "3-4", "4-5", "5-6", "6-0", "0-2", "2-4", "4-6", "6-3"]
    table = Table().line(*names)
    table.lose(*names[1:], visibility=Visibility.COVERED).lose(names[-1]).put("1-2", 9j)
    assert [table.take() for _ in range(3)].count((["void"], [Ask.HANDS_MISSING])) == 1


def test_a_hand_smaller_than_the_log_expects_is_counted_and_asked_about():
    table = Table().line("1-2", "2-3", "3-4")
    table.game.apply("A: domino")
    assert table.put("6-6", 8j).take() == (["B: hand 6-6"], [Ask.HAND_SIZES])


def test_backs_that_read_as_doubtful_tiles_do_not_take_the_place_of_the_layout():
    table = Table()
    for index, name in enumerate(["0-0", "0-1", "0-2", "0-3"]):
        table.put(name, 15 + 2 * index + 8j, doubt={0: 0.4, 1: 0.2, 2: 0.2, 3: 0.2})
    assert table.take() == ([], [])
    assert table.put("6-5", 0).put("5-4", 2).take() == (["A: play 6-5", "B: play 5-4 on 6-5"], [])


def test_the_halves_of_two_neighbours_read_as_one_tile_take_nothing_back():
    table = Table().line("1-2", "2-4", "4-3")
    assert table.lose("4-3").put("4-4", 3).put("3-5", 6).take() == (["B: play 5-3 on 4-3"], [])
    assert table.take() == ([], [])


def test_a_tile_touches_a_neighbour_that_came_while_it_was_hidden():
    table = Table(opener=None)
    table.put("4-1", 0).look()
    table.lose("4-1", visibility=Visibility.COVERED).put("1-3", 2).look()
    table.lose("4-1", visibility=Visibility.SEEN)
    assert table.take() == (["A: play 4-1", "B: play 3-1 on 4-1"], [])
