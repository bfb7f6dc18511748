"""The steps by which the tiles shown beside a layout become hands.

The one fact takes several: play ends, each group is given to a player, and the hands are counted.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from firmware.tracking.evidence.facts import Group, HandsShown
from firmware.tracking.evidence.groups import by_place, by_time
from firmware.tracking.evidence.log import tiles_not_yet_shown
from firmware.tracking.evidence.readings import Guess, guess_tiles
from firmware.tracking.history import History, RoundPhase, Step
from firmware.tracking.steps import Count, CountStep, EndOfPlay, HandGiven, NoChange, NoHands, Sharing
from scoring import Drawing, Event, Game, Kind, Phase, ScoringError, Tile


def steps(history: History, fact: HandsShown) -> Iterator[Step]:
    """The next step of a count that is under way. Otherwise the tiles begin a count, or are no hands."""
    last_step = history.step
    if isinstance(last_step, CountStep):
        sharing = last_step.sharing
        has_groups_left = len(sharing.owners) < len(sharing.groups)
        yield from _owners(history, fact, sharing) if has_groups_left else _count(history, fact, sharing)
        return
    played = {track.id for track in history.laid}
    tiles = tuple(track for track in fact.tiles if track.id not in played)
    if not tiles:
        yield NoChange(before=history, fact=fact)
        return
    yield NoHands(before=history, fact=fact, tiles=tiles)
    for ending in _endings(history):
        yield from _ends_of_play(history, fact, tiles, ending)


def _endings(history: History) -> list[tuple[Event, ...]]:
    """The events by which play may have ended. There are none if the log has ended it already."""
    game = history.game
    if history.phase is not RoundPhase.PLAY or game.last_player is None:
        return [()]
    return [(Event(Kind.DOMINO, game.last_player),), (Event(Kind.BLOCKED),)]


def _ends_of_play(
    history: History, fact: HandsShown, tiles: Group, ending: tuple[Event, ...]
) -> Iterator[Step]:
    """One step for each way to make groups of the tiles."""
    try:
        game = history.game.after(*ending)
    except ScoringError:
        return
    if game.phase is not Phase.SHOWING:
        return
    laid_by_who_went_out = [laid for laid in game.table if laid.player == game.went_out]
    still_held = max(0, game.deal - len(laid_by_who_went_out)) if game.went_out else 0
    if still_held and not fact.play_is_over:
        return
    groups_on_the_table = len(_by_place(tiles, None))
    for sharing in _sharings(game, fact, tiles, is_plainly_over=bool(game.went_out) and not still_held):
        groups_seen = len([group for group in sharing.groups if group])
        yield EndOfPlay(
            before=history,
            fact=fact,
            events=ending,
            phase=RoundPhase.HANDS,
            goes_on=True,
            sharing=sharing,
            went_out=game.went_out,
            still_held=still_held,
            regrouped=0 if sharing.is_heap else abs(groups_on_the_table - groups_seen),
        )


def _sharings(game: Game, fact: HandsShown, tiles: Group, *, is_plainly_over: bool) -> Iterator[Sharing]:
    """Each way to make hands of the tiles. `is_plainly_over` says that a player has laid all of theirs."""
    guesses = _guesses(tiles, tiles_not_yet_shown(game))
    if fact.is_cleared and is_plainly_over:  # Bodies may hide any number of hands.
        most_unseen = len(game.seated)
    else:
        most_unseen = 1 if fact.is_cleared or fact.is_quiet else 0
    # Whoever went out shows tiles only if they are a penalty.
    without_the_winner = tuple(name for name in game.to_show if name != game.went_out)
    for names in dict.fromkeys([game.to_show, without_the_winner]):
        if not names:
            continue
        groups = _groups(tiles, len(names), named=len(fact.named))
        unseen_hands = len(names) - len(groups)
        if unseen_hands and game.only_total_matters:
            yield from _heap(game, fact, Sharing((tiles,), names, guesses, is_heap=True))
        if unseen_hands <= most_unseen:
            empty_groups = [() for _ in range(unseen_hands)]
            yield Sharing((*groups, *empty_groups), names, guesses)


def _heap(game: Game, fact: HandsShown, heap: Sharing) -> Iterator[Sharing]:
    """All the tiles under one name, if there are enough of them or no more will come."""
    [tiles] = heap.groups
    too_few = max(0, sum(_fewest_tiles(game, name) for name in heap.names) - len(tiles))
    is_all_there_is = fact.is_cleared and len(_by_place(tiles, None)) == 1 and len(tiles) >= len(heap.names)
    if not too_few or is_all_there_is:
        owner = next((name for name in fact.named if name in heap.names), heap.names[0])
        yield heap._replace(owners=(owner,), miscount=too_few)


def _fewest_tiles(game: Game, player: str) -> int:
    """The fewest tiles that a hand can hold. Whoever did not go out has one, if only by an unlogged draw."""
    return game.hand_sizes[player] if player == game.went_out else max(1, game.hand_sizes[player])


def _groups(tiles: Group, hands: int, *, named: int) -> list[Group]:
    """So many groups at most, by place. Named hands that lie too close are told apart by when they came."""
    groups = _by_place(tiles, hands)
    goes = by_time(tiles)
    return goes if len(groups) < len(goes) == hands <= named else groups


def _owners(history: History, fact: HandsShown, sharing: Sharing) -> Iterator[Step]:
    """The next group, as the hand of each player who has none yet."""
    game = history.game
    group = sharing.groups[len(sharing.owners)]
    candidates = [name for name in sharing.names if name not in sharing.owners]
    # Only unseen hands are left after the first of them, and any order of those is as good as another.
    for player in candidates if group else candidates[:1]:
        extra_tiles = len(group) - game.hand_sizes[player]
        miscount = _miscount(game, group, extra_tiles)
        if miscount and not (fact.play_is_over or fact.is_quiet):
            continue
        yield HandGiven(
            before=history,
            fact=fact,
            goes_on=True,
            sharing=sharing._replace(owners=(*sharing.owners, player), miscount=sharing.miscount + miscount),
            player=player,
            group=group,
            extra_tiles=extra_tiles,
            miscount=miscount,
        )


def _miscount(game: Game, group: Group, extra_tiles: int) -> int:
    """By how many tiles a hand is the wrong size. Draws are not logged, so with draws it may be larger."""
    if not group:
        return max(1, -extra_tiles)
    if extra_tiles > 0 and game.traits.drawing is not Drawing.NEVER:
        return 0
    return abs(extra_tiles)


def _count(history: History, fact: HandsShown, sharing: Sharing) -> Iterator[Step]:
    """The last step, which enters each hand together with any tile that must be in it unseen."""
    game = history.game
    seen = {
        player: [sharing.guesses[track.id].tile for track in group if track.id in sharing.guesses]
        for player, group in zip(sharing.owners, sharing.groups, strict=True)
    }
    no_more_will_come = fact.is_cleared or fact.is_quiet
    unseen = _deduced_tiles(history, sharing, seen) if no_more_will_come else {}
    deduced = tuple(tile for tiles in unseen.values() for tile in tiles)
    # With neither a sweep nor a word to say that play is over, tiles that make no exact hands are strays.
    if sharing.miscount > len(deduced) and not fact.play_is_over:
        return
    guessed: tuple[Tile, ...] = ()
    if not deduced and fact.is_cleared:
        unseen = _guessed_tile(game, sharing, seen)
        guessed = tuple(tile for tiles in unseen.values() for tile in tiles)
    events = tuple(_hand(player, seen.get(player, []) + unseen.get(player, [])) for player in game.to_show)
    yield Count(
        before=history,
        fact=fact,
        sharing=sharing,
        events=events,
        deduced=deduced,
        guessed=guessed,
        phase=RoundPhase.SWEEP,
    )


def _deduced_tiles(history: History, sharing: Sharing, seen: dict[str, list[Tile]]) -> dict[str, list[Tile]]:
    """The unseen tiles by the players who must hold them. It is empty if they may be in the boneyard."""
    game = history.game
    missing = sorted(tiles_not_yet_shown(game).difference(*seen.values()))
    if not missing:
        return {}
    shortfalls = _shortfalls(game, sharing, seen)
    they_fill_the_hands = len(missing) == sum(shortfalls.values()) == sharing.miscount
    if they_fill_the_hands and (len(shortfalls) == 1 or game.only_total_matters):
        left = iter(missing)
        return {player: list(islice(left, shortfall)) for player, shortfall in shortfalls.items()}
    owner = _who_drew_them(game, sharing, shortfalls, len(missing)) if history.boneyard_is_empty else None
    return {owner: missing} if owner else {}


def _guessed_tile(game: Game, sharing: Sharing, seen: dict[str, list[Tile]]) -> dict[str, list[Tile]]:
    """The tile to suggest if one is missing, by its player. One with few pips is the easiest to miss."""
    candidates = tiles_not_yet_shown(game).difference(*seen.values())
    short = [player for player, hand in seen.items() if len(hand) < _fewest_tiles(game, player)]
    if sharing.miscount != 1 or len(short) != 1 or sharing.is_heap or not candidates:
        return {}
    return {short[0]: [min(candidates, key=lambda tile: (tile.pips, tile))]}


def _shortfalls(game: Game, sharing: Sharing, seen: dict[str, list[Tile]]) -> dict[str, int]:
    """Each hand that is smaller than the plays leave it, and by how many tiles."""
    if sharing.is_heap:
        return dict.fromkeys(seen, sharing.miscount)
    differences = {player: game.hand_sizes[player] - len(hand) for player, hand in seen.items()}
    return {player: difference for player, difference in differences.items() if difference > 0}


def _who_drew_them(game: Game, sharing: Sharing, shortfalls: dict[str, int], missing: int) -> str | None:
    """The one player whose hand is short or unseen. Where only the sum counts, any of them will do."""
    owners = zip(sharing.owners, sharing.groups, strict=True)
    suspects = [player for player, group in owners if not group or shortfalls.get(player)]
    if len(suspects) == 1:
        return suspects[0]
    if game.only_total_matters and (suspects or missing == 1):
        return (suspects or sharing.owners)[0]
    return None


def _hand(player: str, tiles: list[Tile]) -> Event:
    return Event(Kind.HAND, player, tuple(tiles)) if tiles else Event(Kind.HAND, player, number=0)


# Every history asks these of the same tiles.


@lru_cache(16)
def _by_place(tiles: Group, most: int | None) -> list[Group]:
    return by_place(tiles, most)


@lru_cache(16)
def _guesses(tiles: Group, among: frozenset[Tile]) -> dict[int, Guess]:
    return guess_tiles(tiles, among)
