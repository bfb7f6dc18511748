"""The options and styles of Partners and Cut-throat."""

import pytest

from scoring import Game

FOUR = "A,B,C,D"
LOCKED_BY_A = "D: play 6-1; A: play 1-2; blocked"
# All seven blanks are down, with a blank at each end.
LOCKED = [
    "0-0",
    "0-1",
    "1-2",
    "2-0 on 1-2",
    "0-3 on 2-0",
    "3-4",
    "4-0 on 3-4",
    "0-5 on 4-0",
    "5-6",
    "6-0 on 5-6",
]


@pytest.fixture
def scores(played):
    """Those of the two teams or, with `players`, of everybody in Cut-throat."""

    def score(events, options="", players=None):
        chosen = dict(option.split("=") for option in options.split())
        game = played("cut-throat" if players else "partners", events, players or FOUR, **chosen)
        return [game.scores[team[0]] for team in game.teams]

    return score


def hands(*pips, of="ABCDE"):
    return "; ".join(f"{name}: hand {total}" for name, total in zip(of, pips, strict=False))


def a_plays(*tiles):
    """The tiles are laid in turn, so that A lays the last."""
    return "; ".join(f"{'ABCD'[(at + 1 - len(tiles)) % 4]}: play {tile}" for at, tile in enumerate(tiles))


@pytest.mark.parametrize(
    ("pips", "options", "expected", "verdict"),
    [
        ((10, 4, 2, 6), "", [0, 22], "B's team is the lighter, with 10"),
        ((10, 4, 2, 6), "block=single", [22, 0], "C's 2 is the lightest hand"),
        ((10, 4, 2, 6), "block=previous count=opponents", [0, 12], "D's 6 is lighter than A's 10"),
        ((5, 6, 9, 1), "block=next", [21, 0], "A's 5 is lighter than B's 6"),
        ((2, 4, 2, 6), "block=single", [14, 0], "A's 2 is the lightest hand"),
        ((9, 2, 2, 6), "block=single", [0, 0], "tied on 2, so nobody wins"),
        ((3, 4, 7, 6), "tie=opener", [0, 20], "tied on 10, and D opened"),
        ((3, 4, 7, 6), "tie=locker", [20, 0], "tied on 10, and A locked it"),
        ((3, 3, 7, 1), "block=next tie=against", [0, 14], "tied on 3, which goes against A, who locked it"),
    ],
)
def test_who_wins_a_block_and_why(scores, pips, options, expected, verdict):
    events = f"{LOCKED_BY_A}; {hands(*pips)}"
    assert scores(events, options) == expected
    game = Game("partners", FOUR, options.split()).after(*events.split(";"))
    assert str(game.rounds[0].verdict) == f"Block: {verdict}"
    assert all(str(score).startswith(f"Block: {verdict}; ") for _, score in game.steps[-1].awards)


@pytest.mark.parametrize(
    ("pips", "options", "expected"),
    [
        ((9, 2, 3, 6), "", [0, 20, 0, 0]),
        ((9, 2, 3, 6), "count=opponents", [0, 18, 0, 0]),
        ((9, 2, 2, 7), "tie=opener", [0, 0, 0, 0]),
        ((9, 2, 2, 7), "tie=locker", [0, 0, 0, 0]),
        ((9, 2, 2, 7), "tie=against", [0, 0, 0, 0]),
        ((2, 9, 2, 7), "tie=against", [0, 0, 20, 0]),
        ((2, 2, 2, 7), "tie=against", [0, 0, 0, 0]),
        ((2, 2, 7, 2), "tie=opener", [0, 0, 0, 13]),
    ],
)
def test_a_block_among_four_sides(scores, pips, options, expected):
    assert scores(f"{LOCKED_BY_A}; {hands(*pips)}", options, FOUR) == expected


@pytest.mark.parametrize(("pips", "tens"), [(0, 1), (4, 1), (14, 1), (15, 2), (25, 3)])
def test_points_in_tens(scores, pips, tens):
    assert scores(f"A: play 6-1; A: domino; B: hand {pips}", "points=tens", "A,B") == [tens, 0]


@pytest.mark.parametrize(
    ("tiles", "finish"),
    [
        (["6-1", "1-2"], 1),
        (["6-1", "1-1"], 2),
        (["6-1", "1-3", "6-3 on 6-1"], 3),
        (["6-1", "1-3", "3-6 on 1-3", "6-2"], 1),
        (["6-1", "1-3", "3-6 on 1-3", "6-6"], 4),
    ],
)
def test_points_by_the_finish_need_no_hands(scores, tiles, finish):
    events = f"{a_plays(*tiles)}; A: domino"
    assert (scores(events, "points=finish"), scores(events, "points=one")) == ([finish, 0], [1, 0])


@pytest.mark.parametrize("points", ["one", "finish"])
def test_a_block_still_needs_the_hands_and_is_worth_1(played, points):
    game = played("partners", f"{a_plays('6-1', '1-1')}; blocked; {hands(1, 5, 5)}", FOUR, points=points)
    assert (game.to_show, game.counts_hands) == (("D",), False)
    assert list(game.after("D: hand 9").scores.values()) == [1, 0, 1, 0]


def test_each_round_that_nobody_wins_is_carried_once(scores):
    events = f"{LOCKED_BY_A}; {hands(1, 1, 1, 1)}; result; void; B: play 6-1; B: domino; result A 1"
    assert (scores(events, "points=one carry=on"), scores(events, "points=one")) == ([1, 3], [1, 1])


