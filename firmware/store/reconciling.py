"""The one routine that makes a single history of several sources.

Start-up, a copy's check, a rebuild, an upgrade, a backup and a restore all use it, and differ only in
the sources that they give and in where they write the result.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from firmware.store import matching
from firmware.store.kept import KeptGame, Reconciled
from firmware.store.losses import report_losses
from firmware.store.names import are_distinct, names_today, seated_as
from firmware.store.namesakes import Namesakes, Seat, seats_of
from firmware.store.rows import HIGHEST_NUMBER, Deletion, Heading
from firmware.store.sources import Role, Source, Version
from firmware.store.tables import Table

Twins = dict[int, KeptGame]
"""From the number of a version in its source to the game that it is a version of."""


def reconcile(sources: Sequence[Source]) -> Reconciled:
    """Keep each game's longest sound history, and both sides of a fork.

    The first source is the one that is being mended or added to, and wins a tie. A backup comes last,
    and is only for adding to a store that is known to be sound: no loss is looked for then.
    """
    own = [source for source in sources if source.role is not Role.BACKUP]
    reconciler = _Reconciler()
    reconciler.take_own(own)
    if sources[-1].role is Role.BACKUP:
        reconciler.take_backup(sources[-1])
    else:
        report_losses(reconciler.result, own)
    reconciler.report_gains(sources[0])
    return reconciler.result


class _Reconciler:
    def __init__(self) -> None:
        self.result = Reconciled()
        self._families: dict[str, list[KeptGame]] = defaultdict(list)
        """By identity. A family has several games only after a fork."""
        self._deletions: dict[int, list[tuple[Deletion, Source]]] = defaultdict(list)
        self._renamed: set[KeptGame] = set()
        """Games of ours in which somebody takes the name that a backup has for them."""

    def take_own(self, sources: Sequence[Source]) -> None:
        """Take in a store, its mirror and its copies, which share their numbers and their revisions."""
        for source in sources:
            self._take_all_but_games(source)
        self.result.renamings = sorted({renaming for source in sources for renaming in source.renamings})
        for source in sources:
            self._take_games(source)
        self._settle_deletions()

    def _take_all_but_games(self, source: Source) -> None:
        result = self.result
        numbers = [version.heading.game.id for version in source.versions]
        for deletion in _deletions_of(source):
            self._deletions[deletion.game].append((deletion, source))
            numbers.append(deletion.game)
        for preference in source.preferences:
            known = result.preferences.get(preference.key)
            if known is None or known.revision < preference.revision:
                result.preferences[preference.key] = preference
        if source.ledger is not None:
            numbers.append(source.ledger.last_game)
        result.last_game = max([result.last_game, *numbers])
        result.revision = max(result.revision, source.highest_revision())

    def _take_games(self, source: Source) -> None:
        def is_same_game(kept: KeptGame, version: Version) -> bool:
            number = version.heading.game.id
            # A game has another number only if an earlier rebuild found its own taken.
            if kept.number != number and number not in self.result.games:
                return False
            if matching.are_one_history(kept.version, version):
                return True
            return matching.garbled_one(kept.version, version) is not None

        not_deleted = [version for version in source.versions if not self._was_deleted(version)]
        twins = _paired(not_deleted, self._family_of, is_same_game)
        for version in not_deleted:
            number = version.heading.game.id
            names = version.heading.names
            if number in twins:
                twins[number].consider(version, source, names)
            elif number in self.result.games:
                other_side = self._add(version, source, self.result.last_game + 1, names)
                other_side.imported = True  # It has the highest number, but must not be the game in play.
            else:
                self._add(version, source, number, names)

    def _was_deleted(self, version: Version) -> bool:
        heading = version.heading
        for deletion, source in self._deletions.get(heading.game.id, ()):
            # A file in an earlier format was written before any in today's, so it cannot know that game.
            could_know_it = source.has_checksums or not version.has_checksums
            is_of_this_game = deletion.identity in ("", heading.game.identity)
            came_after_it = deletion.revision >= heading.revision
            if could_know_it and is_of_this_game and came_after_it:
                return True
        return False

    def _settle_deletions(self) -> None:
        """Keep the latest deletion of each number, unless a game has been given that number since."""
        for number, noted in self._deletions.items():
            if number not in self.result.games:
                deletions = [deletion for deletion, _ in noted]
                latest = max(deletions, key=lambda deletion: (deletion.revision, deletion.identity))
                self.result.deletions[number] = latest

    def take_backup(self, backup: Source) -> None:
        """Add or extend games from a backup, and delete none.

        Its numbers may be another store's, so its games are known by their identities or their moves.
        """
        twins = self._twins_of(backup)
        their_names = (name for version in backup.versions for name in version.heading.names)
        namesakes = Namesakes(self._shared_seats(backup, twins), their_names)
        self.result.report.names = namesakes.names_here
        for version in backup.versions:
            number = version.heading.game.id
            names = tuple(map(namesakes.here, version.heading.names))
            if not are_distinct(names):
                names = version.heading.names
            kept = twins.get(number)
            if kept is None:
                is_free = self.result.last_game < number <= HIGHEST_NUMBER
                kept = self._add(version, backup, number if is_free else self.result.last_game + 1, names)
            else:
                our_names = self._settle_names(kept, version.heading, namesakes)
                if kept.version.heading.game.identity == version.heading.game.identity:
                    kept.consider(version, backup, seated_as(names, our_names))
            self.result.backup_numbers[number] = kept.number

    def _twins_of(self, backup: Source) -> Twins:
        """Pair the backup's games with ours: by identity, and then by moves, for those that were imported."""

        def is_same_game(kept: KeptGame, version: Version) -> bool:
            same_people = matching.have_same_newcomers(kept.version.heading, version.heading)
            return same_people and matching.are_one_history(kept.version, version)

        def is_same_record(kept: KeptGame, version: Version) -> bool:
            return matching.are_one_record(kept.version, version, self.result.renamings)

        def with_a_like_record(heading: Heading) -> Sequence[KeptGame]:
            return by_record[matching.record_key(heading)]

        twins = _paired(backup.versions, self._family_of, is_same_game)
        taken = set(twins.values())
        by_record = defaultdict(list)
        for kept in self.result.games.values():
            if kept not in taken:
                by_record[matching.record_key(kept.version.heading)].append(kept)
        unpaired = [version for version in backup.versions if version.heading.game.id not in twins]
        return twins | _paired(unpaired, with_a_like_record, is_same_record)

    def _shared_seats(self, backup: Source, twins: Twins) -> Iterator[Seat]:
        """The seats of the games that both sides know, which include forks and games deleted here."""
        deleted = {deletion.identity: deletion for deletion in self.result.deletions.values()}
        for version in backup.versions:
            game = version.heading.game
            if game.id in twins:
                our_names = self._names_today(twins[game.id])
            elif game.identity in self._families:
                before_the_fork = len(game.players)
                our_names = self._names_today(self._families[game.identity][0])[:before_the_fork]
            elif game.identity in deleted:
                deletion = deleted[game.identity]
                our_names = names_today(deletion.names, deletion.revision, self.result.renamings)
            else:
                continue
            yield from seats_of(version.heading, our_names)

    def _settle_names(self, kept: KeptGame, theirs: Heading, namesakes: Namesakes) -> tuple[str, ...]:
        """Returns what the people of our game are called from now on."""
        today = self._names_today(kept)
        settled = tuple(map(namesakes.name_for, seats_of(theirs, today)))
        names = seated_as(today, settled)
        if names != today:
            kept.names = names
            self._renamed.add(kept)
        return names

    def _names_today(self, kept: KeptGame) -> tuple[str, ...]:
        return names_today(kept.names, kept.version.heading.revision, self.result.renamings)

    def _family_of(self, heading: Heading) -> Sequence[KeptGame]:
        return self._families.get(heading.game.identity, ())

    def _add(self, version: Version, source: Source, number: int, names: tuple[str, ...]) -> KeptGame:
        kept = KeptGame(
            number=number,
            imported=version.heading.game.imported,
            version=version,
            names=names,
            best_source=source,
            sources=[source],
            latest=version.heading,
        )
        family = self._families[version.heading.game.identity]
        met_elsewhere = [other for other in family if other.sources[0] is not source]
        if met_elsewhere:
            self.result.report.forks.append((met_elsewhere[0].number, number))
        family.append(kept)
        self.result.games[number] = kept
        self.result.last_game = max(self.result.last_game, number)
        return kept

    def report_gains(self, first: Source) -> None:
        """Note what the other sources have added to the first."""
        report = self.result.report
        for number, kept in sorted(self.result.games.items()):
            if first not in kept.sources:
                report.added.append(number)
            elif kept.best_source is not first or kept in self._renamed:
                report.extended.append(number)


