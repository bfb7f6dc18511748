import os
import struct
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from hardware.camera import open_recording
from hardware.errors import SourceError

FORMATS = [("avi", "MJPG"), ("mp4", "mp4v"), ("mkv", "MJPG")]
JPEG = cv2.imencode(".jpg", np.zeros((48, 64, 3), np.uint8))[1].tobytes()


def number(frame):
    """Which of the `film` fixture's frames this is."""
    data = frame.data
    pixels = (
        cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) if isinstance(data, bytes) else data
    )
    return pixels[:8, :, 0].mean() / 10


@pytest.fixture
def refused(capfd):
    """The reason why a source is refused, checked to be one line with nothing printed beside it."""

    def reason(path):
        capfd.readouterr()
        with pytest.raises(SourceError) as caught:
            list(open_recording(path))
        assert capfd.readouterr() == ("", "")
        assert len(str(caught.value).splitlines()) == 1
        return str(caught.value)

    return reason


def test_a_folder_gives_its_pictures_in_natural_order(tmp_path):
    names = ["1.png", "été.jpg", "été2.JPG", "Été03.jpg", "été10.jpeg", "été (2).jpg"]
    for name in [*reversed(names), "._été2.JPG", "Thumbs.db", "notes.txt"]:
        (tmp_path / name).write_bytes(name.encode())
    (tmp_path / "album.jpg").mkdir()
    folder = open_recording(tmp_path)
    assert (folder.stills, folder.count, folder.fps) == (True, 6, None)
    assert [(f.index, f.name, f.data, f.still) for f in folder] == [
        (index, name, name.encode(), True) for index, name in enumerate(names)
    ]


def test_bad_folders(tmp_path, refused):
    (tmp_path / "notes.txt").write_text("Anne won")
    assert "no frames" in refused(tmp_path)
    (tmp_path / "2\n.jpg").touch()
    assert refused(tmp_path) == "2\\n.jpg: the file is empty"
    (tmp_path / "1.jpg").symlink_to("gone")
    assert refused(tmp_path) == "1.jpg: no such file or directory"


@pytest.mark.parametrize(("suffix", "codec"), FORMATS)
def test_a_video_gives_timed_frames_and_leaves_jpeg_undecoded(suffix, codec, tmp_path, film):
    video = open_recording(film(tmp_path / f"soirée.{suffix}", codec))
    assert (video.stills, video.count, video.fps) == (False, 20, 5)
    frames = list(video)
    assert [f.time for f in frames] == pytest.approx([n / 5 for n in range(20)])
    assert {isinstance(f.data, bytes) for f in frames} == {codec == "MJPG"}
    assert list(map(number, frames)) == pytest.approx([f.index for f in frames], abs=0.8)


def test_frames_that_come_too_soon_are_left_out(tmp_path, film):
    video = open_recording(film(tmp_path / "film.mp4", "mp4v"), shortest_step=0.5)
    assert [f.index for f in video] == list(range(0, 20, 3))
    assert list(map(number, video)) == pytest.approx(range(0, 20, 3), abs=0.8)
    assert video.count == 7


def test_a_video_trimmed_on_a_phone_starts_at_the_cut(tmp_path, film):
    """The frames before it stay in the file, and an edit list hides them."""
    with av.open(film(tmp_path / "whole.mov", "mp4v")) as whole, av.open(tmp_path / "cut.mov", "w") as cut:
        stream = cut.add_stream_from_template(whole.streams.video[0])
        for packet in filter(lambda packet: packet.size, whole.demux()):
            packet.pts = packet.dts = packet.pts - 11 * packet.duration
            packet.stream = stream
            cut.mux(packet)
    frames = list(open_recording(tmp_path / "cut.mov"))
    assert (frames[0].index, frames[0].time) == (0, 0)
    assert list(map(number, frames)) == pytest.approx(range(11, 20), abs=0.8)


def test_a_video_filmed_on_its_side_is_turned_upright(tmp_path, film):
    path = film(tmp_path / "film.mp4", "mp4v")
    level = next(iter(open_recording(path))).data
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)  # a quarter clockwise
    path.write_bytes(data)
    assert np.array_equal(next(iter(open_recording(path))).data, np.rot90(level, -1))


