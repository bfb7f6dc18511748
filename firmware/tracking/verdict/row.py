"""The verdict on a deal to a row, or a removal from it."""

from firmware.tracking.evidence.readings import chance_of, likeliest_tile
from firmware.tracking.history import History
from firmware.tracking.proposals import Ask, Proposal
from firmware.tracking.steps import BadRemoval, Deal, EarlyDeal, Removal, WrongDeal
from firmware.tracking.thresholds import CHANCES
from firmware.tracking.verdict.verdicts import Verdict, with_answers
from scoring import Tile


def row_verdict(history: History, step: Removal | BadRemoval | Deal | EarlyDeal | WrongDeal) -> Verdict:
    """`history` is what the step leads to."""
    match step:
        case Removal():
            proposal = _removal(step)
        case BadRemoval(fact=fact):
            proposal = Proposal(
                f"bad {_key(fact.staying)}", None, Ask.BAD_REMOVAL, fact.moved, since=fact.since
            )
        case Deal():
            proposal = _deal(step)
        case EarlyDeal():
            proposal = _about_a_deal(step, Ask.MISSED_PAIR, step.removal.tiles)
        case WrongDeal(fact=fact):
            tiles = tuple(likeliest_tile(track.reading) for track in fact.tiles)
            proposal = _about_a_deal(step, Ask.TILE_UNSEEN, tiles)
    return with_answers(step.before.game, proposal, [history])


def _key(staying: frozenset[Tile]) -> str:
    """A removal is known by the row that it leaves."""
    return "remove " + " ".join(map(str, sorted(staying)))


def _removal(step: Removal) -> Proposal:
    some_came_back = not step.staying.issubset(laid.tile for laid in step.before.game.table)
    ask = Ask.TAKEN_BACK if some_came_back else None
    return Proposal(_key(step.staying), None, ask, step.fact.moved, lasting=True, since=step.fact.since)


def _about_a_deal(step: EarlyDeal | WrongDeal, ask: Ask, tiles: tuple[Tile, ...]) -> Proposal:
    """A question with no likely answer. It is asked once at each point of the game."""
    key = f"{ask.name} {len(step.before.game.events)}"
    return Proposal(key, None, ask, tiles, since=max(track.since for track in step.fact.tiles))


def _deal(step: Deal) -> Proposal:
    ids = tuple(sorted(track.number for _, track in step.ties))
    doubtful = tuple(
        likeliest_tile(track.reading)
        for tile, track in step.ties
        if chance_of(track.reading, tile) < CHANCES.legible
    )
    return Proposal(
        key=f"deal {ids}",
        answer=None,
        ask=Ask.UNCLEAR if doubtful else None,
        tiles=doubtful or step.events[-1].tiles,
        lasting=True,
        tracks=ids,
        since=max(track.since for track in step.fact.tiles),
    )
