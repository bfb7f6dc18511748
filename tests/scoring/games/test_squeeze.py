import pytest

ROW = "A: deal 6-1 6-2 6-3 0-0 6-4 5-5 2-1"


@pytest.mark.parametrize("tiles", ["6-1 6-2", "6-4 6-2", "6-3 6-1 6-2"])
def test_removals_close_up_the_row(played, tiles):
    game = played("squeeze", f"{ROW}; A: remove {tiles}", players="A")
    assert [str(laid.tile) for laid in game.table] == [t for t in ROW.split()[2:] if t not in tiles]


@pytest.mark.parametrize(
    ("event", "reason"),
    [
        ("remove 6-1 6-4", "NOT_REMOVABLE"),
        ("remove 6-3 0-0", "NOT_REMOVABLE"),
        ("remove 6-2 6-3 6-4", "NOT_REMOVABLE"),
        ("remove 6-1", "NOT_REMOVABLE"),
        ("remove 6-1 6-1", "NOT_IN_ROW"),
        ("remove 6-1 6-6", "NOT_IN_ROW"),
        ("deal 1-0 2-0 3-0 4-0 5-0 6-0 1-1", "REMOVAL_DUE"),
    ],
)
def test_refusals(played, refusal, event, reason):
    assert refusal(played("squeeze", ROW, players="A"), f"A: {event}") == reason


def test_a_deal_is_seven_new_tiles(played, refusal):
    game = played("squeeze", "A: deal 0-0 1-1 2-2 3-3 4-4 5-5 6-6", players="A")
    assert refusal(game, "A: deal 1-0") == "DEAL_SIZE"
    assert refusal(game, "A: deal 1-0 2-0 3-0 4-0 5-0 6-0 1-1") == "TILE_TWICE"
