import logging
from fractions import Fraction
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.camera import KnownCertificates, StreamCamera, camera_for
from hardware.camera.multipart import PartSplitter
from hardware.camera.refusal import REFUSED_SECONDS
from hardware.camera.rtsp_feed import _timely
from hardware.camera.stream import PICTURE_SECONDS
from hardware.driver import RETRY_SECONDS
from hardware.errors import FaultKind
from tests.hardware.apps import AndroidIpCamera, MjpgStreamer, Ustreamer
from tests.hardware.phone import Phone, own_certificate
from tests.hardware.rtsp_phone import RtspPhone
from tests.hardware.test_cameras import jpeg, kinds

LOGIN = "anne:s3cret/#@?x"
BLUE = (200, 40, 40)
RED = (40, 40, 200)
APPS = {
    "http": lambda **how: Phone(jpeg(0), fps=100, **how),
    "rtsp": lambda **how: RtspPhone(BLUE, **how),
}


@pytest.fixture
def statuses():
    return []


@pytest.fixture
def connect(clock, statuses, capfd, caplog):
    """Makes cameras, and checks at the end that nothing told the password."""
    caplog.set_level(logging.DEBUG)
    cameras = []

    def make(url, **how):
        cameras.append(StreamCamera(url, clock=clock, on_status=statuses.append, **how))
        return cameras[-1]

    yield make
    for camera in cameras:
        camera.close()
    assert capfd.readouterr() == ("", "")
    assert "s3cret" not in f"{statuses}{[vars(record) for record in caplog.get_records('call')]}"


@pytest.fixture
def next_frame(clock, until):
    def wait(camera, wanted=lambda data: True):
        def taken():
            clock.advance(0.001 if camera.fault is None else RETRY_SECONDS)
            frame = camera.take()
            return frame and wanted(frame.data) and frame

        return until(taken, camera)

    return wait


@pytest.mark.parametrize("digest", [False, True], ids=["basic", "digest"])
@pytest.mark.parametrize("app", APPS)
def test_a_login_is_asked_for_refused_and_accepted(app, digest, connect, until):
    with APPS[app](login=LOGIN, digest=digest) as phone:
        for login, words in (("", "wants a login"), ("anne:s3cret@", "refuses the login")):
            camera = connect(phone.url.replace(f"{LOGIN}@", login))
            camera.poll()
            assert camera.fault.detail.startswith(f"{app}://{phone.host} {words}")
        camera = connect(phone.url)
        assert until(camera.take, camera).name == "frame 0"


@pytest.mark.parametrize("app", APPS)
def test_a_stream_drops_stalls_and_comes_back(app, connect, statuses, until, next_frame):
    with APPS[app](login=LOGIN) as phone:
        camera = connect(phone.url, timeout=0.7, fps=1000)
        next_frame(camera)
        phone.drop()
        until(lambda: camera.fault, camera)
        camera.take()
        next_frame(camera, lambda _: camera.fault is None)
        phone.frozen = True
        until(lambda: camera.fault, camera)
        phone.frozen = False
        next_frame(camera, lambda _: camera.fault is None)
    assert kinds(statuses) == [None, FaultKind.FAILED, None, FaultKind.STALLED, None]


@pytest.mark.parametrize("scheme", APPS)
def test_an_app_that_is_not_up_yet_is_waited_for(scheme, connect, next_frame):
    phone = Phone(jpeg(0), login=LOGIN)
    early = connect(phone.url.replace("http", scheme))
    camera = connect(phone.url)
    early.poll()
    camera.poll()
    assert early.fault.detail == f"{scheme}://{phone.host} cannot be reached: connection refused"
    with phone:
        assert next_frame(camera).data == jpeg(0)


@pytest.mark.parametrize("app", APPS)
def test_a_wrong_path_is_told(app, connect):
    with APPS[app]() as phone:
        camera = connect(f"{app}://{phone.host}/other?pwd=s3cret")
        camera.poll()
    assert "has no video there" in camera.fault.detail


@pytest.mark.parametrize("address", ["http://{}/video?1280x720", "HTTP://{}/", "{}", "http://{}/shot.jpg"])
@pytest.mark.parametrize("chunked", [False, True])
def test_the_jpegs_come_as_they_were_sent(address, chunked, connect, next_frame, monkeypatch):
    with Phone(jpeg(0), fps=100, chunked=chunked) as phone, Phone(jpeg(5)) as proxy:
        monkeypatch.setenv("http_proxy", f"http://{proxy.host}")
        monkeypatch.setenv("no_proxy", "")
        camera = connect(address.format(phone.host), fps=1000)
        assert next_frame(camera).data == jpeg(0)
        phone.show(jpeg(1))
        next_frame(camera, lambda data: data == jpeg(1))
        assert camera.fault is None


