"""The thresholds of reading tiles, and of keeping their tracks. A width is a tile's width."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadingThresholds:
    beyond_doubt: float = 0.99  # confidence; dots on a cloth can make a tile that is merely sure
    company: float = 3.2  # widths from a sure tile within which a doubtful one is believed
    put_there: float = 0.5  # presence that a doubtful tile needs elsewhere, where the table has changed
    put_there_first: float = 0.8  # the same while no tile has been sure
    context: float = 4  # widths from a region within which known tiles help to read it
    near_a_person: float = 1  # widths from a person within which a finger may be what makes a tile unclear
    tiles_across: tuple[float, ...] = (68, 24, 8)  # widths along the frame, tried while the size is unknown
    tiles_across_again: tuple[float, ...] = (44, 100, 14)  # the sizes between, for a second look
    leeway: float = 1.7  # times wider or narrower that tiles may be than each of those
    room: float = 3  # widths along a region that has a tile of that size in it, with its margin
    all_sizes_every: float = 5  # seconds, while no tile is in view; a search at every size is dear
    patience: int = 12  # guesses where a tile is expected and none shows; a heap of backs would take hundreds
    patience_in_the_open: int = 2  # the same where a change is seldom a tile; a lone one may give a weak peak
    pushed: float = 0.4  # widths; a tile that moved farther may have taken its line along
    next_in_line: float = 2.6  # widths between the middles of neighbours, at most
    with_its_shadow: float = 0.9  # widths around a tile that change when it is nudged
    in_place: float = 0.24  # widths that a known tile may be off, and still be read rightly at one glance
    unmoved: float = 0.1  # widths by which a glance may misplace it
    look_from: int = 12  # the latest clear tiles, whose colour follows the light


@dataclass(frozen=True)
class SecondLookThresholds:
    worth_a_look: float = 0.1  # chance that something which was not read is a face-up tile
    worth_a_question: float = 0.5  # the same after the second look, for it to be reported as unread
    beside: float = 0.4  # widths; a tile's side and shadow are thinner, and so are the gaps between pips
    least_span: float = 0.7  # square widths of change outside any tile that are worth a second look: a half
    least_coloured: float = 0.3  # square widths of it that must have the set's colour: a half, less its pips
    ways_on_a_pile: int = 9  # headings in half a turn that are tried for a pile's next tile
    off_the_top: float = 0.3  # widths from the middle of the last one at which they are tried too
    slide: float = 0.45  # widths along a tile; the classifier corrects a pose by less
    apart: float = 3  # widths between the middles of tiles that are not in one line, and across a shown hand


@dataclass(frozen=True)
class TrackThresholds:
    at_a_glance: float = 0.97  # chance of values that need no further look; a rival would raise a question
    on_a_pile: float = 0.7  # confidence that does for the top of a pile, whose edges make any tile unsure
    looks_when_unclear: int = 3  # readings that are pooled before a doubtful tile is reported
    wait_when_unclear: float = 0.55  # seconds for which the fingers that laid a tile mostly linger
    wait_when_hidden: float = 2.5  # seconds that a finger may rest on a new tile before it is reported
    clarity: int = 6  # the power of a look's best chance by which it is weighed
    taken: float = 0.45  # of a tile's place, which another tile must cover to show that the first has left
    nudged: float = 0.15  # widths; the reader places a tile better than this
    moved: float = 0.8  # widths; a tile that went farther came to rest anew, and was not just straightened
    unseen_push: float = 1.5  # widths; a tile that moves farther has surely been seen to
    gone_after: float = 0.55  # seconds of bare table; a tile that is only straightened is back sooner
    forget_gone: float = 5  # seconds, in which a tile that is put down again keeps its track
    forget_covered: float = 120  # seconds; no arm stays longer
    caught_up: float = 2  # seconds within which a slid layout may be found again, with some of it out of view
    long_covered: float = 5  # seconds after which a tile that shows again was likely turned over and back
    colour_memory: float = 0.75  # of the set's colour that is kept at each clear tile; the light drifts
    retry_after: float = 0.5  # seconds until a missed tile is looked for again, which double at each miss
    most_tracks: int = 220  # the largest set has 136; this bounds the work on a cloth of dots


@dataclass(frozen=True)
class MatchingThresholds:
    same_place: float = 0.6  # widths that a tile may be nudged; its neighbour's middle is a width away
    same_place_in_a_pile: float = 0.3  # widths; the next tile of a pile lies on top, and a little off
    same_values: float = 0.35  # chance that two readings show one tile, for the values to identify it
    compatible: float = 0.02  # the same, which will do for a tile in the same place
    clear: float = 0.8  # confidence under which a tile is known by its place, whatever it reads as
    turned: float = 2  # times better that the values must agree the other way round, for a tile to be turned
    neighbours: int = 3  # found tiles whose movement a lost one is taken to share
    least_spread: float = 0.3  # widths between them, from which they can show a turn
    as_one: float = 0.4  # widths by which each may miss their common movement
    most_zoom: float = 2  # times that a photo may show them larger or smaller than the last


@dataclass(frozen=True)
class BlankThresholds:
    presence: float = 0.93  # of a plain tile in a row: sure enough to be dealt, and open to a better reading
    same_place: float = 0.2  # widths between a known 0-0 and a back that is taken for it
    askew: float = 0.3  # the sine of the angle between two tiles of a row
    out_of_line: float = 0.5  # widths by which one stands out from the next
    spacing: tuple[float, float] = (0.8, 1.9)  # widths between their middles; more leaves room for a third


@dataclass(frozen=True)
class ColourThresholds:
    noise: float = 8  # levels of 255 by which one colour varies
    shade: float = 0.08  # of its brightness, by which it varies besides
    most: float = 0.75  # of the points on a face, which must be alike
    nearer: float = 0.6  # times as far from the table's colours as from the tile's, once the tile has left
    same_half: float = 0.5  # chance that a half has its old value, under which a blot is looked for on it
    faintest_blot: float = 25  # levels from a tile's own colour, of something that lies on it
    blot_against_a_pip: float = 0.3  # of the contrast of its pips, which a blot must have too


COLOURS = ColourThresholds()
READING = ReadingThresholds()
SECOND_LOOK = SecondLookThresholds()
TRACKS = TrackThresholds()
BLANKS = BlankThresholds()
MATCHING = MatchingThresholds()
