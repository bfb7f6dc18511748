"""Films of whole games, with their ground truth."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from firmware.simulator.choreography.director import direct
from firmware.simulator.choreography.seating import Seating
from firmware.simulator.choreography.timeline import Played, Timeline
from firmware.simulator.dealer import Dealer
from firmware.simulator.disturbances import ALL, Disturbance, Luck
from hardware.camera import Frame
from scoring import Event, Game, Phase, full_set
from vision.rendering.film_camera import FilmCamera
from vision.rendering.film_shot import Shot
from vision.rendering.film_stage import baize, ivory_tile_set, legible_stage, legible_tile_set, overhead_view
from vision.rendering.stage import Stage

STEADY = 1.8
FAST = 1.0
"""Paces, in seconds a play."""

_ACROSS = 48  # tile widths in the picture of the reference build
_LEAST_DEPTH = 27


def _spread(game: Game) -> float:
    """How many times wider the picture is than for a double-six set."""
    return float((len(full_set(int(game.options["set"]))) / 28) ** 0.4)


def legible_shape(game: Game, width: int = 1280) -> tuple[int, int]:
    """The picture in which this game's tiles are as large as a double-six set's in one `width` wide."""
    columns = round(width * _spread(game) / 32) * 32
    return columns * 9 // 16, columns


class Footage:
    """Frames, rendered as they are asked for, and what is known of them beforehand.

    `cues` holds (frame, line) for what no camera sees; a line comes before its frame. `plays` holds each
    play, start, deal and removal, and `hands` each hand, with the frame at which the arm has left it.
    `mishaps` holds (frame, disturbance), and `shots` what is on the table in each frame. `fps` is None for
    stills.
    """

    def __init__(
        self,
        stage: Callable[[], Stage],
        shots: Sequence[Shot],
        fps: float | None,
        truth: Game,
        cues: list[tuple[int, str]],
        plays: list[Played],
        hands: list[Played],
        mishaps: list[tuple[int, Disturbance]],
    ) -> None:
        self._stage, self.shots, self.fps, self.truth = stage, shots, fps, truth
        self.cues, self.plays, self.hands, self.mishaps = cues, plays, hands, mishaps

    @property
    def stage(self) -> Stage:
        return self._stage()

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
    at. Raises ValueError, or ScoringError for an illegal event.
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
    ) -> None:
        if game.phase is not Phase.OPENING or game.table:
            raise ValueError("a film needs a game whose next round has not begun")
        if fps <= 0 or pace <= 0 or (rounds is not None and rounds < 1):
            raise ValueError("fps, pace and rounds must be above 0")
        truth = _dealt(game, seed, rounds) if events is None else game.after(*events)
        # With the game mixed in, one seed does not give every game the same table.
        entropy = [seed % (1 << 64), *game.traits.id.encode()]
        looks, acting, chance = np.random.default_rng(entropy).spawn(3)
        highest = int(game.options["set"])
        across = max(_ACROSS, _LEAST_DEPTH * shape[1] / shape[0]) * _spread(game)
        tiles = (ivory_tile_set if on_baize else legible_tile_set)(looks, highest)
        view = overhead_view(looks, shape, across)
        corner = complex(across, across * shape[0] / shape[1]) / 2
        seating = Seating(acting, game.players, corner, tiles.length, tiles.thickness)
        luck = Luck(chance, disturbances, always, script or {})
        timeline = Timeline(acting, seating, luck, fps, pace, uncued)
        direct(timeline, game, truth, hub)
        self._rests, self.seats = timeline.rests, seating.seats
        super().__init__(
            cache(lambda: legible_stage(looks, view, tiles, baize(looks, view) if on_baize else None)),
            timeline.shots,
            fps,
            truth,
            timeline.cues,
            timeline.plays,
            timeline.hands,
            timeline.mishaps,
        )

    def stills(self) -> Footage:
        """The same game as one photo for each state of the table at rest."""
        frames: list[int] = []
        shots: list[Shot] = []
        for frame in self._rests:
            shot = replace(self.shots[frame], arms=(), shake=0)
            if not shots or shot != shots[-1]:
                frames.append(frame)
                shots.append(shot)
        if self.cues and self.cues[-1][0] > frames[-1]:  # The last lines need a frame to come before.
            frames.append(len(self))
            shots.append(shots[-1])

        def still(frame: int) -> int:
            return min(int(np.searchsorted(frames, frame)), len(frames) - 1)

        return Footage(
            self._stage,
            shots,
            None,
            self.truth,
            [(still(frame), line) for frame, line in self.cues],
            [replace(play, frame=still(play.frame)) for play in self.plays],
            [replace(hand, frame=still(hand.frame)) for hand in self.hands],
            [(still(frame), mishap) for frame, mishap in self.mishaps],
        )


def _dealt(game: Game, seed: int, rounds: int | None) -> Game:
    dealer, closed = Dealer(game, seed), 0
    for _ in dealer:
        if dealer.game.phase is Phase.OPENING and not dealer.game.table:
            closed += 1
            if closed == rounds:
                break
    return dealer.game
