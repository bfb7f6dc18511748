import numpy as np
import pytest

from vision.reading.marks import marked_boxes
from vision.reading.plane import table_plane, upright
from vision.reading.pose import Pose, Poses
from vision.reading.pyramid import Pyramid
from vision.rendering.viewpoint import Viewpoint


def seen(view, center, way):
    first, second, left, right = view.project(center + way * np.array([-0.5, 0.5, -0.5j, 0.5j])).tolist()
    return Pose((first + second) / 2, second - first, right - left)


@pytest.mark.parametrize(("tilt", "roll"), [(0, 0), (35, 70), (60, 0), (60, 200)])
def test_near_tiles_give_the_plane_on_which_far_ones_are_square_too(tilt, roll):
    view = Viewpoint((600, 800), 30, 18, tilt, roll)
    near = [
        seen(view, at, np.exp(turn * 1j)) for turn, at in enumerate([-3, 2 + 3j, 4 - 1j, -1 - 3j, -2 + 3j])
    ]
    far = Poses([seen(view, 3 - 9j, np.exp(0.7j)).warped(table_plane(near))])
    assert far.width == pytest.approx(1, abs=0.08)
    assert far.slant < 0.1


def test_an_upright_picture_leads_back_to_the_photo_even_with_the_horizon_in_view():
    view = Viewpoint((600, 800), 30, 8, 68)
    tiles = [seen(view, at, 1) for at in (-2, 2 + 1j, -3j, 1 - 6j)]
    photo, spot = np.zeros((600, 800, 3), np.uint8), tiles[2].center
    photo[round(spot.imag) - 2 : round(spot.imag) + 3, round(spot.real) - 2 : round(spot.real) + 3] = 255
    above = upright(Pyramid(photo), tiles, 14)
    row, column = np.argwhere(above.pixels[..., 0] > 128).mean(0)
    assert Pose(complex(column, row), 14, 14j).warped(above.to_photo).same_place(tiles[2], 0.15)


def test_only_the_surroundings_of_marks_are_searched_and_a_faint_mark_counts():
    picture = np.full((400, 600, 3), 200, np.uint8)
    assert marked_boxes(picture) == []
    picture[100:103, 500:503] = 160
    ((left, top, wide, tall),) = marked_boxes(picture)
    assert left + 16 <= 500 < left + wide - 16
    assert top + 16 <= 100 < top + tall - 16
    assert wide * tall < 0.05 * 400 * 600
