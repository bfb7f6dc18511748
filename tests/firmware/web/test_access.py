"""Who may see and do what, and how bad requests are refused."""

import io
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pillow_heif
import pytest
from PIL import Image
from starlette.exceptions import HTTPException

from firmware.config.pairing import Secret
from firmware.web import live
from firmware.web.lock import FREE_TRIES, LONGEST_WAIT, Lock
from hardware.gpio import Key
from tests.firmware.device.rig import scanned
from tests.firmware.web.served import HUNG_SECONDS, Served, until
from tests.firmware.web.taps import key_of

READS = ("/", "/static/main.js", "/api/game", "/oled.png", "/api/setup", "/camera", "/overlay")
HISTORY = (
    "/api/history",
    "/api/history.csv",
    "/api/history/1",
    "/api/history/1.txt",
    "/api/history/1.csv",
    "/api/standings",
    "/api/players",
)
GUARDED = (
    *(("GET", path) for path in (*HISTORY, "/api/backup")),
    ("POST", "/api/command"),
    ("POST", "/api/photo"),
    ("POST", "/api/history"),
    ("DELETE", "/api/history/1"),
    ("POST", "/api/history/1/print"),
    ("GET", "/camera.jpg"),
    ("POST", "/api/aim"),
    ("POST", "/api/confirm"),
    ("POST", "/api/tables"),
    ("GET", "/api/invitation"),
)


def test_a_locked_page_reads_the_live_board_and_nothing_else(served):
    served.play("muggins", ["A", "B"])
    for cookie in ("", "dominoscope=", f"dominoscope={served.pairing.secret.pin}"):
        served.cookie = cookie
        assert {served.get(path).status for path in READS} == {200}
        assert {served.send(method, path, {"key": "x"}).status for method, path in GUARDED} == {403}
    assert served.send("POST", "/api/press", {"button": "a"}).status == 404


def test_two_tables_on_one_computer_do_not_log_each_other_out(served, tmp_path):
    with closing(Served(tmp_path / "other").unlock()) as other:
        cookies = dict(table.cookie.split("=", 1) for table in (served, other))  # A browser ignores ports.
        served.cookie = other.cookie = "; ".join(f"{name}={value}" for name, value in cookies.items())
        assert [table.get("/api/history").status for table in (served, other)] == [200, 200]


def test_no_route_tells_a_guest_of_an_earlier_game(served):
    served.play("muggins", ["Ottilie", "Quentin"], "Ottilie: play 5-5", options=["target=10"])
    served.play("muggins", ["A", "B"])
    assert all(b"Ottilie" in served.get(path).body for path in (*HISTORY, "/api/setup"))
    served.cookie = ""
    assert [path for path in (*READS, *HISTORY) if b"Ottilie" in served.get(path).body] == []
    assert "Ottilie" not in str(served.table())


@pytest.mark.parametrize("way", [("Earlier games", "Muggins"), ("New game", "Muggins", "1. A")], ids=str)
def test_the_served_picture_of_the_panel_hides_earlier_games_and_names(served, way):
    served.play("muggins", ["A", "B"], "A: play 5-5", options=["target=10"])
    served.press(Key.CENTRE)
    for label in way:
        served.choose(label)
    below_the_title = (0, 14, 128, 64)
    public = Image.open(io.BytesIO(served.get("/oled.png").body))
    assert served.simulated.bus.picture().crop(below_the_title).getbbox()
    assert public.crop(below_the_title).getbbox() is None


def test_the_panel_shows_the_code_and_the_served_picture_does_not(serve):
    served = serve()
    served.choose("Phone")
    address = until(lambda: scanned(served.simulated.bus.picture()))
    url, _, key = address.partition("#")
    assert url == served.url
    assert served.send("POST", "/api/unlock", {"pin": key}).status == 200
    public = Image.open(io.BytesIO(served.get("/oled.png").body))
    code = (0, 0, 64, 64)
    pin = (64, 26, 128, 42)
    assert [public.crop(box).getbbox() for box in (code, pin)] == [None, None]
    assert served.simulated.bus.picture().crop(pin).getbbox()
    served.press(Key.DOWN)
    assert served.device.display.page.lines == (f"127.0.0.1:{served.port}",)


def test_wrong_pins_hold_up_the_pin_but_not_the_code(serve):
    served = serve()
    given = ["é", *["x"] * FREE_TRIES, served.pairing.secret.pin, served.pairing.secret.key]
    statuses = [served.send("POST", "/api/unlock", {"pin": pin}).status for pin in given]
    assert statuses == [*[403] * FREE_TRIES, 429, 429, 200]


def test_an_hour_allows_few_guesses_and_then_the_right_pin():
    now = 0
    guesses = 0
    lock = Lock(Secret(pin="123456"), lambda: now)
    for now in range(3600):  # noqa: B007
        with pytest.raises(HTTPException) as refusal:
            lock.try_pin("000000")
        if refusal.value.status_code == 403:
            guesses += 1
    assert 60 <= guesses < 70
    now += LONGEST_WAIT
    lock.try_pin("123456")


def test_every_route_refuses_a_foreign_origin_or_host(served):
    served.play("muggins", ["A", "B"])
    routes = [
        *(("GET", path) for path in (*READS, "/api/live", "/api/events", "/nothing")),
        *GUARDED,
        ("POST", "/api/unlock"),
    ]
    origins = ("null", "http://other.example", "http://127.0.0.1:1", "")
    hosts = ("other.example", "127.0.0.1.other.example", "localhost.example:80", "localhost@a", "")
    for header, value in [*(("Origin", each) for each in origins), *(("Host", each) for each in hosts)]:
        for method, path in routes:
            answer = served.send(method, path, **{header: value})
            assert (answer.status, header in answer.json["error"]) == (403, True), (path, value)
    name = socket.gethostname().partition(".")[0]
    for host in ("192.168.1.9:8080", "[::1]:80", "LOCALHOST", name, f"{name}.local.:8080"):
        assert served.get("/api/game", Host=host, Origin=f"http://{host}").status == 200


