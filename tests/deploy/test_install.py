import sys
from configparser import ConfigParser

import pytest

from firmware.config.reading import load_settings
from hardware.network import hotspot
from hardware.network.hotspot import Credentials
from tests.deploy.scratch import BOOT, ScratchPi

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the script needs GNU tools")

CONFIG = "boot/firmware/config.txt"
SETTINGS = "etc/dominoscope.toml"
GAMES = "var/lib/dominoscope/games.sqlite"
HOTSPOT = "etc/dominoscope-hotspot.toml"
PROFILE = "etc/NetworkManager/system-connections/dominoscope-hotspot.nmconnection"
PI_5 = "Raspberry Pi 5 Model B Rev 1.0"


@pytest.fixture
def pi(tmp_path):
    return ScratchPi(tmp_path)


def test_install_again_upgrade_and_uninstall(pi):
    bare = set(pi.files())
    first = pi.install()
    assert (first.returncode, first.stderr) == (0, "")
    assert "sudo reboot" in first.stdout
    assert pi.called("apt-get install")[0].endswith(
        "python3-venv polkitd i2c-tools dnsmasq-base rpicam-apps-lite"
    )
    assert pi.called("usermod") == ["usermod --append --groups gpio,i2c,video,dialout dominoscope"]
    assert pi.called("raspi-config nonint do_") == ["raspi-config nonint do_i2c 0"]
    assert pi.calls[-2:] == ["systemctl enable dominoscope", "systemctl restart dominoscope"]
    assert "[all]\ndtparam=i2c_arm_baudrate=400000\n" in pi.read(CONFIG)
    assert pi.dominoscope("games").stdout == "1.0 games\n"

    pi.write(SETTINGS, "# mine\n")
    pi.write(GAMES, "an evening's games")
    boot = pi.read(CONFIG)
    again = pi.install()
    assert (again.returncode, pi.read(CONFIG)) == (0, boot)
    assert "reboot" not in again.stdout
    assert not pi.called(("apt-get", "useradd", "groupadd"))

    pi.check_out("2.0")
    assert pi.install().returncode == 0
    assert pi.dominoscope("games").stdout == "2.0 games\n"
    assert {path.name for path in (pi.root / "opt/dominoscope").iterdir()} == {"a", "current", "roll-back.sh"}

    for _ in range(2):
        assert pi.install("--uninstall").returncode == 0
    assert set(pi.files()) == bare | {SETTINGS, GAMES}
    assert (pi.read(SETTINGS), pi.read(GAMES)) == ("# mine\n", "an evening's games")
    assert pi.read(CONFIG) == BOOT.replace("#", "")


def test_a_service_that_does_not_start_is_no_success(pi):
    result = pi.install(FAILING="systemctl restart")
    assert (result.returncode, "dominoscope doctor" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("model", "port", "overlays"), [("Raspberry Pi 4 Model B", "/dev/serial0", 0), (PI_5, "/dev/ttyAMA0", 1)]
)
def test_the_serial_port_suits_the_board_and_outlives_an_upgrade(tmp_path, model, port, overlays):
    pi = ScratchPi(tmp_path, model, "trixie")
    assert pi.install("--serial").returncode == 0
    assert pi.called("raspi-config nonint do_serial") == [
        "raspi-config nonint do_serial_cons 1",
        "raspi-config nonint do_serial_hw 0",
    ]
    pi.install()
    assert load_settings(pi.root / SETTINGS).serial == port
    assert pi.read(CONFIG).count("dtoverlay=uart0-pi5") == overlays


@pytest.mark.parametrize("installed", [False, True])
def test_a_dry_run_needs_no_root_and_changes_nothing(pi, installed):
    if installed:
        pi.install()
    before = pi.files()
    for flag in ("--serial", "--uninstall"):
        result = pi.install("--dry-run", flag, USER_ID="1000")
        assert (result.returncode, pi.files()) == (0, before)
        assert "would run: systemctl daemon-reload" in result.stdout
        assert pi.calls == pi.called(("df", "dpkg", "getent"))


def test_boot_lines_after_a_deleted_end_mark_are_kept(pi):
    pi.install()
    pi.write(CONFIG, pi.read(CONFIG).replace("# dominoscope: end", "arm_boost=1"))
    pi.install()
    pi.install("--uninstall")
    assert "arm_boost=1" in pi.read(CONFIG)


