"""The core carries games that it does not ship, and the manual's examples run."""

import doctest
import re
from pathlib import Path

import pytest

from scoring import COMMON_RULES, COMMON_RULINGS, GAMES, Game, Kind, Rules, Text, Traits, read_record

DOCS = Path(__file__).resolve().parents[2] / "docs"


class Pairs(Rules):
    traits = Traits(
        id="pairs",
        name=Text("Pairs", "Paires"),
        brief=Text("Four teams of two.", "Quatre équipes de deux."),
        deal={8: 10},
        highest=12,
        target=50,
        own_events=frozenset({Kind.START, Kind.PLAY, Kind.PASS, Kind.DOMINO, Kind.HAND}),
    )

    def team(self, player):
        return self.players[self.players.index(player) % 4 :: 4]

    def sets_out_tile(self):
        return True


def test_eight_seats_in_teams_on_a_double_twelve_set_out():
    game = Game(Pairs, list("ABCDEFGH")).after("start 12-12", "H: play 12-11", "A: play 11-0", "A: domino")
    game = game.after(*(f"{player}: hand 8" for player in game.to_show))
    assert game.teams == (("A", "E"), ("B", "F"), ("C", "G"), ("D", "H"))
    assert (game.winners, game.scores["E"], game.scores["B"]) == (("A", "E"), 56, 0)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_library_examples_run():
    names = {}
    for source in blocks("library.md", "python"):
        exec(source, names)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks("library.md", "pycon")), names, "", "", 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted
    assert not result.failed


def test_the_example_record_scores_as_the_manual_says():
    assert read_record(blocks("record.md", "text")[0]).scores == {"Inès": 10, "Tom": 19}


@pytest.mark.parametrize("name", GAMES)
def test_the_manual_states_every_rule_and_ruling(name):
    manual = " ".join((DOCS / "games.md").read_text(encoding="utf-8").replace("`", "").split())
    traits = GAMES[name].traits
    sentences = (*COMMON_RULES, *COMMON_RULINGS, *traits.rules, *traits.rulings)
    assert [sentence for sentence in sentences if sentence not in manual] == []
