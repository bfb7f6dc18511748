"""Every offered correction, on random games of every kind, changes only what it says that it does.

`python -m tests.firmware.table.test_every_correction FIRST LAST` tries those seeds of every kind of game.
"""

import random
import sys
from collections import Counter
from itertools import islice
from typing import NamedTuple

import pytest

from firmware.simulator.dealer import deal_game
from firmware.store import TableMemory
from firmware.table import Add, Choose, Role, Table, Topic
from firmware.table.commands import Saved
from firmware.table.dialogue import YES, Check, NumberForm, Pick, PointsForm, Review, TileForm
from scoring import GAMES, Event, Game, Kind, Why, full_set, read_record, write_record
from tests.tables import NAMES

MOST_EVENTS = 50
VARIANTS = {
    "muggins": [{"callouts": "strict", "target": 40}, {"target": 40}],
    "all-threes": [{"callouts": "strict"}],
    "all-fives": [{"callouts": "strict", "target": 40}, {"entry": 10}],
    "partners": [{"style": "dominican"}, {"style": "jamaica"}, {"style": "puerto-rico"}],
    "cut-throat": [{"style": "dominican"}, {"style": "brazil"}, {"target": 40}],
    "fives-and-threes": [{"target": 12, "finish": "together"}, {"target": 20}],
    "mexican-train": [{"first_turn": "chain"}, {"rounds": 2}],
    "quick-train": [{"rounds": 2}],
    "block": [{"target": 20}],
    "draw": [{"rounds": 2}],
    "blind": [{"line": "shared"}, {"rounds": 2}],
    "tally": [{"rounds": 3}, {"wins": "high", "target": 60}],
}


def random_evening(name, luck):
    """A game as it is set up, and its events: dealt rounds, with results, adjustments and newcomers."""
    traits = GAMES[name].traits
    options = {"set": 6} | luck.choice([{}, *VARIANTS.get(name, [])])
    if "deal" in traits.options and luck.random() < 0.7:
        options["deal"] = luck.randint(2, 4)  # Short rounds, so that a game has several.
    seats = luck.choice([count for count in traits.deal if count <= 4])
    start = Game(name, NAMES[:seats], options)
    game = start.copy()
    length = luck.randint(2, MOST_EVENTS)
    while not game.finished and len(game.events) < length:
        if change := random_change(game, luck):
            game.apply(change)
            continue
        for event in islice(deal_game(game, luck.randrange(10**9)), length - len(game.events)):
            game.apply(event)
            if Kind.ADJUST in game.allowed(game.seated[0]) and luck.random() < 0.04:
                game.apply(Event(Kind.ADJUST, luck.choice(game.seated), number=luck.randint(-5, 5)))
            is_between_rounds = Kind.RESULT in game.allowed_changes()
            if game.finished or (is_between_rounds and game.rounds):
                break
        else:
            break  # The dealer has stopped, perhaps at a target that an adjustment has put out of reach.
    if Kind.END in game.allowed_changes() and luck.random() < 0.15:
        game.apply(Event(Kind.END))
    return start, game.events


def random_change(game, luck):
    allowed = game.allowed_changes()
    dice = luck.random()
    if dice < 0.25 and Kind.RESULT in allowed:
        return Event.result({luck.choice(game.seated): luck.randint(1, 30) if game.counts_hands else 1})
    if dice < 0.45 and Kind.JOINS in allowed and len(game.everyone) < 4:
        return Event(Kind.JOINS, NAMES[len(game.everyone)])
    leaver = luck.choice(game.seated)
    if dice < 0.5 and Kind.LEAVES in game.allowed_changes(leaver):
        return Event(Kind.LEAVES, leaver)
    return None


class Moment(NamedTuple):
    game: Game
    held: tuple[str, ...]

    @classmethod
    def of(cls, table):
        return cls(table.prompt().game, table.saved.actions[-1].held)

    @property
    def whole(self):
        return self.game.events, self.held, self.game.summary()

    @property
    def kinds(self):
        """How many events there are of each kind, held ones included."""
        held = (line.split(": ")[-1].split()[0] for line in self.held)
        return Counter([*(str(event.kind) for event in self.game.events), *held])


