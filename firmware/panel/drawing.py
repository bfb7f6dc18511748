"""Pages as 128x64 pictures."""

import textwrap
from typing import NamedTuple

from PIL import Image, ImageDraw

from firmware.panel.names import fit_apart
from firmware.panel.pages import (
    CAPS,
    COLUMNS,
    LARGE_COLUMNS,
    PRINTED,
    ROWS,
    AimPage,
    BonnetPage,
    Display,
    Hints,
    ListPage,
    PadPage,
    Page,
    QrPage,
    TextPage,
    TurnPage,
)
from hardware.gpio import Key
from hardware.panel import HEIGHT, LARGE, SMALL, WIDTH, Font
from scoring import STAR, Tile

# In pixels.
_TOP = 14  # of what is under the header
_ROW = 10
_BIG_ROW = 13
_HALF_TILE = 16
_OTHERS_LEFT = 74  # where the other sides' scores begin, on the turn's page
_MAP_WIDTH = 47
_MAP_HEIGHT = 26
_SCROLL_BAR = 3
_THUMB_HEIGHT = 7  # of the mark that moves down the scroll bar
_CROSS_COLUMN = 43

# In characters.
_HINT_COLUMNS = 13
_LONGEST_LARGE_CORNER = 5
_LONGEST_LARGE_VALUE = 9

_LAST_LATIN = "\u024f"
_PADDING = "\0"
_CROSS = {Key.UP: (1, 0), Key.LEFT: (0, 1), Key.CENTRE: (1, 1), Key.RIGHT: (2, 1), Key.DOWN: (1, 2)}
_PIPS = ("", "4", "26", "246", "0268", "02468", "012678")  # For each value, its places on a 3x3 grid.


class _Line(NamedTuple):
    """One line of a list, which is all or part of the row with this index."""

    row: int
    label: str
    value: str


def draw(display: Display) -> Image.Image:
    sheet = _Sheet(display.names)
    page = display.page
    if isinstance(page, QrPage):
        sheet.code(page)
        return sheet.image
    sheet.header(page, display.alarm)
    match page:
        case TextPage():
            sheet.text(page)
        case ListPage():
            sheet.rows(page)
        case PadPage():
            sheet.pad(page)
        case TurnPage():
            sheet.turn(page)
        case AimPage():
            sheet.aim(page)
        case BonnetPage():
            sheet.bonnet()
    sheet.hints(page.arrows, HEIGHT - 2 * _ROW)
    sheet.hints(page.keys, HEIGHT - _ROW)
    if display.banner:
        sheet.banner(display.banner)
    return sheet.image


def wrapped(text: str, most: int | None = None, columns: int = COLUMNS) -> tuple[str, ...]:
    """The text as lines of small letters. With `most`, the last line takes all that is left.

    No line breaks at a no-break space.
    """
    lines = [
        line.replace(_PADDING, "")
        for paragraph in text.splitlines()
        for line in textwrap.wrap(_padded(paragraph), columns)
    ]
    if most and len(lines) > most:
        return (*lines[: most - 1], " ".join(lines[most - 1 :]))
    return tuple(lines)


