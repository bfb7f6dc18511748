import pytest

from scoring import Game, IllegalEventError


@pytest.fixture
def played():
    """A game after its events, which are written with ; between them."""

    def play(game, events="", players="A,B", **options):
        return Game(game, players, options).after(*filter(str.strip, events.split(";")))

    return play


@pytest.fixture
def refusal():
    """The name of the reason for which a game refuses an event."""

    def refuse(game, event):
        with pytest.raises(IllegalEventError) as caught:
            game.apply(event)
        assert str(caught.value).startswith("expected ")
        return caught.value.reason.name

    return refuse
