"""The limits that are set by hand, in one record for each unit. The fitted weights are in `costs`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Chances:
    """How sure the reading of a tile must be, from 0 to 1."""

    faint: float = 1e-4  # the least that is left for a value that the log holds
    trace: float = 0.005  # enough to know an unclear tile again in its own place
    plausible: float = 0.02  # the rules may settle a doubtful reading, but never overrule a clearer one
    possible: float = 0.1  # enough for a face-up tile to be one that is still in somebody's hand
    fallen: float = 0.25  # enough to know a tile of the pile again, lying askew beside it
    likely: float = 0.5  # enough for a play, when no other legal one comes close
    legible: float = 0.7  # for an opener that an arm was awaited to lay, the first of a pile, or a deal
    clear: float = 0.85  # for a tile with no neighbour to bear it out: an opener, or one of a hand
    twin: float = 0.9  # for a tile beside the layout to be taken for one of the layout's own
    unforeseen: float = 0.02  # that a shown tile is any other than it reads as, however clear
    worth_a_search: float = 0.02  # by which a new reading must differ from the last to be taken
    probably_a_tile: float = 0.7  # of its being a tile at all, for a question about a misfit
    surely_a_tile: float = 0.85  # the same, for taking it for a play that has lost its track


@dataclass(frozen=True)
class Widths:
    """Distances on the table, in tile widths."""

    jitter: float = 0.1  # a tile that seems to move by less has only been read again
    flush: float = 0.3  # a tile this close to the layout has been pushed home
    off_the_grid: float = 0.45  # how far a tile may lie from where one unseen tile would put it
    held_by_hub: float = 0.45  # the gap that a train counts as having, however far its hub holds it
    same_place: float = 0.5  # within which a track is where a lost one lay
    snug: float = 0.6  # a tile this close was laid against the other
    between: float = 0.75  # a gap that a crosswise double could fill
    further: float = 0.65  # an end that is so much further than the nearest tile is not the one meant
    hole: float = 0.95  # a gap in a tidy hand in which another tile would fit
    among_a_hand: float = 1.0  # how near a tile that was turned up earlier must lie, to be part of a hand
    on_train: float = 1.1  # how far from a train's tiles its marker may stand
    in_line: float = 1.2  # how far a tile of a row may lie off its line
    room: float = 1.7  # a gap in which an unseen tile may lie
    on_pile: float = 1.7  # how far a tile's middle may lie from that of the one below
    apart: float = 2.0  # further than its own length from the layout, a tile is no play
    edge_room: float = 2.2  # what the next tile needs inside the picture
    row_gap: float = 3.2  # the hole that three tiles leave before the row is closed up
    at_pile: float = 4.5  # from a pile's top, within which fingertips may have laid a piece on it
    fall: float = 6.0  # how far a falling pile scatters
    split_hand: float = 6.0  # how far apart two parts of a hand may lie while fingers hide the rest
    middle: float = 8.0  # the nearer a hand lies to the middle than this, the less it says of its owner


@dataclass(frozen=True)
class Seconds:
    """Times, on the frames' clock."""

    same_moment: float = 0.05  # one frame
    at_once: float = 0.5  # by which one of two hands may be slower to leave
    straightening: float = 0.6  # in which a tile that was only picked up may come back
    one_go: float = 0.7  # within which the tiles of one hand are laid down
    let_go: float = 1.0  # for which a tile must lie to be surely not held out, half laid down or being swept
    cleared: float = 1.0  # for which the layout must be missing
    one_batch: float = 1.5  # within which tiles that had lain unread are all read
    first_hand: float = 2.0  # as `cleared`, while no hand is in: the shuffling arm may hide one
    lots: float = 2.0  # for which a lone tile may be a lot, or one turned up in the shuffle
    marker_slide: float = 2.5  # within which a marker that leaves one place and comes to another is the same
    half_removed: float = 2.5  # for which a removal from a row may be half done
    held_out: float = 3.0  # as `let_go`, while an arm is still about the tile
    withdrawn: float = 3.0  # after which a tile that has left is not coming back
    surely_laid: float = 4.5  # as `let_go`, for a tile that lies apart and whose arm may have been lost
    stale_arm: float = 12.0  # an arm that left so long before the tile came laid it somewhere else
    quiet: float = 8.0  # for which hands must lie unchanged, or a pile's top be missing, to expect no more


@dataclass(frozen=True)
class Shares:
    """Parts of a whole, from 0 to 1."""

    mismatches: float = 0.125  # of the tiles already down, that may be misread or let stand
    in_sight: float = 0.125  # of a layout: with fewer tiles seen, it is buried
    left_over: float = 0.25  # of a layout, that may still be seen on a table that has been cleared
    lost: float = 0.3  # of a layout: with so many tiles gone or parted, it is broken up
    touched: float = 0.3  # of a tile's face: another that covers so much of it lies in its place
    slid: float = 0.4  # of the top tile's place: covering less of it, that tile has slid off
    replaced: float = 0.45  # of a shown tile's place: another that covers so much has replaced it
    joined: float = 0.6  # of the tiles that touch a first layout, that it must account for
    rim: float = 0.75  # of the way from the picture's middle to its edge: beyond it lie the players' tiles


@dataclass(frozen=True)
class Beam:
    """The search and its verdict. A nat of cost makes a history 2.7 times less likely."""

    width: int = 14  # histories kept after each fact, which bounds the work for a tile
    first_lap_width: int = 48  # the same, until each seat has been seen: any of them may have been skipped
    extra_width: int = 6  # more of them, for those that lay other tracks than any already kept
    closing_width: int = 48  # histories kept while hands are shared out: twice the ways for four players
    margin: float = 11.0  # nats behind the leader that one more tile could still make up
    rival: float = 3.0  # nats behind the leader within which another score is a question: 1 chance in 20
    loyalty: float = 2.0  # nats by which the log must be beaten, so that it does not swing to and fro
    first_lap_loyalty: float = 1.0  # the same, until each seat has been seen: its names are only guesses
    patience: int = 2  # laps for which later arms may settle a pass, before anybody is asked
    choices: int = 6  # other answers to a question about a tile


@dataclass(frozen=True)
class Seating:
    """How bearings tell of seats. Angles are in degrees, and costs in nats."""

    other_arm_share: float = 0.12  # of plays, that are made with the other arm or leaning aside
    other_arm_spread: float = 2.5  # how many times further those scatter
    view_chances: tuple[float, ...] = (0.4, 0.42, 0.15, 0.03)  # of sharp, clear, blurred and muddled arms
    evenness: int = 4  # of the gaps between seats: 1 would make every spacing as likely as an even one
    any_order: float = 0.003  # the chance that play does not go round the table, or that two sit as one
    telling: float = 2.0  # by which a clue must favour one player over another to tell them apart
    fitting: float = 1.0  # what a clue may cost, or cost more than for another, and still be a player's
    same_bearing: int = 4  # A smaller change to an arm is not worth searching the round again.
    next_seat: int = 20  # from a seat, beyond which an arm is likely to be somebody else's
    clues_kept: int = 12  # for each player: about two rounds


CHANCES = Chances()
SEATING = Seating()
WIDTHS = Widths()
SECONDS = Seconds()
SHARES = Shares()
BEAM = Beam()