def _padded(text: str) -> str:
    """The text with each character padded to the number of letters that the panel spells it with."""
    return "".join(character.ljust(SMALL.measure(character) // SMALL.width, _PADDING) for character in text)


def _folded(label: str, value: str) -> list[tuple[str, str]]:
    """A row of a menu, over as many lines as it needs."""
    columns = COLUMNS - 1
    label_lines = wrapped(label, columns=columns) or ("",)
    lines = [(line, "") for line in label_lines]
    value_fits_beside = SMALL.measure(label_lines[-1] + value) < columns * SMALL.width
    if not value or value_fits_beside:
        lines[-1] = (label_lines[-1], value)
    else:
        value_lines = wrapped(value, columns=columns) or ("",)
        lines += [("", line) for line in value_lines]
    return lines


def _suits_large_letters(page: ListPage, room: int) -> bool:
    """A short table of figures is drawn large, unless that would cut what small letters show whole."""
    if page.cursor is not None or len(page.rows) >= room:
        return False
    values_are_short = all(len(value) <= _LONGEST_LARGE_VALUE for _, value in page.rows)
    longest_row = max(len(label + value) for label, value in page.rows)
    fits_only_when_small = LARGE_COLUMNS <= longest_row < COLUMNS
    return values_are_short and not fits_only_when_small


def _first_line_shown(chosen: list[int], count: int, room: int) -> int:
    """Of `count` lines, `room` are shown: the `chosen` ones, and the line above them if it fits."""
    first = max(chosen[0] - 1, chosen[-1] + 1 - room)
    first = min(first, chosen[0], count - room)
    return max(0, first)


def hint_lines(text: str) -> list[str]:
    """What goes beside the aiming map, where three lines fit."""
    return textwrap.wrap(text, _HINT_COLUMNS)


def hints_width(hints: Hints) -> int:
    """The pixels that a line of hints needs."""
    widths = [SMALL.measure(cap) + 2 + SMALL.measure(label) for cap, label in hints]
    gaps = 2 * (len(hints) - 1)
    return sum(widths) + gaps


class _Sheet:
    """A picture being drawn, in which no two of the `names` look alike."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self._names = names
        self.image = Image.new("1", (WIDTH, HEIGHT))
        self._pen = ImageDraw.Draw(self.image)

    def header(self, page: Page, alarm: bool) -> None:
        """Drawn from the right: the sign of a fault, the corner, and the title in what is left."""
        right = WIDTH
        if alarm:
            right -= 8
            self._bar(right + 1, 1, 7, 11)
            SMALL.draw(self.image, (right + 2, 2), "!", lit=False)
        if page.corner:
            right = self._corner(page, right)
        is_name = isinstance(page, TurnPage)  # It is read from across the table: better cut than small.
        if is_name or LARGE.measure(page.title) <= right:
            LARGE.draw(self.image, (0, -1), self._fit(LARGE, page.title, right))
        else:
            SMALL.draw(self.image, (0, 1), self._fit(SMALL, page.title, right))
            self._bar(0, 12, right, 1)

    def _corner(self, page: Page, right: int) -> int:
        """Returns where the title must end. A page's number gives way to its title."""
        is_page_number = "/" in page.corner
        if is_page_number and SMALL.measure(f"{page.title} {page.corner}") > right:
            return right
        is_large = not is_page_number and len(page.corner) <= _LONGEST_LARGE_CORNER
        font = LARGE if is_large else SMALL
        corner = self._fit(font, page.corner, WIDTH // 2)
        left = right - font.measure(corner)
        font.draw(self.image, (left, -1 if is_large else 2), corner)
        return left - 3

    def hints(self, hints: Hints, y: int) -> None:
        gap = 2 + (WIDTH - hints_width(hints)) // max(1, len(hints) - 1)
        x = 0
        for cap, label in hints:
            x = self._cap(x, y, cap)
            SMALL.draw(self.image, (x, y), label)
            x += SMALL.measure(label) + gap

    def banner(self, text: str) -> None:
        lines = wrapped(text, ROWS)
        top = HEIGHT - _ROW * (len(lines) + 1) - 1
        self._pen.rectangle((0, top - 1, WIDTH, HEIGHT - _ROW), fill="black")
        self._bar(0, top, WIDTH, _ROW * len(lines) + 1)
        for row, line in enumerate(lines):
            self._centred(SMALL, top + 1 + row * _ROW, line, lit=False)

    def text(self, page: TextPage) -> None:
        y = _TOP
        if page.big:
            font = LARGE if LARGE.measure(page.big) <= WIDTH or page.lines else SMALL
            self._centred(font, y + 1, page.big)
            y += 2 * _ROW
        for line in page.lines:
            if page.big:
                self._centred(SMALL, y - 2, line)
            else:
                SMALL.draw(self.image, (0, y), self._fit(SMALL, line, WIDTH))
            y += _ROW
        if page.chosen:
            self._bar(0, _TOP + 2 * _ROW, WIDTH, _ROW - 1)
            self._centred(SMALL, _TOP + 2 * _ROW, page.chosen, lit=False)

    def rows(self, page: ListPage) -> None:
        """Draw the lines around the cursor, with a scroll bar if they do not all fit."""
        room = ROWS - 1 if page.arrows else ROWS
        is_large = _suits_large_letters(page, room)
        self._add_foreign_names(page)
        lines = self._lines(page)
        chosen = [index for index, line in enumerate(lines) if line.row == page.cursor] or [0]
        first = _first_line_shown(chosen, len(lines), room)
        scrolls = len(lines) > room
        right = WIDTH - _SCROLL_BAR if scrolls else WIDTH
        for place, line in enumerate(lines[first : first + room]):
            if is_large:
                self._pair(LARGE, (1, right), _TOP - 1 + place * _BIG_ROW, line.label, line.value)
                continue
            y = _TOP + place * _ROW
            is_chosen = line.row == page.cursor
            if is_chosen:
                touches_hints = place == ROWS - 1
                self._bar(0, y, right, _ROW - 1 if touches_hints else _ROW)
            self._pair(SMALL, (1, right), y, line.label, line.value, lit=not is_chosen)
        if scrolls:
            travel = room * _ROW - _THUMB_HEIGHT - 1
            thumb_top = _TOP + travel * chosen[0] // (len(lines) - 1)
            self._bar(WIDTH - 2, thumb_top, 2, _THUMB_HEIGHT)

    def _add_foreign_names(self, page: ListPage) -> None:
        """Take each label in another alphabet for a name, so that it is told apart as a player's is."""
        for label, _ in page.rows:
            is_foreign = label[:1] > _LAST_LATIN
            is_team = "&" in label
            is_a_name = is_foreign and not is_team
            if is_a_name and label not in self._names:
                self._names += (label,)

    def _lines(self, page: ListPage) -> list[_Line]:
        """A menu's long rows are folded. Names, and the rows of a table of figures, are cut instead."""
        lines = []
        for row, (label, value) in enumerate(page.rows):
            if page.cursor is None or label in self._names:
                lines.append(_Line(row, label, value))
            else:
                lines += [_Line(row, *line) for line in _folded(label, value)]
        return lines

    def pad(self, page: PadPage) -> None:
        for place, (key, label) in enumerate(page.labels):
            if page.cross:
                column, row = _CROSS[key]
                self._large_choice(2 + column * _CROSS_COLUMN, _TOP + row * _BIG_ROW, key, label)
            elif len(page.labels) < ROWS:
                self._large_choice(0, _TOP + place * _BIG_ROW, key, label)
            else:
                self._small_choice(0, _TOP + place * _ROW, key, label)

    def _large_choice(self, x: int, y: int, key: Key, label: str) -> None:
        left = self._cap(x, y + 2, CAPS[key]) + 2
        LARGE.draw(self.image, (left, y - 1), self._fit(LARGE, label, WIDTH - left))

    def _small_choice(self, x: int, y: int, key: Key, label: str) -> None:
        left = self._cap(x, y, CAPS[key]) + 2
        SMALL.draw(self.image, (left, y), self._fit(SMALL, label, WIDTH - left))

    def turn(self, page: TurnPage) -> None:
        right = _OTHERS_LEFT - 2 if page.others else WIDTH
        if page.tile is not None:
            self._tile(page.tile, filled=page.waiting)
        beside_tile = 2 * _HALF_TILE + 3
        font = LARGE if LARGE.measure(page.points) <= right - beside_tile else SMALL
        font.draw(self.image, (beside_tile, _TOP + 2), page.points)

        detail_top = _TOP + 2 * _ROW - 1
        SMALL.draw(self.image, (0, detail_top), self._fit(SMALL, page.detail, WIDTH))
        score_tops = [_TOP, _TOP + _ROW]
        if SMALL.measure(page.detail) <= right:  # It leaves room for a third score.
            score_tops.append(detail_top)
        for top, (name, score) in zip(score_tops, page.others, strict=False):
            self._pair(SMALL, (_OTHERS_LEFT, WIDTH), top, name, score)

    def aim(self, page: AimPage) -> None:
        """The camera's picture is a dotted frame, the area in use a solid one, and each tile a dot."""

        def on_map(x: float, y: float) -> tuple[int, int]:
            return round(x * _MAP_WIDTH), _TOP + 1 + round(y * _MAP_HEIGHT)

        left, top = on_map(0, 0)
        right, bottom = on_map(1, 1)
        self._pen.point([(x, y) for x in range(left, right, 3) for y in (top, bottom)], "white")
        self._pen.point([(x, y) for x in (left, right) for y in range(top, bottom, 3)], "white")
        self._pen.rectangle((*on_map(*page.area[:2]), *on_map(*page.area[2:])), outline="white")
        for place in page.places:
            x, y = on_map(*place)
            self._bar(x, y, 2, 2)
        for row, line in enumerate(hint_lines(page.hint)):
            SMALL.draw(self.image, (right + 3, _TOP + row * _ROW), line)

    def bonnet(self) -> None:
        """The board, with its joystick, its glass and its two buttons."""
        self._pen.rounded_rectangle((0, _TOP, WIDTH - 1, HEIGHT - _ROW - 3), 4, outline="white")
        for key, (column, row) in _CROSS.items():
            self._cap(5 + 9 * column, _TOP + 4 + row * (_ROW + 1), CAPS[key])
        self._pen.rectangle((37, _TOP + 7, 81, _TOP + 30), outline="white")
        for key, x, y in ((Key.A, 88, _TOP + 23), (Key.B, 102, _TOP + 6)):
            SMALL.draw(self.image, (self._cap(x, y, CAPS[key]), y), PRINTED[key])

    def code(self, page: QrPage) -> None:
        """The code needs the panel's whole height, so the words and the keys go beside it."""
        if page.modules:
            self._qr_square(page.modules)
        left = HEIGHT + 3
        SMALL.draw(self.image, (left, 1), page.title)
        for row, line in enumerate(wrapped(page.hint or "PIN", columns=(WIDTH - left) // SMALL.width)):
            SMALL.draw(self.image, (left, _TOP + row * _ROW), line)
        LARGE.draw(self.image, (left, _TOP + _ROW + 1), page.pin)
        for row, (cap, label) in enumerate(reversed(page.keys), 1):
            y = HEIGHT - row * _ROW
            SMALL.draw(self.image, (self._cap(left, y, cap), y), label)

    def _qr_square(self, modules: tuple[bytes, ...]) -> None:
        scale = HEIGHT // (len(modules) + 2)
        margin = (HEIGHT - scale * len(modules)) // 2
        self._bar(0, 0, HEIGHT, HEIGHT)
        for row, row_of_modules in enumerate(modules):
            for column, is_dark in enumerate(row_of_modules):
                if is_dark:
                    self._bar(margin + scale * column, margin + scale * row, scale, scale, "black")

    def _tile(self, tile: Tile, *, filled: bool) -> None:
        """A tile with more pips than can be drawn shows figures on both halves."""
        ink = "black" if filled else "white"
        top = _TOP + 1
        outline = (0, top, 2 * _HALF_TILE, top + _HALF_TILE)
        self._pen.rounded_rectangle(outline, 2, fill="white" if filled else None, outline="white")
        if tile == STAR:
            LARGE.draw(self.image, (12, top + 1), "*", lit=not filled)
            return
        self._pen.line((_HALF_TILE, top + 2, _HALF_TILE, top + _HALF_TILE - 2), ink)
        for left, value in ((0, tile.high), (_HALF_TILE, tile.low)):
            if tile.high < len(_PIPS):
                self._pips(left, top, value, ink)
            else:
                x = left + (_HALF_TILE + 2 - SMALL.measure(str(value))) // 2
                SMALL.draw(self.image, (x, top + 4), str(value), lit=not filled)

    def _pips(self, left: int, top: int, value: int, ink: str) -> None:
        for place in _PIPS[value]:
            row, column = divmod(int(place), 3)
            self._bar(left + 3 + 4 * column, top + 3 + 4 * row, 3, 3, ink)

    def _pair(
        self, font: Font, span: tuple[int, int], y: int, label: str, value: str, *, lit: bool = True
    ) -> None:
        """A label at the left of the span, and a value at its right. The label is cut first."""
        left, right = span
        kept_for_label = 2 * font.width if label else 0
        value = self._fit(font, value, right - left - kept_for_label)
        taken_by_value = font.measure(value) + 3 if value else 0
        font.draw(self.image, (left, y), self._fit(font, label, right - left - taken_by_value), lit=lit)
        font.draw(self.image, (right - font.measure(value), y), value, lit=lit)

    def _fit(self, font: Font, text: str, pixels: int) -> str:
        return fit_apart(font, text, pixels, self._names)

    def _cap(self, x: int, y: int, cap: str) -> int:
        """A key's sign, dark on light. Returns where the text after it begins."""
        self._bar(x, y, SMALL.measure(cap) + 1, _ROW - 1)
        SMALL.draw(self.image, (x + 1, y), cap, lit=False)
        return x + SMALL.measure(cap) + 2

    def _centred(self, font: Font, y: int, text: str, *, lit: bool = True) -> None:
        text = self._fit(font, text, WIDTH)
        font.draw(self.image, ((WIDTH - font.measure(text)) // 2, y), text, lit=lit)

    def _bar(self, x: int, y: int, width: int, height: int, ink: str = "white") -> None:
        self._pen.rectangle((x, y, x + width - 1, y + height - 1), ink)
