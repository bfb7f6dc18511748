"""The thresholds of the scene.

Pixels are the small picture's. A level is one of a pixel's 255, and a log level is 1/60 of a factor of e.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class SceneThresholds:
    longest_side: int = 720  # pixels at most, which leaves a tile 8 to 15 wide from overhead
    window: int = 11  # pixels, about a tile's width: what is finer is detail, and what is coarser is tone
    slack: float = 0.7  # of a pixel's range, added each way: thin lines flicker when the camera trembles
    faintest_detail: float = 8  # log levels by which detail must change, besides the noise
    on_average: float = 0.4  # of that, for the mean change of 16 pixels, in which noise evens out
    flicker: float = 0.6  # of a pattern's mean detail, by which it changes when the camera trembles
    stands_out: int = 24  # log levels between a tile and the table, from which the smallest one shows plainly
    faintest_hue: int = 13  # in 255ths of a colour's share of the light; a shadow changes it by under 10
    deepest_shadow: int = 32  # log levels that an arm's shadow takes away, at most
    faintest_light: float = 0.02  # of the room's light; a smaller change is not worth correcting
    most_light: float = 2  # times the light that a scene began in; more correction would lose detail
    light_step: int = 12  # pixels between the samples of the light, which makes about a thousand
    least_table: float = 0.3  # of the picture; where less shows, the light is measured on all of it
    black: int = 8  # levels added to a colour before it is divided, so that the noise of black does not count
    fewest_pixels: float = 2.5  # that must change in a window; noise lights up single ones
    around_a_face: float = 0.3  # tile widths in which a tile's side and its shadow lie
    anchors: int = 80  # corners by which shake is found; RANSAC needs no more
    fewest_anchors: int = 5  # that must agree on a movement
    alike: float = 0.9  # the correlation of an anchor with itself in another frame
    same_place: float = 0.5  # pixels; optical flow is good to about half of this
    outvoting: float = 3  # times as many anchors must move together as stay behind
    most_zoom: float = 1.18  # that a knock or a hunt for focus gives
    steady_anchors: float = 0.6  # of the anchors, which still match unless the camera has moved
    lost_anchors: float = 0.15  # of the anchors; when fewer match, it is not people who cover them
    lost_for: float = 1  # seconds after the anchors were last lost, in which the tiles are read
    another_picture: float = 0.3  # of the cells, at rest and neither the table nor people
    longest_shake: float = 3  # seconds; a camera that is not back by then was knocked, and stays so
    least_sharpness: float = 0.85  # of the anchors' contrast; noise takes away under 0.1
    longest_blur: float = 0.9  # seconds that a camera hunts for focus; a longer blur is read as it is
    bare_after: float = 3  # seconds; what rests for this long, and is no tile and nobody, is the table
    lifeless_after: float = 6  # seconds; what was taken for somebody and rests for this long is table too
    tile_after: float = 0.3  # seconds without motion after which no hand is over a known tile
    learn_every: float = 1  # seconds between learnings of the table, each of which costs a frame's work


SCENE = SceneThresholds()
