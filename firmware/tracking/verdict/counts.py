"""The verdict on the hands at the end of a round with a layout."""

from collections.abc import Sequence

from firmware.tracking.evidence.groups import arrival, has_a_hole, is_a_row
from firmware.tracking.evidence.log import tiles_not_yet_shown
from firmware.tracking.evidence.readings import likeliest_tile
from firmware.tracking.history import History
from firmware.tracking.proposals import Ask, Proposal
from firmware.tracking.steps import Count, EndOfPlay
from firmware.tracking.thresholds import CHANCES
from firmware.tracking.verdict.leading import Leading
from firmware.tracking.verdict.verdicts import Verdict, with_answers
from scoring import Drawing, Game


def count_verdict(game: Game, leading: Leading) -> Verdict:
    """The proposal that takes `game` to the best count. Its other choices give the hands to other players."""
    best = leading.counted[0]
    count = leading.ending_of(best)
    assert isinstance(count, Count)
    fact = count.fact
    tracks = [track for group in count.sharing.groups for track in group]
    ids = tuple(sorted(track.id for track in tracks))
    doubtful = tuple(guess.tile for guess in count.sharing.guesses.values() if guess.chance < CHANCES.clear)
    same_play = [history for history in leading.counted if _is_the_same_play(history, best, leading)]
    named_tiles = doubtful or tuple(likeliest_tile(track.reading) for track in tracks)
    every_hand_was_seen = all(count.sharing.groups)

    if count.guessed and every_hand_was_seen:
        ask: Ask | None = Ask.TILE_GUESSED
        named_tiles = count.guessed
    elif any(track.cut for track in tracks):
        ask = Ask.HAND_CUT
    elif doubtful:
        ask = Ask.UNCLEAR
    else:
        ask = (
            _about_the_sizes(count, _end_of_play(best))
            or _about_the_owners(leading.counted, same_play)
            or _about_drawn_tiles(count)
        )

    # A stray tile could look like a last hand, so a count is not final until the table has shown more.
    seats_are_known = best.seats.are_known
    is_final = fact.is_cleared or (fact.is_quiet and seats_are_known and ask in (None, Ask.WHOSE_HAND))
    proposal = Proposal(
        key=f"hands {ids}",
        answer=None,
        ask=ask,
        tiles=named_tiles,
        confirm=not seats_are_known,
        tentative=not is_final,
        lasting=True,
        tracks=ids,
        since=arrival(tracks),
    )
    return with_answers(game, proposal, same_play)._replace(ranking=leading.counted)


def _end_of_play(history: History) -> EndOfPlay:
    return next(each.step for each in reversed(history.path) if isinstance(each.step, EndOfPlay))


def _is_the_same_play(history: History, best: History, leading: Leading) -> bool:
    """Whether two counts differ only in whose the hands are."""
    is_the_same_ending = _end_of_play(history).events == _end_of_play(best).events
    return is_the_same_ending and leading.play_of(history) is leading.play_of(best)


def _about_the_sizes(count: Count, end_of_play: EndOfPlay) -> Ask | None:
    """What to ask if the hands hold fewer tiles than the plays leave them, or more."""
    sharing = count.sharing
    # A tile that is nowhere may also be an overlooked last play, unless somebody has gone out without it.
    is_accounted_for = end_of_play.went_out is not None and sharing.miscount == len(count.deduced)
    if not all(sharing.groups) and not is_accounted_for:
        return Ask.HAND_UNSEEN
    if end_of_play.still_held or sharing.miscount > len(count.deduced):
        return Ask.HAND_SIZES
    return None


def _about_drawn_tiles(count: Count) -> Ask | None:
    """What to ask if a tile may have been missed. Where people draw, the size of a hand does not tell."""
    sharing = count.sharing
    game = count.before.game
    if game.traits.drawing is Drawing.NEVER:
        return None
    if not tiles_not_yet_shown(game).difference(guess.tile for guess in sharing.guesses.values()):
        return None
    if count.before.boneyard_is_empty:
        return Ask.TILE_UNSEEN
    if sharing.is_heap and len(sharing.groups[0]) != sum(game.hand_sizes[name] for name in sharing.names):
        return Ask.HAND_UNSEEN
    # Where people throw their hands down, two tiles may lie abreast by chance.
    all_are_tidy = all(is_a_row(group) for group in sharing.groups)
    has_room_for_one = any(has_a_hole(group) for group in sharing.groups if all_are_tidy or len(group) > 2)
    return Ask.TILE_UNSEEN if has_room_for_one or count.fact.unread else None


def _about_the_owners(counted: Sequence[History], same_play: Sequence[History]) -> Ask | None:
    """What to ask if a count with another score is nearly as likely."""
    best = counted[0]
    rivals = [history for history in counted if history.is_rival_of(best) and history.outcome != best.outcome]
    if any(rival in same_play for rival in rivals):
        return Ask.WHOSE_HAND
    changes_the_log_without_an_arm = not best.progress.is_loyal and not best.seats.clues
    return Ask.HAND_SIZES if rivals or changes_the_log_without_an_arm else None
