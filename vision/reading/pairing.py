"""Other ways to pair the halves that a search has found, where one is left over or a tile is in doubt."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from vision.reading.classifier import Classification
from vision.reading.detector import Peak
from vision.reading.encoding import HIDDEN, Kind
from vision.reading.evidence import CLEAR_HALF, FAIR_PEAK, STRONG_PEAK, explains
from vision.reading.packing import clear_of
from vision.reading.pose import Pose
from vision.reading.search import Search

_MOST_PASSES = 8
_STRETCHES = (0.78, 1.28)  # of a doubtful tile's length
_TOO_LONG = 1.1  # times the length of the tiles nearby
_NEARBY = 6  # tile widths
_WELL_PAIRED = 0.01  # the classifier's chance that a tile is really halves of two


def try_other_pairings(search: Search) -> None:
    """First with what the search has, and again if its faint peaks bring more."""
    if search.is_out_of_patience:
        return
    _pair_again(search)
    if search.try_faint_peaks():
        _pair_again(search)


def _pair_again(search: Search) -> None:
    for _ in range(_MOST_PASSES):
        if search.is_out_of_patience or not _try_cheapest_guesses(search):
            return


def _try_cheapest_guesses(search: Search) -> bool:
    """Classify each kind of guess, the cheapest first, until one may be a tile. Says whether one did."""
    for guesses in (_near_doubts, _for_leftovers, _every_pairing, _rival_peaks, _through_runs, _shortened):
        if search.consider_likely(guesses(search)):
            return True
    # A guess of another colour, or with one half unseen, is mostly bare table, so it comes last.
    faintest = STRONG_PEAK if search.knows_colour else FAIR_PEAK
    return search.consider(_for_leftovers(search, faintest))


def _pairs(search: Search, halves: Iterable[Peak], partners: Iterable[Peak]) -> Iterator[Pose]:
    """A tile for each of the halves with each partner that lies edge to edge with it."""
    for one, other in product(halves, partners):
        step = other.pose.center - one.pose.center
        are_neighbours = 0.65 * one.pose.width < abs(step) < 1.6 * one.pose.width
        if not are_neighbours:
            continue
        middle = (one.pose.center + other.pose.center) / 2
        pose = search.guide(one.pose).placed(middle, step)
        meet_at_a_corner = abs(step) >= 1.37 * abs(pose.along)
        if not meet_at_a_corner:
            yield pose


def _near_doubts(search: Search) -> Iterator[Pose]:
    """Guesses for the halves that no clear tile explains, and for the candidates that are in doubt."""
    loose = search.evidence.loose_halves(search.settled())
    yield from _pairs(search, loose, loose)
    if loose:
        yield from _lines_continued(search.known, loose)
    for candidate in search.candidates:
        yield from clear_of(_slid_off_the_table(candidate), search.known)
    for candidate in search.candidates:
        yield from _other_shapes(search, candidate)


def _lines_continued(tiles: Sequence[Pose], loose: Sequence[Peak]) -> Iterator[Pose]:
    """A line goes on from a known tile at that tile's pitch. These are the next tiles, on a loose half."""
    for tile, step in product(tiles, (-2, 2)):
        onward = Pose(tile.at(step, 0), tile.along, tile.across)
        if any(explains(onward, half) for half in loose):
            yield onward


def _slid_off_the_table(candidate: Classification) -> Iterator[Pose]:
    """A doubtful tile with pips on one half only may be half a tile and half bare table. Slide it along."""
    first_has_pips, second_has_pips = (value not in (0, HIDDEN) for value in candidate.pips)
    is_doubtful = candidate.kinds[Kind.NOTHING] < 0.9 and candidate.tile < 0.7
    if is_doubtful and first_has_pips != second_has_pips:
        pose = candidate.pose
        yield pose.moved(1, -pose.along if first_has_pips else pose.along)


