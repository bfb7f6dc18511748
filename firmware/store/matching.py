"""Whether two versions are of one game, whatever its players are called in each."""

from collections.abc import Hashable, Sequence

from firmware.store.dates import Dating, dates_agree
from firmware.store.names import NewNames, key_of, names_today, seated_as
from firmware.store.results import Result
from firmware.store.rows import Action, Heading, Renaming, StoredGame, lines_of
from firmware.store.sources import Version
from scoring import ScoringError


def have_same_actions(ours: Heading, theirs: Heading) -> bool:
    """By their checksums alone. A no means only that they must be read."""
    return (ours.length, ours.digest) == (theirs.length, theirs.digest)


def are_one_history(ours: Version, theirs: Version) -> bool:
    """For versions of one identity: whether one goes on from the other. If not, the game has forked."""
    if have_same_actions(ours.heading, theirs.heading):
        return True
    pairs = zip(ours.read().whole.actions, _actions_named_as(theirs, ours), strict=False)
    return all(our_action == their_action for our_action, their_action in pairs)


def have_same_newcomers(ours: Heading, theirs: Heading) -> bool:
    """Whether the same people joined both versions. If not it is a fork, though it looks like a renaming."""
    seated = len(ours.game.players)
    pairs = zip(ours.first_names[seated:], theirs.first_names[seated:], strict=False)
    return all(key_of(our_name) == key_of(their_name) for our_name, their_name in pairs)


def record_key(heading: Heading) -> Hashable:
    """What a game and an import of its record have in common, and few other games do."""
    game = heading.game
    return game.game, frozenset(game.options.items()), tuple(game.result.scores.values())


def are_one_record(ours: Version, theirs: Version, renamings: Sequence[Renaming]) -> bool:
    """Whether two versions with one `record_key` are the same game, by their dates, players and moves.

    A record carries no identity, so that is the only way to know a game that was imported.
    """
    our_game = ours.heading.game
    their_game = theirs.heading.game
    datings = {our_game.dating, their_game.dating}
    both_were_played_live = datings == {Dating.CLOCK}
    if both_were_played_live or _are_of_other_dates(our_game, their_game):
        return False
    seats = zip(_aliases(ours.heading, renamings), _aliases(theirs.heading, ()), strict=False)
    same_person = [bool(our_aliases & their_aliases) for our_aliases, their_aliases in seats]
    # An export has the very minute at which its game began, but no trace of a renaming.
    one_is_the_others_export = datings == {Dating.CLOCK, Dating.TIME} and any(same_person)
    if not (all(same_person) or one_is_the_others_export):
        return False
    return lines_of(ours.read().whole.actions) == lines_of(_actions_named_as(theirs, ours))


def garbled_one(first: Version, second: Version) -> Version | None:
    """Of two versions of a game that contradict each other, the one that damage has changed, if that shows.

    Without checksums, it shows as a log that does not lead to the result that is stored with it.
    """
    if first.has_checksums and second.has_checksums:
        return None
    if are_one_history(first, second) and not _have_other_results(first.heading, second.heading):
        return None
    garbled = [version for version in (first, second) if not (version.has_checksums or _replays(version))]
    return garbled[0] if len(garbled) == 1 else None


def _have_other_results(first: Heading, second: Heading) -> bool:
    """Whether the same number of actions has led to other figures."""
    if first.length != second.length:
        return False
    same_options = first.game.options == second.game.options
    return not same_options or _figures(first.game.result) != _figures(second.game.result)


def _figures(result: Result) -> list[list[int]]:
    return [list(points.values()) for points in (result.scores, *result.rounds)]


def _replays(version: Version) -> bool:
    game, actions, *_ = version.read().whole
    try:
        replayed = game.before_its_first_event().after(*lines_of(actions))
    except ScoringError:
        return False
    return _figures(Result.of(replayed)) == _figures(game.result)


def _are_of_other_dates(ours: StoredGame, theirs: StoredGame) -> bool:
    both_are_dated = Dating.NONE not in (ours.dating, theirs.dating)
    return both_are_dated and not dates_agree(ours.date, theirs.date)


def _actions_named_as(theirs: Version, ours: Version) -> list[Action]:
    names = theirs.heading.names
    return NewNames(names, seated_as(names, ours.heading.names)).actions(theirs.read().whole.actions)


def _aliases(heading: Heading, renamings: Sequence[Renaming]) -> list[set[str]]:
    """For each seat, the keys of the names that its player is known to have had."""
    today = names_today(heading.names, heading.revision, renamings)
    first = heading.first_names or heading.names
    return [set(map(key_of, names)) for names in zip(first, heading.names, today, strict=False)]
