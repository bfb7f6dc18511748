"""How often the watcher errs on drawn films, beside how often the imagined one does on the same films.

Run it as `python -m tests.benchmarks.watcher_errors --cache DIR`, which chooses and keeps films as
`tests.benchmarks.films` does. Where the two columns part, `Errors` needs new values.
"""

from collections import defaultdict
from statistics import fmean, median

import cv2
import numpy as np

from firmware.simulator.choreography.room_seating import CHEST_DEPTH
from firmware.simulator.imagined import imagined_views
from firmware.simulator.imagined.sight import Sight
from scoring import STAR, Kind, Tile
from tests.benchmarks.films import films, make_parser
from tests.benchmarks.watched import Library
from vision.reading.conclusion import SURE
from vision.watching.plane import mapped

PATIENCE = 12  # frames in which a tile must be seen
SAME_TILE = 0.8  # tile widths
SAME_REACH = 6


class Comparison:
    """Sets views beside a film's truth. `samples` gets a list of numbers for each thing measured."""

    def __init__(self, film, views, samples):
        self._film = film
        self._views = views
        self._samples = samples
        self._sight = Sight(film.view)
        self._origins = defaultdict(list)  # of the arms that were given to each player's tiles

    def true_place(self, view, place):
        """A place of a view's own plane, on the true one."""
        first_pixel = mapped(place, np.linalg.inv(view.plane.fit))
        return self._sight.plane.place_of(first_pixel)

    def measure_tiles(self):
        for played in self._film.plays + self._film.hands:
            if played.event.kind is Kind.REMOVE or played.tile == STAR:
                continue
            pieces = {
                Tile(*piece.pips): piece
                for piece in self._film.shots[played.frame].pieces
                if piece.posture == "up"
            }
            for tile in played.event.tiles:
                self._measure_tile(played, pieces[tile])

    def _measure_tile(self, played, piece):
        kind = "shown tile" if played.event.kind is Kind.HAND else "played tile"
        sightings = list(self._sightings(piece, played.frame))
        self._samples[f"{kind}: overlooked"].append(not sightings)
        if not sightings:
            return
        frame, view, track = sightings[0]
        is_right = Tile(*track.reading.pips) == Tile(*piece.pips)
        is_sure = track.reading.confidence >= SURE
        self._samples[f"{kind}: frames late"].append(frame - played.frame)
        self._samples[f"{kind}: unclear"].append(not is_sure)
        self._samples[f"{kind}: unclear and wrong"].append(not is_sure and not is_right)
        self._samples[f"{kind}: sure and wrong"].append(is_sure and not is_right)
        _, view, track = sightings[-1]
        self._samples[f"{kind}: no arm"].append(track.arm is None)
        if track.arm and played.player:
            self._origins[played.player].append(self.true_place(view, track.arm.origin))

    def _sightings(self, piece, start):
        place = self._sight.pose(piece).center
        for frame, view in enumerate(self._views[start : start + PATIENCE], start):
            for track in view.tracks:
                is_new = track.since >= view.time - (frame - start + PATIENCE) / self._film.fps
                is_there = abs(self.true_place(view, track.pose.center) - place) < SAME_TILE
                is_under_it = (
                    piece.level and Tile(*track.reading.pips) != Tile(*piece.pips) and frame < start + 5
                )
                if track.seen and is_new and is_there and not is_under_it:
                    yield frame, view, track

    def measure_arms(self):
        """The tracker learns where each player's arms usually come from, so a steady error matters little."""
        usual = {player: _middle(origins) for player, origins in self._origins.items()}
        for player, origins in self._origins.items():
            chest = self._sight.place(self._film.seats[player].at(0, CHEST_DEPTH))
            self._samples["median widths from usual origin to chest"].append(abs(usual[player] - chest))
            for origin in origins:
                nearest = min(usual, key=lambda name: abs(usual[name] - origin))
                self._samples["arm nearer another's usual origin"].append(nearest != player)
                self._samples["median widths from usual origin"].append(abs(origin - usual[player]))

    def measure_reaches(self):
        film = self._film
        reaches = {reach.id: (view, reach) for view in self._views for reach in view.reaches}
        matched_visits = set()
        false_reaches = 0
        for view, reach in reaches.values():
            tip = self.true_place(view, reach.tip)
            visits = [
                visit
                for visit in film.visits
                if reach.began <= visit.left / film.fps and visit.began / film.fps <= reach.ended
                if abs(self._sight.place(visit.point) - tip) < SAME_REACH
            ]
            matched_visits.update(visits)
            if not visits:
                false_reaches += 1
        self._samples["visits with no reach"] += [visit not in matched_visits for visit in film.visits]
        self._samples["false reaches a second"].append(false_reaches / len(film) * film.fps)


def _middle(places):
    return complex(median(place.real for place in places), median(place.imag for place in places))


def main():
    parser = make_parser(__doc__)
    args = parser.parse_args()
    if args.cache is None or args.stills:
        parser.error("it needs --cache, and films that move")
    cv2.setNumThreads(1)
    library = Library(args.cache, watcher=args.watcher)
    watched, imagined = defaultdict(list), defaultdict(list)
    for showing, film in films(args, args.count, disturbances=args.disturbances, always=args.always):
        real_views = [observation.view for observation in library.observations(showing, film)]
        for views, samples in ((real_views, watched), (list(imagined_views(film, showing.seed)), imagined)):
            comparison = Comparison(film, views, samples)
            comparison.measure_tiles()
            comparison.measure_arms()
            comparison.measure_reaches()
    print(f"{'':<42}{'watched':>9}{'imagined':>9}{'samples':>9}")
    for name in sorted(watched.keys() & imagined.keys()):
        average = median if name.startswith("median") else fmean
        print(
            f"{name:<42}{average(watched[name]):>9.3f}{average(imagined[name]):>9.3f}{len(watched[name]):>9}"
        )


if __name__ == "__main__":
    main()