@pytest.mark.parametrize(("own", "renamed"), [("Table", "table-2"), ("table-4", "table-5")])
def test_the_device_answers_to_its_name_as_routers_and_avahi_give_it(serve, monkeypatch, own, renamed):
    monkeypatch.setattr(socket, "gethostname", lambda: own)
    served = serve(names=("dominoes.example.org",))
    ours = [*(f"{own}.{suffix}" for suffix in ("lan", "home", "home.arpa")), f"{renamed}.local"]
    foreign = [f"{own}.com", f"{own}.lan.example.org", f"x.{own}.lan", "other.lan", "other-2.local"]
    hosts = [*ours, "Dominoes.example.org:8080", *foreign, f"{renamed}.org", "x.dominoes.example.org"]
    assert [served.get("/", Host=host).status for host in hosts] == [200] * 5 + [403] * 7


@pytest.mark.parametrize(
    ("path", "size"), [("/api/photo", 30_000_001), ("/api/history", 1_000_001), ("/api/command", 8_001)]
)
def test_a_large_upload_is_refused_before_any_of_it_is_sent(served, path, size):
    answer = served.send("POST", path, **{"Content-Length": str(size)})
    assert (answer.status, "at most" in answer.json["error"]) == (413, True)


def test_an_upload_with_no_length_is_cut_off_at_the_limit(served):
    assert served.send("POST", "/api/command", iter([b" " * 5000] * 2)).status == 413


def test_bad_requests_get_a_4xx_with_a_reason_and_change_nothing(served):
    assert served.command(key="x").status == 409
    served.play("muggins", ["A", "B"], "A: play 6-6", "B: pass")
    lay, adjust = (key_of(served.table(), label) for label in ("Lay a tile", "Adjust a score"))
    commands = [
        *(b"", b"[]", b"\xff", b"[" * 7000, {}, {"key": "cheat"}, {"key": 1}, {"key": "\ud800"}),
        *({"key": lay, "answers": each} for each in ("6-1", [6], [""], ["7-7"], ["\ud800"], ["6-1\n6-2"])),
        *({"key": adjust, "answers": each} for each in (["C"], ["A", "1e3"], ["A", "9" * 5000])),
        {"game": "chess", "players": ["A", "B"]},
        {"game": "muggins", "players": ["A", 2]},
        {"game": "muggins", "players": ["A", "B\ud800"]},
        {"game": "muggins", "players": ["A", "B"], "options": ["target=0"]},
    ]
    paths = [
        *(
            "/nothing",
            "/static/../routes.py",
            "/static/%00",
            "/api/history?before=-1",
            "/api/standings?since=yesterday",
            "/api/history/1?move=3",
        ),
        *(f"/api/history/{id}" for id in ("0", "2", "9" * 5000, "x.csv", "2.txt")),
    ]
    answers = [
        *(served.send("POST", "/api/command", body) for body in commands),
        *map(served.get, paths),
        *(served.send("POST", path, b"hello") for path in ("/api/photo", "/api/photo?set=7", "/api/history")),
        served.send("POST", "/api/history/1/print"),
        served.send("PUT", "/api/game"),
    ]
    for answer in answers:
        assert 400 <= answer.status < 500, answer.body
        assert answer.json["error"]
    assert served.log == ["A: play 6-6", "B: pass"]


def test_the_camera_is_shown_only_between_games(served, stills):
    assert served.get("/camera.jpg").status == 204
    served.show(stills[0])
    assert Image.open(io.BytesIO(served.get("/camera.jpg").body)).size == (1280, 720)
    served.play("muggins", ["A", "B"], options=["target=10"])
    assert served.get("/camera.jpg").status == 409
    served.add("A: play 5-5")
    assert served.get("/camera.jpg").status == 200


def test_the_workbench_needs_no_pin_and_shows_what_was_read(serve, stills):
    served = serve(bench=True)
    served.show(stills[0])
    raw = served.get("/camera.jpg").body
    served.play("muggins", ["A", "B"])
    assert served.send("POST", "/api/press", {"button": "2"}).status == 200
    assert served.table()["credited"] == "B"
    served.show(stills[1])
    served.show(stills[0])
    annotated = served.get("/camera.jpg")
    assert (annotated.status, annotated.body != raw) == (200, True)
    assert served.send("POST", "/api/press", {"button": "seat"}).status == 400


def test_pages_past_the_limit_are_refused_until_one_closes(served, monkeypatch):
    def opened():
        connection = stack.enter_context(
            closing(HTTPConnection("127.0.0.1", served.port, timeout=HUNG_SECONDS))
        )
        connection.request("GET", "/api/live")
        return stack.enter_context(connection.getresponse()).status

    monkeypatch.setattr(live, "MOST_PAGES", 2)
    with ExitStack() as stack:
        assert [opened() for _ in range(3)] == [200, 200, 429]
    with ExitStack() as stack:
        until(lambda: opened() == 200)


def test_a_heic_photo_is_read(served, photo):
    pillow_heif.from_pillow(Image.open(photo)).save(heic := io.BytesIO(), enc_params={"preset": "ultrafast"})
    assert served.send("POST", "/api/photo", heic.getvalue()).json["tiles"] == [[6, 6], [6, 3], [3, 2]]
