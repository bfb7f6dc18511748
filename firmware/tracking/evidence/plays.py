"""The facts of a round's play, in order: first those that the log holds, then what has been seen since."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from firmware.tracking.evidence.facts import Appeared, Fact, PassShown, Said
from firmware.tracking.evidence.ledger import play_ids
from firmware.tracking.evidence.log import LAYING, MISSED_TURNS, round_start
from firmware.tracking.evidence.order import with_other_orders
from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.evidence.suspicions import suspicions_about
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.thresholds import CHANCES
from scoring import STAR, Event, Kind, Shape

_UNDER_WAY = 3  # tiles, from which a layout is surely no false start


def facts_of_layout(
    snapshot: Snapshot, loose: Sequence[KnownTrack], passes: Sequence[PassShown], *, opener_stands: bool
) -> list[Fact]:
    """For a line, a tree, trains or several lines. `opener_stands` is as in `Ledger`."""
    facts = list(logged_facts(snapshot))
    if facts and isinstance(facts[0], Said) and not opener_stands:
        facts[0] = replace(facts[0], is_unseen_opener=True)
    has_own_lines = snapshot.game.shape is Shape.OWN_LINES
    if len(snapshot.tied) >= _UNDER_WAY and not has_own_lines:
        may_matter = _joined_to_layout(snapshot, loose)
    else:
        may_matter = list(loose)
    timed: list[tuple[float, Fact]] = [(track.clues.came_at, Appeared(track=track)) for track in may_matter]
    timed += [(shown.time, shown) for shown in passes]
    facts += [fact for _, fact in sorted(timed, key=lambda pair: pair[0])]
    return with_other_orders(_with_surroundings(facts, loose, has_own_lines=has_own_lines))


def logged_facts(snapshot: Snapshot) -> Iterator[Fact]:
    """The round's events. Missed turns that nobody told belong to the play that they were inferred from."""
    events = snapshot.game.events[round_start(snapshot.game) :]
    plays = iter(play_ids(event.tile for event in events if event.kind in LAYING and event.tile != STAR))
    unseen_turns: list[Event] = []
    taken_back: KnownTrack | None = None  # the latest play, if its tile has left the table
    for event in events:
        camera_cannot_see_it = event.kind in MISSED_TURNS or STAR in event.tiles
        if camera_cannot_see_it:
            unseen_turns.append(event)
            continue
        track = snapshot.tied.get(next(plays)) if event.kind in LAYING else None
        untold = track.testimony.untold_passes if track else 0
        told = max(0, len(unseen_turns) - untold)  # The first so many are facts of their own.
        passes_were_inferred = track is not None and not _a_person_had_a_say(track)
        for each in unseen_turns[:told]:
            name_is_a_guess = passes_were_inferred and each.kind is Kind.PASS
            yield Said(logged=(each,), after=taken_back, name_is_a_guess=name_is_a_guess)
        if track:
            yield Appeared(track=track, logged=(*unseen_turns[told:], event), version=track.version)
            taken_back = track if track.clues.is_gone else None
        elif event.kind in LAYING:
            yield Said(logged=(event,))
            taken_back = None
        else:
            yield Said(logged=(event,), after=None if event.kind is Kind.ADJUST else taken_back)
        unseen_turns = []
    for each in unseen_turns:
        yield Said(logged=(each,), after=taken_back)


def _a_person_had_a_say(track: KnownTrack) -> bool:
    """Whether people were pressing their passes when this tile came, or have vouched for it."""
    return track.clues.passes_were_pressed or track.testimony.is_certain


def _joined_to_layout(snapshot: Snapshot, loose: Sequence[KnownTrack]) -> list[KnownTrack]:
    """The loose tracks that lie near the layout, or near another of these."""
    apart = set(loose)
    to_visit = list(snapshot.tied.values())
    while to_visit:
        neighbours = apart.intersection(to_visit.pop().contacts)
        apart -= neighbours
        to_visit += neighbours
    return [track for track in loose if track not in apart]


def _with_surroundings(
    facts: list[Fact], loose: Collection[KnownTrack], *, has_own_lines: bool
) -> list[Fact]:
    """The same facts, each tile's with what lies around it."""
    listed = {fact.track for fact in facts if fact.track}
    surely_tiles = {
        track for track in listed if track not in loose or track.reading.confidence > CHANCES.clear
    }

    seen = [fact.track for fact in facts if fact.track in surely_tiles and fact.track.is_plainly_there]
    suspicions = suspicions_about(seen)

    def described(fact: Appeared) -> Appeared:
        track = fact.track
        neighbours = listed.intersection(track.contacts)
        has_company = bool(neighbours) if track in surely_tiles else not surely_tiles.isdisjoint(neighbours)
        is_a_line_of_its_own = has_own_lines and bool(fact.logged)
        alongside = (other for other, contact in track.contacts.items() if contact.is_alongside)
        return replace(
            fact,
            version=track.version,
            is_lone=track.clues.was_tried or not (has_company or is_a_line_of_its_own),
            is_in_a_hand=track in loose and any(other in loose for other in alongside),
            suspicion=suspicions.get(track),
        )

    return [described(fact) if isinstance(fact, Appeared) else fact for fact in facts]