def _deletions_of(source: Source) -> list[Deletion]:
    """The deletions that a source notes. If it has all its games, each gap in their numbers is one too."""
    has_all_games = source.role is not Role.MIRROR and Table.GAMES in source.complete
    if source.ledger is None or not has_all_games:
        return source.deletions
    known = {version.heading.game.id for version in source.versions}
    known.update(deletion.game for deletion in source.deletions)
    unused = [number for number in range(1, source.ledger.last_game + 1) if number not in known]
    return source.deletions + [Deletion(number, "", (), source.ledger.revision) for number in unused]


def _paired(
    versions: Sequence[Version],
    candidates: Callable[[Heading], Sequence[KeptGame]],
    is_same: Callable[[KeptGame, Version], bool],
) -> Twins:
    """Pair versions with kept games, one to one. Those that have the same number are tried first."""
    twins: Twins = {}
    taken: set[KeptGame] = set()

    def pair(version: Version, *, same_number: bool) -> None:
        number = version.heading.game.id
        for kept in candidates(version.heading):
            is_to_try = kept not in taken and (kept.number == number) == same_number
            if is_to_try and is_same(kept, version):
                twins[number] = kept
                taken.add(kept)
                return

    for version in versions:
        pair(version, same_number=True)
    for version in versions:
        if version.heading.game.id not in twins:
            pair(version, same_number=False)
    return twins