def test_a_cut_video_first_gives_the_frames_that_it_has(tmp_path, film):
    path = film(tmp_path / "film.avi")
    frames = []
    os.truncate(path, path.stat().st_size * 3 // 4)
    with pytest.raises(SourceError, match="cut short") as caught:
        frames.extend(open_recording(path))
    assert 10 < len(frames) < 20
    assert f"after {len(frames)} frames" in str(caught.value)


def test_a_film_whose_sound_outlasts_its_pictures_is_whole(tmp_path):
    with av.open(tmp_path / "film.mkv", "w") as film:
        pictures = film.add_stream("mpeg4", 5, width=64, height=48)
        sound = film.add_stream("pcm_s16le", 8000, layout="mono")
        for _ in range(5):
            film.mux(pictures.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
        film.mux(pictures.encode())
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 4 * 8000), np.int16), "s16", "mono")
        silence.sample_rate = 8000
        film.mux(sound.encode(silence))
    assert len(list(open_recording(tmp_path / "film.mkv"))) == 5


def test_a_bare_stream_has_no_count(tmp_path):
    (tmp_path / "pi.mjpeg").write_bytes(JPEG * 3)
    video = open_recording(tmp_path / "pi.mjpeg")
    assert (video.count, len(list(video))) == (None, 3)


@pytest.mark.parametrize("name", ["game:1.avi", "100%d.avi", os.fsdecode(b"soir\xe9e.avi")], ids=ascii)
def test_awkward_video_names(name, tmp_path, film, monkeypatch):
    monkeypatch.chdir(tmp_path)
    film(tmp_path / "film.avi").rename(name)
    assert len(list(open_recording(name))) == 20


def test_a_video_whose_title_is_not_utf_8_plays(tmp_path):
    path = tmp_path / "film.avi"
    with av.open(path, "w") as film:
        film.metadata["title"] = "soirXe"
        stream = film.add_stream("mpeg4", 5, width=64, height=48)
        for _ in range(3):
            film.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
        film.mux(stream.encode())
    path.write_bytes(path.read_bytes().replace(b"soirXe", "soirée".encode("cp1252")))
    assert len(list(open_recording(path))) == 3


@pytest.mark.parametrize(("suffix", "codec"), [*FORMATS, ("ts", "mp4v"), ("mjpeg", "MJPG")])
@pytest.mark.parametrize("kept", [0.1, 0.6, 0.98])
def test_a_cut_video_is_refused(suffix, codec, kept, tmp_path, film, refused):
    path = film(tmp_path / f"film.{suffix}", codec)
    assert len(list(open_recording(path))) == 20
    os.truncate(path, int(path.stat().st_size * kept) | 1)
    assert "cut short" in refused(path)


@pytest.mark.parametrize(("suffix", "codec"), FORMATS)
def test_a_video_with_a_hole_is_refused(suffix, codec, tmp_path, film, refused):
    path = film(tmp_path / f"film.{suffix}", codec)
    data = bytearray(path.read_bytes())
    first, last = len(data) * 4 // 10, len(data) * 9 // 10
    data[first:last] = bytes(last - first)
    path.write_bytes(data)
    assert refused(path).startswith(("the video is damaged at", "the video is cut short after"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp4", b"", "empty"),
        ("a.mp4", b"not a film\n" * 900, "not a video"),
        ("a.txt", b"Anne: play 6-6\n" * 900, "not a video"),
        ("a.avi", np.random.default_rng(0).bytes(9000), "not a video"),
        ("a.jpg", JPEG, "single picture"),
        ("a.mp4", JPEG, "single picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused(name, content, cause, tmp_path, refused):
    (tmp_path / name).write_bytes(content)
    assert cause in refused(tmp_path / name)


def test_paths_that_are_no_file(tmp_path, refused):
    assert refused(tmp_path / "gone.mp4") == refused("") == "no such file or directory"
    assert "too long" in refused(Path(tmp_path, "x" * 300))
    os.mkfifo(tmp_path / "pipe")
    assert refused(tmp_path / "pipe") == "not a video file"