def random_answer(form, luck):
    match form:
        case Pick():
            return luck.choice(form.choices).answer
        case Check():
            return YES
        case Review():
            return form.answer
        case TileForm():
            return str(luck.choice(full_set(form.highest)))
        case PointsForm():
            return " ".join(str(luck.randint(0, 40)) for _ in form.sides)
        case NumberForm():
            return str(max(form.least, luck.randint(-30, 60)))
    raise AssertionError(form)


def taken_up(table, key, answers, luck):
    """Go through a dialogue from `answers`. Gives its answers and its review, or None if it is refused."""
    before = Moment.of(table)
    shown = None
    while (outcome := table.handle(Choose(key, answers), 0)).form:
        assert Moment.of(table).whole == before.whole
        shown = outcome.form if isinstance(outcome.form, Review) else None
        answers += (random_answer(outcome.form, luck),)
    if outcome.save is None:
        assert Moment.of(table).whole == before.whole
        return None
    return answers, shown


def every_way(table):
    """Each offer that corrects, with the place of its event if it has one, and with each first choice."""
    prompt = table.prompt()
    for at, offer in prompt.fixes.items():
        form = table.handle(Choose(offer.key), 0).form
        for choice in form.choices if isinstance(form, Pick) else [None]:
            yield at, offer.key, (choice.answer,) if choice else ()
    for offer in prompt.offers:
        if offer.role in (Role.FIX, Role.AMEND) or str(offer.label) in ("End the game", "Change the target"):
            yield None, offer.key, ()


def moves(game):
    """Who did what, less what a correction may write out."""
    return [(e.player, e.kind, e.tiles, e.points, e.kind is not Kind.JOINS and e.number) for e in game.events]


def starting_scores(game):
    joins = [(at, event.player) for at, event in enumerate(game.events) if event.kind is Kind.JOINS]
    return [(player, game.copy(at + 1).scores[player]) for at, player in joins]


def check_what_is_kept(before, after, shown, at):
    """Besides the event corrected, none comes or goes unless the review names it."""
    notes = [str(note) for note in shown.notes] if shown else []
    added = sum(note.startswith("Added") for note in notes)
    removed = sum(note.startswith("Removed") for note in notes)
    assert (after.kinds - before.kinds).total() <= 1 + added
    assert (before.kinds - after.kinds).total() <= 1 + removed
    assert after.kinds["play"] == before.kinds["play"]
    assert after.kinds["pass"] - before.kinds["pass"] == sum(
        "Pass" in n for n in notes if "Added" in n
    ) - sum("Pass" in n for n in notes if "Removed" in n)
    if len(after.held) > len(before.held):
        assert any(note.startswith("Later moves") for note in notes)
    if at is None:
        return
    event = before.game.events[at]
    steps = before.game.steps
    opens_its_round = event.kind is Kind.PLAY and not any(laid.player for laid in before.game.copy(at).table)
    if opens_its_round and Kind.TOPPLE not in before.game.traits.events:
        assert after.kinds["pass"] <= before.kinds["pass"]
    if event.kind is not Kind.JOINS:
        now = starting_scores(after.game)
        assert now == starting_scores(before.game)[: len(now)]
    earlier = sum(step.round < steps[at].round for step in steps)
    assert after.game.events[:earlier] == before.game.events[:earlier]
    later = sum(step.round > steps[at].round for step in steps)
    if later and not after.held and len(after.game.rounds) == len(before.game.rounds):
        assert moves(after.game)[-later:] == moves(before.game)[-later:]


