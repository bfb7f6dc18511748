"""What holds for every game, at seeded moments of dealt games."""

import contextlib
import itertools
import random
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware.simulator.dealer import deal_game
from scoring import (
    GAMES,
    STAR,
    AmbiguousPlayError,
    Event,
    Game,
    IllegalEventError,
    Kind,
    Phase,
    RecordError,
    ScoringError,
    full_set,
    read_record,
    write_record,
)

every_game = pytest.mark.parametrize("name", GAMES)
seeds = st.integers(0, 10**6)
few = settings(max_examples=8)


def tiles_of(game):
    return (*full_set(game.options["set"]), STAR)


def new_game(name, chance):
    traits = GAMES[name].traits
    players = ["Anne", "Zoé", "Marie Claire", "start 6", "Game", "F", "G", "H"][
        : chance.choice(list(traits.deal))
    ]
    options = {"set": chance.choice([6, traits.highest])} | (
        {"rounds": 2} if "rounds" in traits.options else {}
    )
    for key in ("deal", "first_double"):
        if key in traits.options and chance.random() < 0.3:
            options[key] = chance.randint(1, 3)
    for option in traits.own_options:
        if (
            option in (each.option for each in Game(name, players, options).settings)
            and chance.random() < 0.8
        ):
            options[option.key] = chance.choice(option.choices or (2, 3, 5))
    return Game(name, players, options)


def stray_change(game, chance):
    """An event of the evening, with no regard for the rules."""
    player, other = chance.choices(game.everyone, k=2)
    joiner = chance.choice([player, "Inès", "result"])
    points = chance.choice([0, 1, 1, 30])
    lines = [f"{joiner}: joins", f"{joiner}: joins {points} after {other}", f"{player}: leaves"]
    lines += [f"result {player} {points}", "result", f"target {chance.choice([3, 50, 400])}"]
    return chance.choice([*lines, *lines, "end"])


def evening(game, seed):
    """The events of a whole game, with changes between its rounds."""
    chance = random.Random(seed)
    game = game.copy()
    while not game.finished:
        if chance.random() < 0.6 and accepts(game, line := stray_change(game, chance)):
            game.apply(line)
            yield game.events[-1]
            continue
        for event in deal_game(game, chance.randrange(10**6)):
            game.apply(event)
            yield event
            if game.rounds[-1].ending and game.phase is Phase.OPENING:
                break


def stray_event(game, chance):
    """A well-formed event with no regard for the rules."""
    player, other = chance.choices(game.everyone, k=2)
    tiles = tiles_of(game)
    tile = chance.choice(tiles)
    on = chance.choice([laid.tile for laid in game.table] or tiles)
    several = " ".join(map(str, chance.sample(tiles, chance.choice([2, 7]))))
    named = [f"play {tile}", f"play {tile} on {on}", f"play {tile} on {on} anyway", f"catch {other}"]
    named += [f"{word} {several}" for word in ("hand", "deal", "remove")]
    named += ["draw 2", "pass", "announce 15", "claim", "domino", "hand 9", "warn", "stuck", "topple"]
    lines = [f"{player}: {action}" for action in [*named, "adjust -4"]]
    return chance.choice(
        [*lines, "blocked", "void", "undo", f"start {tile}", *(stray_change(game, chance) for _ in range(4))]
    )


def somewhere(name, seed):
    """A game part of the way through, with some places left unsaid and some stray events."""
    chance = random.Random(seed)
    game = new_game(name, chance)
    for event in itertools.islice(evening(game, seed), chance.randrange(50)):
        try:
            game.apply(replace(event, on=None) if chance.random() < 0.5 else event)
        except AmbiguousPlayError:
            game.apply(event)
    for _ in range(chance.randrange(8)):
        with contextlib.suppress(IllegalEventError):
            game.apply(stray_event(game, chance))
    return game, chance


def view(game):
    return (
        (game.summary(), game.events, game.rounds, game.phase, game.table, game.ends),
        (game.hand_sizes, game.to_show, game.went_out, game.last_player),
        (game.seated, game.options, game.deal, game.suggested_opener),
        [(game.allowed(player), game.allowed_changes(player)) for player in (None, *game.everyone)],
    )


def accepts(game, event):
    try:
        game.after(event)
    except IllegalEventError:
        return False
    return True


def candidates(game, player):
    laid = [each.tile for each in game.table]
    if Kind.REMOVE in game.traits.events:
        groups = itertools.chain(*(itertools.combinations(laid, size) for size in (1, 2, 3)))
        return [Event(Kind.REMOVE, player, tiles) for tiles in groups]
    return [Event.play(player, tile, on) for tile in tiles_of(game) for on in (None, *laid)]


@every_game
@few
@given(seed=seeds)
def test_an_offered_play_is_accepted_and_any_other_refused(name, seed):
    game, _ = somewhere(name, seed)
    for player in game.everyone:
        offered = set(game.legal_plays(player))
        assert all(accepts(game, play) for play in offered)
        short_forms = {replace(play, on=None) for play in offered}
        assert not any(accepts(game, play) for play in set(candidates(game, player)) - offered - short_forms)


