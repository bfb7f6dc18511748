"""The end of a round: face-up groups become hands, and hands say who went out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, permutations, takewhile

from firmware.tracking.board import APART, SAME_MOMENT, chance_of, distance, tile_of
from firmware.tracking.plays import turns
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import Drawing, Event, Game, Kind, Phase, ScoringError, Tile, full_set
from vision.watching import Track

Group = tuple[Track, ...]

SURE_TILE = 0.85
_ONE_GO = 0.7  # seconds
_MOST_ARRANGEMENTS = 24


def gather(tracks: Sequence[Track], most: int) -> list[Group]:
    """At most `most` groups of tiles that lie together, in the order in which they were laid down."""
    group = list(range(len(tracks)))
    pairs = [(i, j) for i in range(len(tracks)) for j in range(i)]
    for width, i, j in sorted((distance(tracks[i].pose, tracks[j].pose), i, j) for i, j in pairs):
        if width > APART and len(set(group)) <= most:
            break
        group = [group[i] if own == group[j] else own for own in group]
    groups = [tuple(t for t, own in zip(tracks, group, strict=True) if own == name) for name in set(group)]
    return sorted(groups, key=arrival)


def _by_arrival(tracks: Sequence[Track], count: int) -> list[Group]:
    """Hands that lie too close to tell apart, if they were laid down in just that many goes."""
    ordered = sorted(tracks, key=lambda track: track.since)
    cuts = [at for at in range(1, len(ordered)) if ordered[at].since - ordered[at - 1].since > _ONE_GO]
    goes = [tuple(ordered[start:stop]) for start, stop in pairwise([0, *cuts, len(ordered)])]
    return goes if len(goes) == count else []


def arrival(group: Group) -> float:
    return min(track.since for track in group)


def shown_tiles(game: Game) -> set[Tile]:
    """Those of the hands that are already in, in the round under way."""
    if game.phase is not Phase.SHOWING:
        return set()
    hands = (event for event in reversed(game.events) if event.kind is Kind.HAND)
    return {tile for hand in islice(hands, len(game.rounds[-1].hands)) for tile in hand.tiles}


def likeliest_tiles(game: Game, tracks: Sequence[Track]) -> dict[int, tuple[Tile, float]]:
    """Each track's likeliest tile among those unseen, clearest track first, and its share of the odds."""
    left = set(full_set(int(game.options["set"]))) - {laid.tile for laid in game.table}
    left -= shown_tiles(game)
    values = {}
    for track in sorted(tracks, key=lambda track: -track.tile.confidence):
        chances = {tile: chance_of(track, tile) for tile in sorted(left)}
        if chances:
            # Halves that lie side by side can be paired wrongly, which leaves their sum right.
            total = sum(track.tile.pips)
            tile = max((chance + 0.01 * (each.pips == total), each) for each, chance in chances.items())[1]
            alike = sum(chance for other, chance in chances.items() if other.pips == tile.pips)
            values[track.id] = tile, track.tile.presence * alike / (sum(chances.values()) + 0.02)
            left.remove(tile)
    return values


@dataclass(frozen=True)
class _Ending:
    """How the play ended, as a change to the log, and the game that it leads to."""

    answer: Answer
    game: Game
    ask: Ask | None = None


def _ending(game: Game, went_out: str | None) -> _Ending | None:
    """If someone other than the last player went out, a pass before the last tile went unreported."""
    if went_out is None or went_out == game.last_player:
        answer = Answer((Event(Kind.BLOCKED) if went_out is None else Event(Kind.DOMINO, went_out),))
        return _Ending(answer, answer.after(game))
    at = max(index for index, event in enumerate(game.events) if event.kind is Kind.PLAY)
    last = game.events[at]
    for passes, _, name in turns(game.copy(at)):
        if name == went_out:
            events = (
                *passes,
                Event.play(name, last.tile, last.on, anyway=last.anyway),
                Event(Kind.DOMINO, name),
            )
            answer = Answer(events, len(game.events) - at)
            try:
                return _Ending(answer, answer.after(game), Ask.HAND_SIZES)
            except ScoringError:
                return None
    return None


def _passed_since(game: Game, player: str) -> bool:
    """Who passes after laying what seemed their last tile had drawn others, unreported."""
    return Event(Kind.PASS, player) in takewhile(lambda event: event.kind is not Kind.PLAY, game.events[::-1])


def _likely_ending(game: Game, groups: int, named: Sequence[str], *, over: bool) -> _Ending | None:
    """`over` says that the table was cleared, so that the round has ended whatever the counts say."""
    players, last = game.seated, game.last_player
    empty_handed = last is not None and game.hand_sizes[last] == 0 and not _passed_since(game, last)
    penalised = game.traits.penalty_tiles > 0 and empty_handed  # who went out may show tiles all the same
    silent = [name for name in players if name not in named]
    if groups >= len(players) and not penalised:
        return _ending(game, None)
    if len(silent) == 1 and groups == len(named) and not penalised:
        return _ending(game, silent[0])
    if empty_handed and (groups >= len(players) - 1 or (groups == 1 and game.traits.pools_hands)):
        return _ending(game, last)
    if over and groups == len(players) - 1 and (ending := _ending(game, last)):
        return _Ending(ending.answer, ending.game, Ask.HAND_SIZES)
    return None


