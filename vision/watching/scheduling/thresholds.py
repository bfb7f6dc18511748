"""The thresholds of deciding what to read. A width is a tile's width."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ScheduleThresholds:
    around_a_person: float = 0.5  # widths by which the mask of people may fall short of their outline
    shadow_of_a_person: float = 1.2  # widths from that mask in which the table changes as they move
    resting_person: float = 1.1  # seconds after which a resting person is read too: it may have been a tile
    faintest_mark: float = 10  # log levels over three pixels, at a pale pip or a pale tile's edge
    around_a_mark: float = 0.5  # widths; no part of a face is farther from a pip, a divider or an edge
    between_marks: float = 0.8  # widths from each of two changes, at which they are read as one
    around_a_face: float = 0.35  # widths in which a tile's side and its shadow lie
    least_span: float = 0.1  # square widths that the marks of a tile span, while a width is only a guess
    least_coloured: float = 0.3  # square widths of a new tile that plainly have the set's colour
    by_the_layout: float = 1.5  # widths from a known tile within which the next is laid
    rest_among_tiles: float = 0.55  # seconds before a reading; a jolt or a hand's shadow is over sooner
    rest_in_the_open: float = 0.35  # the same; a hand that turns round rests for less
    rest_beside_a_hand: float = 0.75  # the same; a hand that lays a tile mostly lets go of it sooner
    rest_when_unlikely: float = 1.5  # the same; a hand that waits seldom rests for longer
    pause_in_the_open: float = 0.55  # seconds between readings away from the layout; a shown hand lies longer
    pause_in_a_sweep: float = 0.75  # seconds between readings of a layout that is being swept up
    gone_in_a_sweep: int = 3  # tiles that have just left; a play that is taken back is one
    sweep_lasts: float = 4  # seconds for which a tile that left counts towards those
    pause_when_unlikely: float = 3  # seconds between readings of what is seldom a tile
    most_area: float = 200  # square widths after which further patches wait, to bound a frame's work
    most_unlikely_area: float = 40  # the same for what is seldom a tile


SCHEDULE = ScheduleThresholds()