@pytest.mark.parametrize(
    ("system", "variables", "cause"),
    [
        ({"model": "Some PC"}, {}, "not a Raspberry Pi"),
        ({"model": "Raspberry Pi Zero 2 W Rev 1.0"}, {}, "a Pi 4 or 5 is needed"),
        ({"release": "bullseye"}, {}, "bullseye"),
        ({}, {"ARCHITECTURE": "armhf"}, "64-bit"),
        ({}, {"FREE_MB": "120"}, "120 MB free"),
        ({}, {"USER_ID": "1000"}, "sudo"),
    ],
)
def test_an_unsupported_system_gets_one_line_and_no_change(tmp_path, system, variables, cause):
    pi = ScratchPi(tmp_path, **system)
    before = pi.files()
    result = pi.install(**variables)
    assert (result.returncode, result.stderr.count("\n"), pi.files()) == (1, 1, before)
    assert cause in result.stderr


def test_a_wrong_flag_exits_2(pi):
    assert (pi.install("--dryrun").returncode, pi.calls) == (2, [])


@pytest.mark.parametrize("words", [(), ("UK",), ("G.",), ("--serial",), ("GB\nXX",)])
def test_a_wrong_country_gets_its_cause_and_no_change(pi, words):
    before = pi.files()
    result = pi.install("--country", *words)
    assert (result.returncode, "two letters" in result.stderr, pi.files()) == (2, True, before)


def test_the_country_is_asked_for_until_it_is_set(pi):
    assert "--country" in pi.install().stdout
    pi.install("--country", "fr")
    assert "raspi-config nonint do_wifi_country FR" in pi.calls
    assert "--country" not in pi.install().stdout


def test_the_own_network_has_a_secret_password_that_the_device_can_read_and_an_upgrade_keeps(pi):
    shown = pi.install().stdout + " ".join(pi.calls)
    own = Credentials.read(pi.root / HOTSPOT)
    profile = ConfigParser()
    profile.read(pi.root / PROFILE)
    assert (profile["connection"]["id"], profile["wifi"]["ssid"]) == (hotspot.PROFILE, own.ssid)
    assert (profile["wifi-security"]["psk"], len(own.password)) == (own.password, 12)
    assert own.password not in shown
    assert [(pi.root / name).stat().st_mode & 0o777 for name in (PROFILE, HOTSPOT)] == [0o600, 0o640]
    pi.install()
    assert Credentials.read(pi.root / HOTSPOT) == own
    (pi.root / HOTSPOT).unlink()
    pi.install()
    assert own.password not in pi.read(PROFILE) + pi.read(HOTSPOT)


def test_a_restore_stops_the_service_and_a_backup_does_not(pi):
    pi.install()
    data = f"--data {pi.root}/var/lib/dominoscope"
    before = len(pi.calls)
    assert pi.dominoscope("backup", "mine").stdout == f"1.0 backup {data} mine\n"
    assert not [call for call in pi.calls[before:] if call.startswith("systemctl")]
    assert pi.dominoscope("restore", "mine").stdout == f"1.0 restore {data} mine\n"
    assert [call.split()[1] for call in pi.calls[-2:]] == ["stop", "start"]


def test_the_doctor_runs_as_the_service_and_restarts_it_whatever_it_finds(pi):
    pi.install()
    result = pi.dominoscope("doctor", "--json", STATUS="1")
    assert (result.returncode, result.stdout) == (
        1,
        f"1.0 doctor --data {pi.root}/var/lib/dominoscope --json\n",
    )
    assert [call.split()[:3] for call in pi.calls[-3:]] == [
        ["systemctl", "stop", "dominoscope"],
        ["runuser", "-u", "dominoscope"],
        ["systemctl", "start", "--no-block"],
    ]


@pytest.mark.parametrize(("command", "rest"), [("report", "a.zip"), ("history show", "3")])
def test_the_command_finds_the_services_games(pi, command, rest):
    pi.install()
    words = [*command.split(), rest]
    assert pi.dominoscope(*words).stdout == f"1.0 {command} --data {pi.root}/var/lib/dominoscope {rest}\n"
    assert "sudo" in pi.dominoscope(*words, USER_ID="1000").stderr
