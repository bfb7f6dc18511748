"""Prints the stand's drawing as SVG: to scale, in millimetres, seen from the end of the table."""

import math

LENS_HEIGHT = 850
VIEW = (66, 41)  # degrees, of a Camera Module 3: along the table, and across it
TABLE = 900
PLAY = 600
POST = 900
ARM = 500
BAR = 20
FOOT = 18
HINGE = 30  # above the lens
LAMP_HEIGHT = 750
LAMP_WIDTH = 400
BESIDE_LAMP = 320  # from the lens to the table's middle
TILT = 20  # degrees

_INK = "#222"
_BLUE = "#1760a8"
_CLAMP = ((70, 18), (70, 30), (-25, 30), (-25, -42), (70, -42), (70, -30), (-13, -30), (-13, 18))


def ray(offset: float, degrees: float, height: float = 0) -> float:
    """Where a ray from a lens `offset` short of the table's middle comes down to `height`."""
    return -offset + (LENS_HEIGHT - height) * math.tan(math.radians(degrees))


def _shape(fill: str, *points: tuple[float, float], stroke: str = _INK) -> str:
    corners = " ".join(f"{x:.0f},{-y:.0f}" for x, y in points)
    return f'<polygon points="{corners}" fill="{fill}" stroke="{stroke}" stroke-width="2"/>'


def _box(fill: str, left: float, bottom: float, width: float, height: float) -> str:
    right, top = left + width, bottom + height
    return _shape(fill, (left, bottom), (right, bottom), (right, top), (left, top))


def _text(x: float, y: float, words: str, *, turn: int = 0, colour: str = _INK, size: int = 30) -> str:
    place = f"translate({x:.0f} {-y:.0f}) rotate({turn})"
    return f'<text transform="{place}" fill="{colour}" font-size="{size}">{words}</text>'


def _size(x0: float, y0: float, x1: float, y1: float, words: str = "") -> str:
    """A dimension, level or upright, labelled with its own length."""
    upright = x0 == x1
    label = f"{math.hypot(x1 - x0, y1 - y0):.0f} {words}".strip()
    dx, dy = (12, 0) if upright else (0, 12)
    ticks = [((x - dx, y - dy), (x + dx, y + dy)) for x, y in ((x0, y0), (x1, y1))]
    lines = [_shape("none", *line, stroke=_BLUE) for line in (((x0, y0), (x1, y1)), *ticks)]
    x, y = (x0 + x1) / 2 - dx, (y0 + y1) / 2 + dy
    return "\n".join([*lines, _text(x, y, label, turn=-90 if upright else 0, colour=_BLUE)])


def _stand(title: str, offset: float, tilt: float) -> list[str]:
    edge = -TABLE / 2
    arm = LENS_HEIGHT + HINGE
    near, far = ray(offset, tilt - VIEW[1] / 2), ray(offset, tilt + VIEW[1] / 2)
    return [
        _text(-80, 1130, title, size=40),
        _shape("#e3f0fb", (-offset, LENS_HEIGHT), (near, 0), (far, 0), stroke="#9cc3e6"),
        _box("#c9a777", edge, -30, TABLE, 30),
        _box("#2f7d4f", -PLAY / 2, 0, PLAY, 6),
        _box("#e6d3b0", edge, 0, 100, FOOT),
        _box("#bbb", edge, FOOT, BAR, POST),
        _box("#bbb", -offset + 15 - ARM, arm - BAR / 2, ARM, BAR),
        _shape("#555", *((edge + x, y) for x, y in _CLAMP)),
        f'<g transform="rotate({-tilt} {-offset} {-LENS_HEIGHT})">',
        _box("#e8a013", -offset - 16, LENS_HEIGHT, 32, HINGE + 10),
        "</g>",
        _size(edge - 80, 0, edge - 80, LENS_HEIGHT, "to the lens"),
        _size(-offset + 15 - ARM, 1010, -offset + 15, 1010, "arm"),
        _size(edge, 945, -offset, 945),
        _text(edge + 55, 620, f"{POST} post", turn=-90, colour=_BLUE),
        _size(-PLAY / 2, -100, PLAY / 2, -100, "play area"),
        _size(near, -165, far, -165, "in view"),
        _size(edge, -230, -edge, -230, "table"),
        _text(edge - 60, -90, "clamp"),
    ]


def _lamp() -> list[str]:
    rim = LAMP_WIDTH / 2
    top = LAMP_HEIGHT + 200
    return [
        _shape("#fff3c4", (-rim, LAMP_HEIGHT), (rim, LAMP_HEIGHT), (40, top), (-40, top)),
        _box(_INK, -1, top, 2, 130),
        _size(-rim, LAMP_HEIGHT - 55, rim, LAMP_HEIGHT - 55, "at most"),
        _size(TABLE / 2, 0, TABLE / 2, LAMP_HEIGHT, "at least, to the shade"),
        _size(-BESIDE_LAMP, 300, 0, 300),
        _text(-BESIDE_LAMP / 2, 255, "lens to middle", colour=_BLUE),
    ]


def drawing() -> str:
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-620 -1200 2500 1480" width="1000"',
            ' font-family="DejaVu Sans, sans-serif" text-anchor="middle">',
            '<rect x="-620" y="-1200" width="2500" height="1480" fill="white"/>',
            *_stand("No lamp: straight down", 0, 0),
            '<g transform="translate(1350 0)">',
            *_stand(f"Beside a lamp: tilted {TILT}°", BESIDE_LAMP, TILT),
            *_lamp(),
            "</g>",
            "</svg>",
        ]
    )


if __name__ == "__main__":
    print(drawing())
