"""The thresholds of the hands stage. A width is a tile's width, and a level is one of a pixel's 255."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FindingThresholds:
    faintest_hand: float = 0.3  # the network's chance, under which a peak is no hand
    faintest_change: int = 14  # levels in a pixel of the thumbnail, whose noise is averaged to under 5
    fewest_changes: int = 90  # of the thumbnail's numbers, for another search: a hand moved by a pixel
    plain_movement: int = 600  # the same, soon after a search: a hand moved by half its length
    longest_gap: float = 3  # seconds between two frames; in more, a whole reach can pass unseen
    soon: float = 0.3  # seconds; one frame at 5 a second


@dataclass(frozen=True)
class TripThresholds:
    longest_stride: float = 18  # widths that fingertips may move between two frames
    seat_scatter: float = 16  # widths between two frames' estimates of one seat, at most
    lost_after: float = 0.5  # seconds for which a hand may be missed, as when it is blurred or hidden
    shortest_reach: float = 2.5  # widths out or back; an idle hand, or its estimate, wanders less
    motionless: float = 0.8  # widths within which a hand is taken not to have moved
    resting_after: float = 2.5  # seconds; a hand that lays a tile, or hovers over one, rests for less
    reaches_kept: float = 15  # seconds; the tracker may miss views, and a turn seldom takes longer


@dataclass(frozen=True)
class TouchThresholds:
    around_the_tips: float = 5  # widths in which a hand may leave tiles, as when it lays out several
    remembered: float = 6  # seconds for which the hand, or its arm, may go on hiding them


@dataclass(frozen=True)
class CreditThresholds:
    remembered: float = 10  # seconds of frames, in which a tile that is read late may have come
    grip: float = 2  # widths from the fingertips to the middle of a held tile, as a rule
    grip_tails: float = 3  # as a Student's distribution has; the fewer, the slower the fit falls off
    in_plain_view: float = 0.8  # chance that nobody covers a place, for its colours to be trusted
    with_the_table: float = 0.9  # the quantile of a place's difference from its tile, at which it was bare
    faintest_tile: float = 0.05  # of the light, by which a place must change for a tile to have come
    clear_frame: float = 2  # log odds that a frame gives, when it plainly shows the place with or without it
    covered_frame: float = 0.2  # log odds that a covered place has its tile: the first hand there brought it
    between_frames: float = 0.3  # odds that a hand beside an uncovered place gets there before the next frame
    hidden_hand: float = 0.3  # odds that a hand which is missed in a frame is at a place that is covered
    hidden_frames: int = 2  # before and after a frame, in which a hand must show to count as hidden in it
    unseen_hand: float = 0.003  # odds for each frame that the tile came with no hand in sight
    read_within: float = 2  # seconds in which the odds that a tile has lain unread fall by a factor of e
    beside: float = 3  # widths around a tile that are searched when it is read
    in_sight: float = 0.5  # chance of cover under which a place was searched along with its neighbour
    read_together: float = 0.7  # seconds within which tiles that came together are all read
    same_seat: float = 9  # widths between the origins of two reaches that are not rivals for a tile
    least_chance: float = 0.25  # from which a tile is given an arm, with that chance
    away: float = 3  # seconds out of sight; a line that is pushed along is found again sooner
    same_place: float = 0.8  # widths within which a tile that was covered is where it was


FINDING = FindingThresholds()
TRIPS = TripThresholds()
TOUCHES = TouchThresholds()
CREDIT = CreditThresholds()