def check_what_is_paid(before, after, shown):
    """The scores are those that were shown. With nothing shown, only the corrected event's own have moved."""
    old, new = before.game, after.game
    if shown is not None:
        for side, was, now in shown.scores:
            name = side.split(" & ")[0]
            assert (was, now) == (old.scores.get(name, 0), new.scores.get(name, 0))
        listed = {name for score in shown.scores for name in score.side.split(" & ")}
        assert all(name in listed for name, score in new.scores.items() if score)
        assert all(name in str(shown.outcome) for name in new.winners)
        return
    gone = Counter(moves(old)) - Counter(moves(new))
    come = Counter(moves(new)) - Counter(moves(old))
    assert gone.total() <= 1
    assert come.total() <= 1
    assert (new.finished, new.winners) == (old.finished, old.winners)
    named = {name for player, _, _, points, _ in gone + come for name in (player, *dict(points))}
    named |= {player for player, _ in set(starting_scores(old)) ^ set(starting_scores(new))}
    named |= {name for team in new.teams if named.intersection(team) for name in team}
    for name, score in new.scores.items():
        assert name in named or score == old.scores[name]
    assert bonuses(new) == bonuses(old)


def bonuses(game):
    awards = (award for step in game.steps for award in step.awards)
    return sorted(award.score.points for award in awards if award.score.why is Why.BONUS)


def check_that_it_lasts(start, table, after):
    """A restart and an exported record both give the same game."""
    actions, memory = table.saved
    restarted = Table(start, saved=Saved(actions, TableMemory.from_json(memory.as_json())))
    assert Moment.of(restarted).whole == after.whole
    assert read_record(write_record(after.game)).summary() == after.game.summary()


def undo(table):
    assert table.handle(Choose(table.prompt().offer(Role.UNDO).key), 0).refusal is None


def answer_what_is_held(table, luck):
    """Each answer takes away only what it says, and is undone by itself."""
    moments = []
    while (question := table.prompt().question) and question.topic is Topic.HELD and len(moments) < 3:
        before = Moment.of(table)
        answer = luck.choice(question.answers)
        if (taken := taken_up(table, answer.key, (), luck)) is None:
            break
        moments.append(before)
        after = Moment.of(table)
        label = str(answer.label)
        dropped = len(before.held) if label.startswith("Drop all") else int(label == "Drop it")
        assert after.kinds == before.kinds or dropped
        assert before.kinds.total() - after.kinds.total() == dropped
        if taken[1] is not None:
            check_what_is_paid(before, after, taken[1])
    for before in reversed(moments):
        undo(table)
        assert Moment.of(table).whole == before.whole


def correct_everything(name, seed):
    """Returns how many corrections were made."""
    luck = random.Random(f"{name} {seed}")
    start, events = random_evening(name, luck)
    table = Table(start)
    for event in events:
        assert table.handle(Add(event), 0).refusal is None
    before = Moment.of(table)
    made = 0
    for at, key, first_answers in list(every_way(table)):
        if (taken := taken_up(table, key, first_answers, luck)) is None:
            continue
        answers, shown = taken
        after = Moment.of(table)
        try:
            check_what_is_kept(before, after, shown, at)
            check_what_is_paid(before, after, shown)
            assert table.handle(Choose(key, answers), 0).save is None, "sent again, it counts again"
            if luck.random() < 0.1:
                check_that_it_lasts(start, table, after)
            answer_what_is_held(table, luck)
            undo(table)
            assert Moment.of(table).whole == before.whole
        except AssertionError as error:
            error.add_note(f"{name}, seed {seed}: event {at}, answers {answers}, shown {shown}")
            error.add_note(f"{write_record(before.game)}became\n{write_record(after.game)}{after.held}")
            raise
        made += 1
    return made


@pytest.mark.parametrize("name", GAMES)
def test_a_correction_changes_only_what_it_shows_and_one_undo_restores_it_all(name):
    assert correct_everything(name, seed=0) > 0


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]), int(sys.argv[2]) + 1)
    print(sum(correct_everything(name, seed) for seed in seeds for name in GAMES), "corrections")
