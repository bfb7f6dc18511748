"""What a reconciled store lacks. The newest ledger says what there should be, so nothing is lost unsaid."""

from collections.abc import Iterable, Sequence

from firmware.store import tables
from firmware.store.checksums import checksum
from firmware.store.kept import KeptGame, Reconciled
from firmware.store.sources import Role, Source
from firmware.store.tables import Table


def report_losses(result: Reconciled, sources: Sequence[Source]) -> None:
    """Note in the result's report whatever a store, its mirror and its copies could not give."""
    report = result.report
    accounted_for = result.games.keys() | result.deletions.keys()
    report.lost = [number for number in range(1, result.last_game + 1) if number not in accounted_for]

    with_ledgers = [source for source in sources if source.ledger is not None]
    last_revision = max(map(Source.highest_revision, with_ledgers), default=0)
    newest = [source for source in with_ledgers if source.highest_revision() == last_revision]
    only_copies_say_how_far = all(source.role is Role.COPY for source in newest)
    if only_copies_say_how_far or last_revision < result.revision:
        report.unknown_after = result.last_game

    def adds_up(table: Table, rows: Iterable[Sequence[object]]) -> bool:
        return _adds_up(table, rows, newest, sources)

    report.preferences_lost = not adds_up(Table.PREFERENCES, result.preferences.values())
    report.renamings_lost = bool(newest) and not adds_up(Table.RENAMINGS, result.renamings)
    has_every_game = adds_up(Table.GAMES, (tables.game_row(kept.latest) for kept in result.games.values()))
    for number, kept in sorted(result.games.items()):
        if _is_whole_in_the_store(kept, newest):
            continue  # Whatever a copy says of it, an earlier rebuild has told already.
        is_vouched_for = has_every_game or any(source in newest for source in kept.sources)
        is_the_latest_version = kept.merit.revision == kept.latest.revision
        lacks_actions = kept.merit.sound_actions < kept.latest.length
        if lacks_actions:
            report.cut.append(number)
        elif not (is_vouched_for and is_the_latest_version):
            report.doubtful.append(number)
        elif not kept.merit.is_intact:
            # Its moves are all there, but not where its tiles lay.
            report.forgotten.append(number)


def _is_whole_in_the_store(kept: KeptGame, newest: Sequence[Source]) -> bool:
    source = kept.best_source
    is_a_sound_store = source.role is Role.STORE and Table.GAMES in source.complete
    return is_a_sound_store and source in newest and kept.merit.is_intact


def _adds_up(
    table: Table, rows: Iterable[Sequence[object]], newest: Sequence[Source], sources: Sequence[Source]
) -> bool:
    """Whether these rows are all that the table had at the newest ledger."""
    complete_in = [source for source in newest if table in source.complete]
    if any(source.role is not Role.MIRROR for source in complete_in):
        return True
    for source in newest:
        if source.ledger is not None and source.has_checksums:
            return sum(map(checksum, rows)) == source.ledger.totals[table]
    # Without checksums, a sound mirror and a sound copy hold everything between them.
    has_sound_copy = any(table in source.complete for source in sources if source.role is Role.COPY)
    return has_sound_copy and bool(complete_in)
