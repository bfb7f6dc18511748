"""Films of whole games, with their ground truth."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from firmware.simulator.choreography.director import direct
from firmware.simulator.choreography.room_seating import CHEST_DEPTH, TABLE_MARGIN, RoomSeating
from firmware.simulator.choreography.room_timeline import RoomTimeline
from firmware.simulator.choreography.seating import MOST_SEATS, PLANS, Seating
from firmware.simulator.choreography.timeline import Played, Tempo, Timeline
from firmware.simulator.dealer import Dealer
from firmware.simulator.disturbances import ALL, Disturbance, Luck, odds_of
from firmware.simulator.rooms import Room, find_room
from hardware.camera import Frame
from scoring import Event, Game, Phase, Shape, full_set
from vision.rendering.film_camera import FilmCamera
from vision.rendering.film_room import room_stage, view_of_area
from vision.rendering.film_shot import Shot
from vision.rendering.film_stage import baize, ivory_tile_set, legible_stage, legible_tile_set, overhead_view
from vision.rendering.paint import pick
from vision.rendering.stage import Stage

STEADY = 1.8
FAST = 1.0
"""Paces, in seconds a play."""

# The playing area for a double-six set, in tile widths, as the picture of the reference build takes it in.
_ACROSS = 48
_DEPTH = 27
_DOUBLE_SIX_TILES = 28
_SPREAD_FOR_PEOPLE = {6: 1.3, 7: 1.3, 8: 1.5}  # where so many bodies need a larger table


def _spread(game: Game, room: Room | str | None) -> float:
    """How many times wider the playing area is than for a double-six set."""
    for_people = 1 if room is None else _SPREAD_FOR_PEOPLE.get(len(game.players), 1)
    if room is not None and game.shape is Shape.HANDS:  # No layout is filmed, so none needs space.
        return for_people
    tiles = len(full_set(int(game.options["set"])))
    for_tiles = float((tiles / _DOUBLE_SIX_TILES) ** 0.4)
    return max(for_tiles, for_people)


def legible_shape(game: Game, width: int = 1280, room: Room | str | None = None) -> tuple[int, int]:
    """The picture in which this game's tiles are as large as a double-six set's in one `width` wide."""
    columns = round(width * _spread(game, room) / 32) * 32
    return columns * 9 // 16, columns


@dataclass(eq=False, repr=False)
class Footage:
    """Frames, rendered as they are asked for, and what is known of them beforehand.

    `cues` holds (frame, line) for what no camera sees; a line comes before its frame. `plays` holds each
    play, start, deal and removal, and `hands` each hand, with the frame at which the arm has left it.
    `mishaps` holds (frame, disturbance), and `shots` what is on the table in each frame. `fps` is None for
    stills.
    """

    make_stage: Callable[[], Stage]
    shots: Sequence[Shot]
    fps: float | None
    truth: Game
    cues: list[tuple[int, str]]
    plays: list[Played]
    hands: list[Played]
    mishaps: list[tuple[int, Disturbance]]

    @property
    def stage(self) -> Stage:
        return self.make_stage()

    def __len__(self) -> int:
        return len(self.shots)

    def __iter__(self) -> Iterator[Frame]:
        camera = FilmCamera(self.stage)
        for index, shot in enumerate(self.shots):
            time = None if self.fps is None else index / self.fps
            yield Frame(index, f"frame {index}", camera.shoot(shot), time, still=self.fps is None)


class Film(Footage):
    """A game dealt from `seed`, to its end or for `rounds` rounds, or else the given `events`.

    `game` is not changed, and its next round must not have begun. `pace` is the seconds that a play takes.
    `disturbances` happen about as often as at a real table, and those in `always` at every chance. `script`
    maps a count of `plays` already made to disturbances that then happen once, at their first chance.
    `uncued` names the words to leave out of `cues`, such as "pass", "domino", "opens", "shows" or "star".
    `hub` is one of `HUBS`, or None for any. `on_baize` gives pale tiles on a card table, for people to look
    at. `room` is a `Room` or the name of one; without it the camera is overhead, and sees only arms. In a
    room it may be turned on its side, which swaps the rows and columns of `shape`.
    Raises ValueError, or ScoringError for an illegal event.

    Besides the truth of any footage, a film has each player's place in `seats`, every trip of a hand to the
    table in `visits`, and its camera in `view`.
    """

    def __init__(
        self,
        game: Game,
        seed: int,
        *,
        rounds: int | None = None,
        events: Iterable[Event | str] | None = None,
        shape: tuple[int, int] = (720, 1280),
        fps: float = 5,
        pace: float = STEADY,
        disturbances: Disturbance = ALL,
        always: Disturbance = Disturbance.NONE,
        script: Mapping[int, Disturbance] | None = None,
        uncued: Collection[str] = (),
        hub: str | None = None,
        on_baize: bool = False,
        room: Room | str | None = None,
    ) -> None:
        if not _is_between_rounds(game):
            raise ValueError("a film needs a game whose next round has not begun")
        if fps <= 0 or pace <= 0 or (rounds is not None and rounds < 1):
            raise ValueError("fps, pace and rounds must be above 0")
        if len(game.players) > MOST_SEATS:
            raise ValueError(f"a filmed table seats {MOST_SEATS} players at most")
        self.room = None if room is None else find_room(room)
        truth = _dealt(game, seed, rounds) if events is None else game.after(*events)

        # With the game mixed in, one seed does not give every game the same table.
        entropy = [seed % (1 << 64), *game.traits.id.encode()]
        looks, acting, chance = np.random.default_rng(entropy).spawn(3)
        choose_tiles = ivory_tile_set if on_baize else legible_tile_set
        tiles = choose_tiles(looks, int(game.options["set"]))
        luck = Luck(chance, odds_of(disturbances, self.room), always, script or {})
        tempo = Tempo(fps, pace)
        spread = _spread(game, room)

        if self.room is None:
            rows, columns = shape
            across = max(_ACROSS, _DEPTH * columns / rows) * spread
            corner = complex(across, across * rows / columns) / 2
            plan = pick(acting, PLANS[len(game.players)])
            timeline = Timeline(
                acting, Seating(acting, game.players, plan, corner, tiles), luck, tempo, uncued
            )
            self.view = overhead_view(looks, shape, across)
        else:
            corner = complex(_ACROSS, _DEPTH) * spread / 2
            seating = RoomSeating(acting, game.players, self.room, corner, tiles)
            timeline = RoomTimeline(acting, seating, luck, tempo, uncued, self.room)
            chests = [seat.at(0, CHEST_DEPTH) for seat in seating.seats.values()]
            self.view = view_of_area(looks, shape, corner, self.room.slant, chests)

        @cache
        def make_stage() -> Stage:
            if room is None:
                return legible_stage(looks, self.view, tiles, baize(looks, self.view) if on_baize else None)
            return room_stage(looks, self.view, tiles, corner + TABLE_MARGIN * (1 + 1j), on_baize=on_baize)

        direct(timeline, game, truth, hub)
        self.seats = timeline.seating.seats
        self.visits = timeline.all_visits()
        self._rests = timeline.rests
        super().__init__(
            make_stage=make_stage,
            shots=timeline.shots,
            fps=fps,
            truth=truth,
            cues=timeline.cues,
            plays=timeline.plays,
            hands=timeline.hands,
            mishaps=timeline.mishaps,
        )

    def stills(self) -> Footage:
        """The same game as one photo for each state of the table at rest."""
        frames: list[int] = []
        shots: list[Shot] = []
        for frame in self._rests:
            shot = replace(self.shots[frame], arms=(), shake=0, defocus=0, vessels=self.shots[0].vessels)
            if not shots or not _same_table(shot, shots[-1]):
                frames.append(frame)
                shots.append(shot)
        if self.cues and self.cues[-1][0] > frames[-1]:  # The last lines need a frame to come before.
            frames.append(len(self))
            shots.append(shots[-1])

        def next_still(frame: int) -> int:
            return min(bisect_left(frames, frame), len(frames) - 1)

        return Footage(
            make_stage=self.make_stage,
            shots=shots,
            fps=None,
            truth=self.truth,
            cues=[(next_still(frame), line) for frame, line in self.cues],
            plays=[replace(play, frame=next_still(play.frame)) for play in self.plays],
            hands=[replace(hand, frame=next_still(hand.frame)) for hand in self.hands],
            mishaps=[(next_still(frame), mishap) for frame, mishap in self.mishaps],
        )


def _same_table(shot: Shot, other: Shot) -> bool:
    return (shot.pieces, shot.props, shot.conditions) == (other.pieces, other.props, other.conditions)


def _is_between_rounds(game: Game) -> bool:
    return game.phase is Phase.OPENING and not game.table


def _dealt(game: Game, seed: int, rounds: int | None) -> Game:
    """The game after so many rounds more, or at its end if that comes first."""
    dealer = Dealer(game, seed)
    rounds_played = 0
    for _ in dealer:
        if _is_between_rounds(dealer.game):
            rounds_played += 1
        if rounds_played == rounds:
            break
    return dealer.game
