from pathlib import Path

from hardware.drawings import stand


def test_the_stand_clears_the_lamp_and_sees_the_whole_play_area():
    half = stand.VIEW[1] / 2
    for offset, tilt in ((0, 0), (stand.BESIDE_LAMP, stand.TILT)):
        assert -stand.TABLE / 2 + stand.BAR < stand.ray(offset, tilt - half) < -stand.PLAY / 2
        assert stand.ray(offset, tilt + half) > stand.PLAY / 2
    assert stand.ray(stand.BESIDE_LAMP, stand.TILT + half, stand.LAMP_HEIGHT) < -stand.LAMP_WIDTH / 2


def test_the_guide_shows_the_stand_as_its_source_draws_it():
    picture = Path(__file__).resolve().parents[2] / "docs/drawings/stand.svg"
    assert picture.read_text(encoding="utf-8").strip() == stand.drawing(), "run make drawings"
