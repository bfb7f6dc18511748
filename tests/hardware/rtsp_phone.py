"""A phone's camera app on loopback, which serves H.264 over RTSP at /live (RFC 2326 and 6184)."""

import re
import socketserver
import ssl
import struct
import threading
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import count

import av
import numpy as np

from tests.hardware.phone import DIGEST, TlsIfGiven, admits

FPS = 50
KEY_EVERY = 5
_SDP = "v=0\r\ns=phone\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:track\r\n"


@cache
def _units(colour, shape):
    """For each frame from one key frame to the next, its NAL units."""
    encoder = av.CodecContext.create("libx264", "w")
    encoder.height, encoder.width = shape
    encoder.pix_fmt = "yuv420p"
    encoder.time_base = Fraction(1, FPS)
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency"}
    pixels = np.full((*shape, 3), colour, np.uint8)
    frames = [av.VideoFrame.from_ndarray(pixels, "bgr24") for _ in range(KEY_EVERY)]
    packets = [packet for frame in (*frames, None) for packet in encoder.encode(frame)]
    return [re.split(b"\0?\0\0\1", bytes(packet))[1:] for packet in packets]


class RtspPhone(TlsIfGiven, socketserver.ThreadingTCPServer):
    """Films one plain `colour`. The rest is as for `Phone`."""

    daemon_threads = True

    def __init__(self, colour, *, login=None, digest=False):
        super().__init__(("127.0.0.1", 0), _Visit)
        self.colour = colour
        self.shape = (48, 64)
        self.login = login
        self.digest = digest
        self.frozen = False
        self.cut = threading.Event()
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"rtsp://{login}@{self.host}/live" if login else f"rtsp://{self.host}/live"

    def drop(self):
        cut = self.cut
        self.cut = threading.Event()
        cut.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.drop()
        self.server_close()


class _Visit(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        phone = self.server
        with suppress(ConnectionError, ssl.SSLError):
            while request := self.rfile.readline().decode():
                method, url, _ = request.split()
                lines = iter(lambda: self.rfile.readline().decode().strip(), "")
                headers = dict(line.split(": ", 1) for line in lines)
                status = "200 OK"
                extra = "Session: 1"
                body = ""
                proof = headers.get("Authorization", "")
                if phone.login and not admits(phone.login, method, proof, digest=phone.digest):
                    challenge = DIGEST if phone.digest else 'Basic realm="phone"'
                    status = "401 Unauthorized"
                    extra = f"WWW-Authenticate: {challenge}"
                elif "/live" not in url:
                    status = "404 Not Found"
                elif method == "DESCRIBE":
                    extra = f"Content-Length: {len(_SDP)}"
                    body = _SDP
                elif method == "SETUP":
                    extra += "\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1"
                self.wfile.write(
                    f"RTSP/1.0 {status}\r\nCSeq: {headers['CSeq']}\r\n{extra}\r\n\r\n{body}".encode()
                )
                if (method, status) == ("PLAY", "200 OK"):
                    self._play(phone, phone.cut)
                    return

    def _play(self, phone, cut):
        frames = count()
        numbers = count()
        while True:
            for units in _units(phone.colour, phone.shape):
                stamp = next(frames) * 90_000 // FPS
                for unit in () if phone.frozen else units:
                    kind = (
                        96 | 128 if unit is units[-1] else 96
                    )  # The high bit marks a picture's last packet.
                    packet = struct.pack(">BBHII", 0x80, kind, next(numbers), stamp, 1) + unit
                    self.wfile.write(struct.pack(">cBH", b"$", 0, len(packet)) + packet)
                if cut.wait(1 / FPS):
                    return