@every_game
@few
@given(seed=seeds)
def test_an_offered_event_is_accepted(name, seed):
    game, _ = somewhere(name, seed)
    for player in (None, *game.everyone):
        for kind in game.allowed(player) - {Kind.PLAY, Kind.START, Kind.DEAL, Kind.REMOVE, Kind.CATCH}:
            number = 3 if kind in (Kind.HAND, Kind.ANNOUNCE, Kind.ADJUST) else None
            assert accepts(game, Event(kind, player, number=number))


@every_game
@few
@given(seed=seeds)
def test_exactly_the_offered_changes_are_accepted(name, seed):
    game, _ = somewhere(name, seed)
    lines = {Kind.END: "end", Kind.RESULT: "result", Kind.TARGET: "target 9", Kind.JOINS: "New: joins"}
    assert game.allowed_changes() == {kind for kind, line in lines.items() if accepts(game, line)}
    for player in game.everyone:
        accepted = {kind for kind in (Kind.JOINS, Kind.LEAVES) if accepts(game, Event(kind, player))}
        assert game.allowed_changes(player) == accepted


@every_game
@few
@given(seed=seeds)
def test_every_point_of_an_evening_is_explained_and_only_the_seated_take_part(name, seed):
    game = new_game(name, random.Random(seed))
    explained = Counter()
    for event in evening(game, seed):
        for player, score in game.apply(event):
            assert "None" not in str(score)
            explained.update(dict.fromkeys(next(team for team in game.teams if player in team), score.points))
        assert game.scores == {player: explained[player] for player in game.everyone}
        assert {game.turn, game.suggested_opener, *game.to_show, *game.winners} <= {None, *game.seated}
    assert game.scores == {
        player: sum(each.points[player] for each in game.rounds) for player in game.everyone
    }


@every_game
@few
@given(seed=seeds)
def test_a_refused_event_changes_nothing(name, seed):
    game, chance = somewhere(name, seed)
    for _ in range(30):
        before = view(game)
        try:
            game.apply(stray_event(game, chance))
        except ScoringError:
            assert view(game) == before
    assert view(game) == view(game.copy(0).after(*game.events))


@every_game
@settings(max_examples=3)
@given(seed=seeds)
def test_undo_restores_every_moment_of_a_whole_game(name, seed):
    game = new_game(name, random.Random(seed))
    moments = []
    steps = []
    for event in evening(game, seed):
        moments.append(view(game))
        game.apply(event)
        steps.append(game.steps[-1])
    assert game.finished
    assert list(game.steps) == steps
    for moment in reversed(moments):
        game.apply("undo")
        assert view(game) == moment


@every_game
@few
@given(seed=seeds)
def test_writing_then_reading_changes_nothing(name, seed):
    game, _ = somewhere(name, seed)
    again = read_record(write_record(game).encode())
    assert (view(again), again.options, write_record(again)) == (view(game), game.options, write_record(game))


@every_game
@few
@given(seed=seeds)
def test_leaving_out_places_gives_the_same_game(name, seed):
    chance = random.Random(seed)
    full = new_game(name, chance)
    short = full.copy()
    for event in evening(full, seed):
        full.apply(event)
        unsaid = replace(event, on=None)
        short.apply(unsaid if chance.random() < 0.6 and accepts(short, unsaid) else event)
        assert short.result() == full.result()


@every_game
@settings(max_examples=25)
@given(seed=st.integers(0, 3), at=st.floats(0, 1), cut=st.integers(0, 9), noise=st.binary(max_size=12))
def test_a_damaged_record_gives_a_record_error_or_a_game(name, seed, at, cut, noise):
    data = write_record(somewhere(name, seed)[0]).encode()
    place = int(at * len(data))
    with contextlib.suppress(RecordError):
        read_record(data[:place] + noise + data[place + cut :])


WORDS = [
    *Kind,
    "game",
    "players",
    "option",
    "on",
    "anyway",
    "after",
    "star",
    "Anne",
    "Anne:",
    "Zoé :",
    "New:",
]
WORDS += [
    "6-6",
    "6:3",
    "[1|0]",
    "0",
    "-1",
    "٣",
    "²",
    "9" * 16,
    "9" * 5000 + "-1",
    "9" * 1500 + "-1",
    "deal=9",
]
WORDS += ["style=cuba", "carry=on", *",:;#=\n\r\0\ufeff\u2028\ud800{}"]


@every_game
def test_a_record_with_its_words_jumbled_gives_a_record_error_or_a_game(name):
    outcomes = set()
    for seed in range(3):
        game, chance = somewhere(name, seed)
        lines = write_record(game).splitlines()
        for _ in range(60):
            at = chance.randrange(len(lines))
            words = chance.choice([lines[at], stray_event(game, chance)]).split()
            place = chance.randint(0, len(words))
            words[place : place + chance.randrange(3)] = chance.choices(WORDS, k=chance.randrange(3))
            text = "\n".join([*lines[:at], " ".join(words), *lines[at + 1 :]])
            data = text.encode(chance.choice(["utf-8", "utf-16", "utf-16-be", "cp1252"]), "replace")
            try:
                again = read_record(chance.choice([text, data]))
            except RecordError as error:
                outcomes.add((str(error)[:9], "\n" in str(error), error.line > 0))
            else:
                assert read_record(write_record(again)).summary() == again.summary()
    assert outcomes == {("expected ", False, True)}


@settings(max_examples=300)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]), st.binary())
def test_arbitrary_bytes_give_a_record_error(mark, data):
    with pytest.raises(RecordError, match=r"^expected "):
        read_record(mark + data)