def count_hands(game: Game, tracks: Sequence[Track], named: Sequence[str], *, over: bool) -> Proposal | None:
    """The rest of the round, if the tiles shown account for it. `named` is who showed, in order."""
    if not tracks or not game.table or Kind.HAND not in game.traits.events:
        return None
    playing = game.phase is Phase.PLAYING
    named = [name for name in dict.fromkeys(named) if playing or name in game.to_show]
    most = len(game.seated) if playing else len(game.to_show)
    if playing and len(named) == most - 1 and game.last_player not in named:
        most -= 1
    groups = gather(tracks, most)
    if len(groups) < len(named):
        groups = _by_arrival(tracks, len(named)) or groups
    ending = _likely_ending(game, len(groups), named, over=over) if playing else _Ending(Answer(), game)
    if ending is None or ending.game.phase is not Phase.SHOWING:
        return None
    owners = _owners(ending.game, groups, named, over=over)
    if not owners:
        return None
    values = likeliest_tiles(ending.game, tracks)
    answers = [_with_hands(ending, dict(zip(names, groups, strict=False)), values) for names in owners]
    scores = [answer.after(game).scores for answer in answers]
    ask, tiles = ending.ask, tuple(map(tile_of, tracks))
    if any(track.cut for track in tracks):
        ask = Ask.HAND_CUT
    elif doubtful := tuple(tile for tile, chance in values.values() if chance < SURE_TILE):
        ask, tiles = Ask.UNCLEAR, doubtful
    elif any(other != scores[0] for other in scores):
        ask = Ask.WHOSE_HAND
    elif not _sizes_agree(game if ending.answer.undo == 0 else ending.game, ending.game, owners[0], groups):
        ask = Ask.HAND_SIZES
    if playing and not (over or named or _sizes_agree(game, ending.game, owners[0], groups)):
        return None  # Stray tiles, most likely.
    ids = tuple(sorted(track.id for track in tracks))
    return Proposal(
        "hands " + " ".join(map(str, ids)),
        answers[0],
        ask,
        tiles,
        tuple(answers[1:]),
        confirm=True,
        tentative=not over,
        lasting=True,
        tracks=ids,
        since=arrival(groups[0]),
    )


def _owners(game: Game, groups: list[Group], named: Sequence[str], *, over: bool) -> list[tuple[str, ...]]:
    """Whose each group may be, likeliest first; nothing while a hand is still to come."""
    due = list(game.to_show)
    if len(groups) < len(due) and game.went_out in due:
        due.remove(game.went_out)  # With no penalty tiles to show.
    if len(groups) == 1 < len(due) and game.only_total_matters:
        held = sum(game.hand_sizes[name] for name in due)
        complete = len(groups[0]) >= held or (over and len(groups[0]) >= len(due))
        return [(next((name for name in named if name in due), due[0]),)] if complete else []
    if len(groups) != len(due):
        return []
    named = [name for name in named if name in due]
    rest = [name for name in due if name not in named]
    times = [arrival(group) for group in groups]
    in_turn = all(later - earlier > SAME_MOMENT for earlier, later in pairwise(times))
    fixed, free = (tuple(named), rest) if in_turn else ((), named + rest)
    orders = [fixed + order for order in islice(permutations(free), 5040)]
    fitting = [order for order in orders if _sizes_agree(game, game, order, groups)]
    return (fitting or orders)[:_MOST_ARRANGEMENTS]


def _sizes_agree(before: Game, game: Game, owners: Sequence[str], groups: list[Group]) -> bool:
    """Unreported draws make a hand larger than the log says, but nothing makes it smaller."""
    sizes = game.hand_sizes
    if game.went_out is not None and _plays_short(before, game.went_out):
        return False
    if len(groups) < len(game.to_show) - (game.went_out in game.to_show):
        return len(groups[0]) >= sum(sizes[name] for name in game.to_show)
    exact = game.traits.drawing is Drawing.NEVER
    counts = [(len(group), sizes[name]) for name, group in zip(owners, groups, strict=True)]
    return all(shown == held if exact else shown >= held for shown, held in counts)


def _plays_short(game: Game, player: str) -> bool:
    """Whether fewer plays were credited to the player than it takes to go out."""
    return sum(laid.player == player for laid in game.table) < game.deal


def _with_hands(ending: _Ending, hands: dict[str, Group], values: dict[int, tuple[Tile, float]]) -> Answer:
    events = list(ending.answer.events)
    for name in ending.game.to_show:
        tiles = tuple(values[track.id][0] for track in hands.get(name, ()) if track.id in values)
        events.append(Event(Kind.HAND, name, tiles, number=None if tiles else 0))
    return Answer(tuple(events), ending.answer.undo)


def cleared(game: Game, since: float) -> Proposal:
    """The table is empty, and the log is still in mid-round."""
    void, laid = Answer((Event(Kind.VOID),)), tuple(each.tile for each in game.table)
    if len(laid) <= 2 and all(event.kind is Kind.PLAY for event in game.events[-len(laid) :]):
        return Proposal(
            f"cleared {since}", Answer(undo=len(laid)), Ask.TAKEN_BACK, laid, (void,), since=since
        )
    if Kind.HAND in game.traits.events or game.last_player is None:
        return Proposal(f"cleared {since}", void, Ask.HANDS_MISSING, since=since)
    answers = [Answer((Event(Kind.DOMINO, game.last_player),))]
    if Kind.BLOCKED in game.allowed():
        answers.insert(
            len(answers) * (game.hand_sizes[game.last_player] == 0), Answer((Event(Kind.BLOCKED),))
        )
    return Proposal(
        f"cleared {since}", answers[0], Ask.WHO_WENT_OUT, choices=(*answers[1:], void), since=since
    )


def blocked(game: Game) -> Proposal | None:
    """The table proves a block when every tile that would fit is already on it."""
    last = game.last_player
    if last is None or not game.hand_sizes[last] or Kind.BLOCKED not in game.allowed():
        return None
    if any(trial.legal_plays(name) for _, trial, name in turns(game)):
        return None
    return Proposal(
        f"blocked {len(game.events)}", Answer((Event(Kind.BLOCKED),)), confirm=True, tentative=True
    )