@pytest.mark.parametrize(
    ("results", "options", "expected"),
    [
        ("A 1", "style=jamaica", [1, 0]),
        ("A 1|B 1", "style=jamaica", [0, 0]),
        ("A 1|B 1|B 1", "style=jamaica", [0, 2]),
        ("A 1|B 1|B 1|B 1", "style=jamaica", [0, 3]),
        ("A 1|B 1||B 1", "style=jamaica", [0, 3]),
        ("A 1|A 1|B 1|B 1", "style=jamaica", [0, 1]),
        ("A 1||B 1|B 1", "style=jamaica", [0, 1]),
        ("A 1|B 1|B 1", "style=jamaica love=on", [0, 1]),
        ("A 1|B 6", "style=jamaica", [0, 0]),
        ("A 1|B 1|B 1", "style=jamaica love=off", [1, 2]),
        ("A 10||B 0|A 1, D 2|A 3, B 3|C 0|C 5", "prizes=on target=500", [144, 130]),
        ("A 0|B 0|B 0", "prizes=on love=on", [0, 50]),
    ],
)
def test_love_carry_and_prizes_follow_results(scores, results, options, expected):
    assert scores("; ".join(f"result {each}" for each in results.split("|")), options) == expected


def test_love_needs_every_seated_side_and_spares_whoever_has_left(scores):
    events = "result A 1; result B 1"
    assert scores(events, "style=jamaica", "A,B,C") == [1, 1, 0]
    game = Game("cut-throat", "A,B,C", ["style=jamaica"]).after("result C 2", "C: leaves", *events.split(";"))
    assert game.scores == {"A": 0, "B": 0, "C": 2}


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ("A: play 6-6; B: pass", [25, 0]),
        ("A: play 6-6; B: pass; C: pass", [25, 0]),
        ("A: play 6-6; B: pass; C: pass; D: pass", [55, 0]),
        ("A: play 6-6; B: play 6-1; C: pass", [0, 0]),
        ("D: pass; A: play 6-6; B: pass", [25, 0]),
    ],
)
def test_first_pass(scores, events, expected):
    assert scores(events, "first_pass=25 all_pass=30") == expected


def test_locked_pass(scores):
    passes = "B: pass; C: pass; D: pass"
    locked = f"{a_plays(*LOCKED)}; {passes}"
    open_ = f"{a_plays(*LOCKED[:4])}; {passes}"
    assert scores(locked, "all_pass=30") == scores(open_, "all_pass=30 locked_pass=off") == [30, 0]
    assert scores(locked, "all_pass=30 locked_pass=off") == [0, 0]
    assert scores(locked, "all_pass=30 locked_pass=off set=9") == [30, 0]


def test_going_out_on_the_blank_in_puerto_rico(played):
    events = f"{a_plays('6-0', '0-0')}; A: domino; {hands(10, 12, 8, of='BCD')}"
    game = played("partners", events, FOUR, style="puerto-rico")
    assert list(game.scores.values()) == [230, 0, 230, 0]
    assert [(score.points, str(score)) for _, score in game.steps[-1].awards] == [
        (30, "went out: 10 + 12 + 8 = 30"),
        (100, "A went out on 0-0"),
        (100, "Prize 1 of 4"),
    ]


@pytest.mark.parametrize(
    ("events", "winner", "following"),
    [
        ("", None, None),
        ("A: play 6-1; B: play 1-2; C: play 2-3; C: domino", "C", "B"),
        ("A: play 6-1; A: domino; C: play 1-1; void", "A", "B"),
        (f"A: play 6-1; blocked; {hands(5, 6, 2)}", "C", "B"),
        (f"A: play 6-1; blocked; {hands(5, 2, 2)}", None, "B"),
        ("A: play 6-1; A: domino; result C 1", "C", "C"),
        ("A: play 6-1; A: domino; A: leaves", None, "B"),
        ("A: play 6-1; A: domino; B: leaves", "A", "C"),
        ("A: play 6-1; A: domino; D: joins after A", "A", "D"),
        ("A: play 6-1; A: domino; C: play 1-1", None, None),
    ],
)
def test_lead_suggests_an_opener(played, events, winner, following):
    games = [
        played("cut-throat", events, "A,B,C", points="one", lead=lead) for lead in ("any", "winner", "next")
    ]
    assert [game.suggested_opener for game in games] == [None, winner, following]


@pytest.mark.parametrize(
    ("style", "sets"),
    [
        ("plain", ""),
        ("latin", "count=opponents target=100 lead=next"),
        ("cuba", "set=9 deal=10 count=opponents block=single target=100 lead=winner"),
        (
            "dominican",
            "target=200 block=next tie=opener capicua=25 all_pass=25 locked_pass=off first_pass=25 "
            "lead=winner",
        ),
        ("puerto-rico", "target=500 prizes=on capicua=100 blank_out=100 lead=winner"),
        ("jamaica", "points=one target=6 block=single love=two carry=on lead=winner"),
        ("brazil", "points=finish target=6 carry=on"),
    ],
)
@pytest.mark.parametrize("name", ["partners", "cut-throat"])
def test_a_style_sets_defaults(name, style, sets):
    game = Game(name, FOUR, {"style": style})
    assert game.options == Game(name, FOUR, sets.split()).options | {"style": style}
    assert {f"{each.option.key}={each.value}" for each in game.settings if each.styled} == set(sets.split())
    assert Game(name, FOUR, ["target=7", f"style={style}"]).options["target"] == 7
