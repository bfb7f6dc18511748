import pytest

from firmware.simulator.dealer import Dealer, deal_game
from scoring import GAMES, Game, Kind, full_set
from tests.tables import brief_options

TABLES = [(name, seats) for name, rules in GAMES.items() for seats in rules.traits.deal]


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_a_whole_game_is_played_from_real_hands(name, seats):
    game = Game(name, list("ABCDEFGH"[:seats]), brief_options(name))
    dealer = Dealer(game, seed=seats)
    for event in dealer:
        had_table = bool(game.table)
        game.apply(event)
        if event.kind is Kind.PLAY:
            assert game.hand_sizes == {player: len(hand) for player, hand in dealer.hands.items()}
            assert event.on == game.table[-1].on
            assert had_table or event.on is None
        if event.kind is Kind.DOMINO:
            assert dealer.hands[event.player] == []
    assert game.finished


def test_every_tile_is_somewhere_when_a_round_is_blocked():
    blocked = 0
    for seed in range(20):
        dealer = Dealer(Game("block", "A,B"), seed)
        for event in dealer:
            if event.kind is Kind.BLOCKED:
                blocked += 1
                held = [tile for hand in dealer.hands.values() for tile in hand]
                assert not any(end.value in tile for end in dealer.game.ends for tile in held)
                laid = [each.tile for each in dealer.game.table]
                assert sorted(held + laid + dealer.boneyard) == list(full_set(6))
    assert blocked


def test_the_seed_decides_the_game():
    game = Game("muggins", "A,B", {"callouts": "strict", "set": 9})
    first = list(deal_game(game, 1))
    assert first == list(deal_game(game, 1)) != list(deal_game(game, 2))
    assert {Kind.ANNOUNCE, Kind.CLAIM} <= {event.kind for event in first}
    assert game.events == ()


def test_a_round_under_way_is_refused():
    with pytest.raises(ValueError, match="has not begun"):
        deal_game(Game("block", "A,B").after("A: play 6-6"), 0)