def test_a_quick_stream_gives_its_newest_frame_five_times_a_second(connect, clock):
    with Phone(jpeg(0)) as phone:
        phone.parts = lambda: map(jpeg, range(30))
        camera = connect(phone.url)
        taken = []
        for _ in range(30):
            while camera._count == len(taken):
                camera.poll()
            taken.append(camera.take())
            clock.advance(0.034)
        clock.advance(1)
        assert [frame.data for frame in taken if frame] == [jpeg(n) for n in range(0, 30, 6)]
        assert camera.take().data == jpeg(29)


def test_data_with_no_picture_is_a_stall(connect, clock):
    with Phone(b"not a JPEG", fps=100) as phone:
        camera = connect(phone.url)
        camera.poll()
        clock.advance(PICTURE_SECONDS)
        camera.poll()
    assert camera.fault.kind is FaultKind.STALLED


def test_video_is_decoded_and_may_turn(connect, next_frame):
    with RtspPhone(BLUE) as phone:
        camera = connect(phone.url, fps=1000)
        assert next_frame(camera).data.mean((0, 1)) == pytest.approx(BLUE, abs=5)
        phone.colour = RED
        phone.shape = (64, 48)
        turned = next_frame(camera, lambda pixels: pixels.shape == (64, 48, 3))
        assert turned.data.mean((0, 1)) == pytest.approx(RED, abs=5)


def test_a_decoder_at_half_the_stream_s_speed_stays_near_the_present(clock):
    start = clock()
    delays = []

    def packets():
        for number in range(3, 1800):
            clock.now = max(clock.now, start + number / 30)
            yield SimpleNamespace(pts=number, time_base=Fraction(1, 30), is_keyframe=number % 30 == 0, size=1)

    last = None
    for packet in _timely(packets(), clock):
        if packet:
            assert packet.is_keyframe or packet.pts == last + 1
            last = packet.pts
            delays.append(clock() - start - last / 30)
            clock.advance(2 / 30)
    assert max(delays) < 1.1
    assert len(delays) > 500


@pytest.mark.parametrize("app", APPS)
def test_closing_does_not_wait_for_a_silent_stream(app, until):
    with APPS[app]() as phone:
        with StreamCamera(phone.url, timeout=600) as camera:
            assert camera.take(30)
            assert camera.take(30)
            phone.frozen = True
            until(lambda: camera.take(0.3) is None)
        assert camera.fault is None
    until(lambda: not camera._thread.is_alive())


@pytest.mark.parametrize(
    "address", ["ftp://anne:s3cret@127.0.0.1/", "http://anne:s3cret", "http://", "rtsp://127.0.0.1:99999"]
)
def test_a_bad_address_is_told_without_being_quoted(address, statuses):
    camera_for(address, on_status=statuses.append).poll()
    assert statuses[0].fault.detail.startswith("the address is not like")


def test_an_at_sign_in_the_query_does_not_change_the_host(connect, next_frame):
    with Phone(jpeg(0)) as phone, Phone(jpeg(5)) as other:
        camera = connect(f"http://{phone.host}/video?user=anne&pwd=s3cret@{other.host}/video")
        assert next_frame(camera).data == jpeg(0)
    assert other.connections == 0


def test_a_library_s_error_is_named_and_not_quoted(connect, monkeypatch):
    def open_container(url, *_):
        raise TypeError(f"cannot open {url}")

    monkeypatch.setattr("hardware.camera.rtsp_feed.open_container", open_container)
    camera = connect(f"rtsp://{LOGIN}@127.0.0.1:8554/live")
    camera.poll()
    assert camera.fault.detail == "rtsp://127.0.0.1:8554 failed: TypeError"


@pytest.mark.parametrize("app", [Ustreamer, MjpgStreamer, AndroidIpCamera])
def test_an_app_s_video_is_found_from_its_home_page(app, connect, next_frame):
    with app(jpeg(0), login=LOGIN) as server:
        scheme = "https" if app is AndroidIpCamera else "http"
        assert next_frame(connect(f"{scheme}://{LOGIN}@{server.host}")).data == jpeg(0)


def test_over_tls_every_request_carries_the_login(connect, until, next_frame):
    with AndroidIpCamera(jpeg(0), login=LOGIN) as app:
        camera = connect(f"https://{LOGIN}@{app.host}/")
        for _ in range(2):
            next_frame(camera, lambda _: camera.fault is None)
            app.drop()
            until(lambda: camera.fault, camera)
    assert (app.connections, app.failures) == (2, 0)


def test_without_tls_the_camera_is_asked_once_which_login_it_takes(connect, until, next_frame):
    with AndroidIpCamera(jpeg(0), login=LOGIN) as app:
        app.use_tls(None)
        app.failures = app.MOST_FAILURES
        camera = connect(f"http://{LOGIN}@{app.host}/")
        for _ in range(2):
            next_frame(camera, lambda _: camera.fault is None)
            app.drop()
            until(lambda: camera.fault, camera)
    assert app.proofs.count("") == 1


