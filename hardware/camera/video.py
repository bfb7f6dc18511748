"""A video file as a recording."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, cast

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from hardware.camera.containers import open_container
from hardware.camera.folder import PICTURE_SUFFIXES
from hardware.camera.frame import Frame, Pixels
from hardware.camera.mjpeg import END_OF_JPEG, START_OF_JPEG
from hardware.errors import SourceError, describe

_USUAL_FPS = 25.0
_ROUNDING_SECONDS = 0.1  # by which a whole film may be shorter than it declares
_TEXT_CODEC = "ansi"  # FFmpeg will play a .txt file, as a scrolling terminal.
_OPTIONS = {"protocol_whitelist": "none"}  # So that a playlist opens nothing.
_ONE_PICTURE = "a single picture, not a video or a folder of frames"
_NO_VIDEO = "not a video, or one that is cut short or too damaged to open"


class _DamageError(Exception):
    """The film cannot be read any further."""


class _Picture(NamedTuple):
    time: float
    """Seconds on the file's own clock, or 0 if it has none."""
    content: bytes | av.VideoFrame


class VideoFile:
    """A video's frames: Motion JPEG as the pictures' bytes, and any other kind decoded to BGR.

    Frames less than `shortest_step` seconds after the last one given are left out, which saves converting
    them. `fps` and `count`, of the frames given, are None if unknown, and `count` may be rough. Raises
    SourceError if the file is no video, and after the last good frame if it is damaged or cut short.
    """

    stills = False

    def __init__(self, path: Path, shortest_step: float = 0) -> None:
        self.path = path
        self._shortest_step = shortest_step
        self._check_file()
        with self._open() as (container, stream):
            rate = stream.average_rate or stream.guessed_rate
            self.fps = float(rate) if rate else None
            self._step = 1 / (self.fps or _USUAL_FPS)
            # Not the number of frames that the file declares, which includes those trimmed off on a phone.
            seconds = _declared_seconds(container, stream)
            frames_in_a_step = max(1, math.ceil(shortest_step / self._step))
            self.count = round(seconds / (self._step * frames_in_a_step)) or None
            self._check_start(_pictures(container, stream), may_be_one_picture=seconds <= self._step)

    def __iter__(self) -> Iterator[Frame]:
        converter = VideoReformatter()
        count = 0
        last_given = -math.inf
        with self._open() as (container, stream):
            try:
                for time, content in self._timed(_pictures(container, stream)):
                    if time - last_given >= self._shortest_step:
                        data = content if isinstance(content, bytes) else _upright(content, converter)
                        yield Frame(count, f"frame {count}", data, time)
                        last_given = time
                    count += 1
            except _DamageError:
                reason = f"the video is cut short after {count} frames, or is damaged there"
                raise SourceError(self.path, reason) from None

    def _timed(self, pictures: Iterator[_Picture]) -> Iterator[_Picture]:
        """With times from 0. A phone's frame rate varies, so the file's own times come first."""
        origin = None
        time = -self._step
        for picture in pictures:
            if origin is None:
                origin = picture.time
            has_its_own_time = picture.time - origin > time
            time = picture.time - origin if has_its_own_time else time + self._step
            yield _Picture(time, picture.content)

    def _check_file(self) -> None:
        try:
            size = self.path.stat().st_size
            is_file = self.path.is_file()
        except OSError as error:
            raise SourceError(self.path, describe(error)) from error
        if not is_file:
            raise SourceError(self.path, "not a video file")
        if size == 0:
            raise SourceError(self.path, "the file is empty")
        if self.path.suffix.lower() in PICTURE_SUFFIXES:
            raise SourceError(self.path, _ONE_PICTURE)

    def _check_start(self, pictures: Iterator[_Picture], *, may_be_one_picture: bool) -> None:
        needed = 2 if may_be_one_picture else 1
        try:
            found = len(list(islice(pictures, needed)))
        except _DamageError:
            found = 0
        if found < needed:
            raise SourceError(self.path, _NO_VIDEO if found == 0 else _ONE_PICTURE)

    @contextmanager
    def _open(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        with ExitStack() as stack:
            try:
                # An open file, since FFmpeg would take "game:1.mp4" for a URL.
                file = stack.enter_context(self.path.open("rb"))
                container = stack.enter_context(open_container(file, _OPTIONS))
            except av.FFmpegError:
                raise SourceError(self.path, _NO_VIDEO) from None
            except OSError as error:
                raise SourceError(self.path, describe(error)) from error
            stream = cast(av.VideoStream | None, container.streams.best("video"))
            codec = stream.codec_context if stream else None
            if stream is None or codec is None or codec.name == _TEXT_CODEC:
                raise SourceError(self.path, _NO_VIDEO)
            yield container, stream


def _declared_seconds(container: InputContainer, stream: av.VideoStream) -> float:
    """The video's length, or else the whole file's, or 0."""
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base


def _pictures(container: InputContainer, stream: av.VideoStream) -> Iterator[_Picture]:
    """Each picture up to the first that is broken. Raises _DamageError."""
    passes_jpeg = False
    try:
        for packet in _packets(container, stream):
            if passes_jpeg:
                if packet.size and not packet.is_discard:
                    yield _Picture(float((packet.pts or 0) * packet.time_base), _whole_jpeg(packet))
                continue
            for frame in stream.decode(packet):
                # Only a decoded frame tells whether it is to be turned.
                is_plain = not (frame.rotation or frame.interlaced_frame)
                passes_jpeg = is_plain and stream.codec_context.name == "mjpeg"
                if frame.is_corrupt:
                    raise _DamageError
                yield _Picture(frame.time or 0, _whole_jpeg(packet) if passes_jpeg else frame)
    except av.FFmpegError as error:
        raise _DamageError from error


def _packets(container: InputContainer, stream: av.VideoStream) -> Iterator["av.Packet[Any]"]:
    """The video's packets. Raises _DamageError.

    FFmpeg ends a cut file as it does a whole one. A whole one has all the frames that it declares, or lasts
    as long as it declares: trimming and dropped frames upset the one, and a rough header the other.
    """
    frames = 0
    seconds = 0.0
    for packet in _packets_to_time(container, stream):
        seconds = max(seconds, _end_of(packet, stream))
        if packet.stream is not stream:
            continue
        if packet.is_corrupt:
            raise _DamageError
        if packet.size:
            frames += 1
        yield packet

    has_every_frame = 0 < stream.frames <= frames
    if not has_every_frame and seconds < _least_seconds(container, stream):
        raise _DamageError


def _packets_to_time(container: InputContainer, video: av.VideoStream) -> Iterator["av.Packet[Any]"]:
    """The video's packets. With no count of its own, every track's, as the longest may give the length."""
    tracks = [video] if video.frames else list(container.streams)
    with suppress(IndexError):  # PyAV's, after the last packet, if FFmpeg has taken damage for a new track.
        yield from container.demux(tracks)


def _end_of(packet: "av.Packet[Any]", video: av.VideoStream) -> float:
    """In seconds, or 0 if it has no time. One with no length is taken to last for a frame."""
    stamp = packet.dts if packet.pts is None else packet.pts
    if stamp is None:
        return 0.0
    if packet.duration:
        return float((stamp + packet.duration) * packet.time_base)
    return float(stamp * packet.time_base) + 1 / float(video.guessed_rate or _USUAL_FPS)


def _least_seconds(container: InputContainer, stream: av.VideoStream) -> float:
    """How long the file lasts, at least, if it is whole."""
    # FFmpeg may shorten a cut file's length to fit, but not its count of frames.
    at_a_frame_a_tick = float((stream.frames - 1) * (stream.time_base or 0))
    return max(_declared_seconds(container, stream) - _ROUNDING_SECONDS, at_a_frame_a_tick)


def _whole_jpeg(packet: "av.Packet[Any]") -> bytes:
    """The packet's picture, less any padding. Raises _DamageError."""
    picture, end_mark, rest = bytes(packet).rpartition(END_OF_JPEG)
    if not (end_mark and picture.startswith(START_OF_JPEG)):
        raise _DamageError
    # In a film that declares no length, the first bytes of a lost picture are the only sign of a cut.
    next_has_begun = rest.startswith(START_OF_JPEG[:1])
    if next_has_begun and not packet.stream.container.duration:
        raise _DamageError
    return picture + end_mark


def _upright(frame: av.VideoFrame, converter: VideoReformatter) -> Pixels:
    pixels = converter.reformat(frame, format="bgr24").to_ndarray()
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)), np.uint8)