def _other_shapes(search: Search, candidate: Classification) -> Iterator[Pose]:
    """A doubtful face may only have been squashed or stretched."""
    may_be_a_face = candidate.kinds[Kind.FACE] > 0.2 and not candidate.plain
    if not may_be_a_face or candidate in search.clear:
        return
    pose = candidate.pose
    yield search.reshaped(pose)
    networks_disagree = candidate.kinds[Kind.NOTHING] > 0.5 and search.support(candidate) > CLEAR_HALF
    if networks_disagree:
        for stretch in _STRETCHES:
            yield Pose(pose.center, pose.along * stretch, pose.across / stretch)


def _for_leftovers(search: Search, faintest: float = FAIR_PEAK) -> Iterator[Pose]:
    """Tiles that point each way from a half that is in no tile. Its partner may be unseen, or mispaired."""
    kept = [candidate.pose for candidate in search.kept]
    leftovers = search.evidence.loose_halves(kept, faintest)
    pinned = _pinned(search)
    for half in leftovers:
        guide = search.guide(half.pose)
        axes = [guide.along, guide.across]
        twist = (half.pose.along / guide.along) ** 4  # A quarter turn is no twist.
        lies_askew = abs(twist.imag) > 0.7 * abs(twist)
        if lies_askew:
            axes += [half.pose.along, half.pose.across]
        for axis, sign in product(axes, (-1, 1)):
            step = axis * sign
            partner_is_taken = any(tile.covers(half.pose.center + step) for tile in pinned)
            if not partner_is_taken:
                yield guide.placed(half.pose.center + step / 2, step)


def _every_pairing(search: Search) -> Iterator[Pose]:
    """If a strong half is still in no tile, pair all halves afresh. This is the dearest kind of guess."""
    kept = [candidate.pose for candidate in search.kept]
    if search.evidence.loose_halves(kept, STRONG_PEAK):
        unpinned = search.evidence.loose_halves(_pinned(search))
        yield from _pairs(search, unpinned, unpinned)


def _rival_peaks(search: Search) -> Iterator[Pose]:
    """Two tiles that lie side by side also look like two that lie the other way."""
    beyond_doubt = [each.pose for each in search.kept if each.kinds[Kind.STRADDLE] < _WELL_PAIRED]
    if len(beyond_doubt) == len(search.kept):
        return
    peaks = (peak.pose for peak in search.evidence.tiles if peak.heat >= FAIR_PEAK)
    of_right_size = (pose for pose in peaks if search.evidence.fits(pose.width))
    yield from map(search.reshaped, clear_of(of_right_size, beyond_doubt))


def _through_runs(search: Search) -> Iterator[Pose]:
    """A seam can look just like a divider, and then a run of clear tiles is paired off by one.

    That leaves a half over at each end. So it is paired with its neighbours, even those that are taken. If
    that gives a clear tile, the half that this sets free is paired in turn.
    """
    kept = [each.pose for each in search.kept]
    rivals = [each.pose for each in search.clear if each not in search.kept]
    unrivalled = list(clear_of(kept, rivals))
    left_over = search.evidence.loose_halves([*unrivalled, *rivals], STRONG_PEAK)
    if left_over:
        yield from _pairs(search, left_over, search.evidence.loose_halves(explained=[]))


def _shortened(search: Search) -> Iterator[Pose]:
    """With no divider, a stretched pose takes in its neighbours' pips, and can still read as a clear tile.

    So in a photo, which has no later frame to mend that, a long tile is tried in the shape of the one
    nearby that the detector saw best.
    """
    if search.is_followed or not search.evidence.look.undivided:
        return
    faces = search.faces()
    for face in faces:
        reach = _NEARBY * face.pose.width
        nearby = [each for each in faces if abs(each.pose.center - face.pose.center) < reach]
        best_seen = max(nearby, key=search.support)
        pose = best_seen.pose.placed(face.pose.center, face.pose.along)
        is_too_long = abs(face.pose.along) > _TOO_LONG * abs(pose.along)
        if is_too_long:
            # Its middle may be in the right place, or only one of its tips.
            excess = face.pose.along - pose.along
            yield from (pose.moved(1, shift) for shift in (0, -excess, excess))


def _pinned(search: Search) -> list[Pose]:
    """The clear tiles that have a divider. Without one, a whole run may be paired off by one."""
    return [each.pose for each in search.kept if each in search.clear and each.divider > 0.8]