@pytest.mark.parametrize("login", ["", "anne:s3cret@"])
def test_a_refused_login_is_not_tried_again_until_the_app_has_forgotten_it(login, connect, clock):
    with AndroidIpCamera(jpeg(0), login=LOGIN) as app:
        camera = connect(f"https://{login}{app.host}/")
        for _ in range(10):
            camera.poll()
            clock.advance(app.FORGETS_SECONDS / 9)
        assert app.failures == 1
        clock.advance(REFUSED_SECONDS - app.FORGETS_SECONDS)
        camera.poll()
        assert app.failures == 2


def test_a_digest_with_sha_256_keeps_the_password_off_the_air(connect, next_frame):
    with Phone(jpeg(0), login=LOGIN, digest="SHA-256") as phone:
        assert next_frame(connect(phone.url)).data == jpeg(0)
    assert not any(proof.startswith("Basic") for proof in phone.proofs)


def test_the_first_certificate_is_kept_and_another_gets_no_login(connect, next_frame, tmp_path):
    with AndroidIpCamera(jpeg(0), login=LOGIN) as app:
        url = f"https://{LOGIN}@{app.host}/video/mjpeg"
        for _ in range(2):
            next_frame(connect(url, certificates=KnownCertificates(tmp_path)))
        app.use_tls(own_certificate())
        camera = connect(url, certificates=KnownCertificates(tmp_path))
        camera.poll()
        assert len(app.proofs) == 2
        named = camera.fault.detail.partition("delete ")[2].split()[0]
        (tmp_path / named).unlink()
        assert next_frame(camera).data == jpeg(0)


def test_a_public_name_needs_an_authority_s_certificate(connect, monkeypatch):
    monkeypatch.setattr("hardware.camera.Address.is_local", False)
    with AndroidIpCamera(jpeg(0), login=LOGIN) as app:
        camera = connect(f"https://{LOGIN}@{app.host}/")
        camera.poll()
    assert "certificate verify failed" in camera.fault.detail
    assert app.proofs == []


def test_rtsp_over_tls_plays_and_keeps_its_certificate(connect, next_frame, tmp_path):
    with RtspPhone(BLUE, login=LOGIN) as phone:
        phone.tls = own_certificate()
        url = phone.url.replace("rtsp", "rtsps")
        frame = next_frame(connect(url, certificates=KnownCertificates(tmp_path)))
        assert frame.data.mean((0, 1)) == pytest.approx(BLUE, abs=5)
        phone.tls = own_certificate()
        camera = connect(url, certificates=KnownCertificates(tmp_path))
        camera.poll()
    assert "another certificate" in camera.fault.detail


def test_a_redirection_is_followed_on_the_camera_s_own_host_alone(connect, next_frame):
    with Phone(jpeg(0), login=LOGIN) as phone:
        phone.moved_to = "/video?pwd=s3cret"
        assert next_frame(connect(phone.url.replace("/video", "/moved"))).data == jpeg(0)
        phone.moved_to = f"http://{phone.host}/video".replace("127.0.0.1", "localhost")
        camera = connect(phone.url.replace("/video", "/moved"))
        camera.poll()
    assert camera.fault.detail.endswith("redirects to another host")


def test_a_jpeg_with_fill_bytes_comes_as_it_was_sent(connect, next_frame):
    filled = jpeg(0).replace(b"\xff\xdb", b"\xff\xff\xff\xdb").replace(b"\xff\xd9", b"\xff\xff\xd9")
    with Phone(filled, fps=100) as phone:
        for path in ("/video", "/shot.jpg"):
            assert next_frame(connect(f"http://{phone.host}{path}")).data == filled


@given(st.integers(1, 3000), st.sampled_from([None, 0, -2, 2]), st.sampled_from([b"\r\n", b"\n"]))
def test_parts_split_the_same_however_they_arrive_and_whatever_their_length_says(size, error, newline):
    def part(body):
        length = [] if error is None else [b"content-length: %d" % (len(body) + error)]
        return newline.join([b"", b"--frame", b"Content-Type: image/jpeg", *length, b"", body])

    noise = jpeg(1)[:700] + b"\xff\xd9 any \xff\xd8 bytes \r\n\r\n" + jpeg(1)[700:]
    stream = b"".join(map(part, [jpeg(0), b"no picture", noise, jpeg(2)]))
    splitter = PartSplitter()
    jpegs = [each for at in range(0, len(stream), size) for each in splitter.feed(stream[at : at + size])]
    assert jpegs[:2] == [jpeg(0), noise]
    assert jpegs[2:] == ([jpeg(2)] if error == 0 else [])


def test_an_endless_part_is_given_up():
    splitter = PartSplitter(limit=5000)
    assert splitter.feed(b"--a\r\n\r\n" + jpeg(0) + bytes(5000)) == []
    assert splitter.feed(b"rest\r\n--a\r\n\r\n" + jpeg(1) + b"\r\n--a") == [jpeg(1)]
