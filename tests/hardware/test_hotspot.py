import threading

import pytest

from hardware.network import Credentials, Hotspot, SimulatedNmcli, Wifi, WifiState
from hardware.network.hotspot import PATIENCE_SECONDS

CREDENTIALS = Credentials("Dominoscope-7K2M", "k7m2xq9tp4hw")


@pytest.fixture
def nmcli(clock):
    return SimulatedNmcli(clock)


@pytest.fixture
def hotspot(nmcli, clock):
    return Hotspot(CREDENTIALS, nmcli, clock=clock)


@pytest.fixture
def after(clock):
    def wait(seconds, hotspot):
        for _ in range(int(seconds)):
            clock.advance(1)
            hotspot.poll()
        return hotspot.state

    return wait


def test_it_starts_by_itself_once_networkmanager_has_had_time_to_find_a_network(hotspot, nmcli, after):
    assert (after(PATIENCE_SECONDS - 1, hotspot).kind, nmcli.own) == (Wifi.SEARCHING, False)
    assert (after(6, hotspot).kind, nmcli.own) == (Wifi.OWN, True)


def test_it_leaves_a_known_network_only_when_asked_and_goes_back_only_when_asked(hotspot, nmcli, after):
    nmcli.home = r"Zoé: 5\2"
    assert after(300, hotspot) == WifiState(Wifi.JOINED, nmcli.home)
    hotspot.switch(own=True)
    assert (hotspot.state.kind, after(300, hotspot).kind, nmcli.own) == (Wifi.STARTING, Wifi.OWN, True)
    hotspot.switch(own=False)
    assert (after(300, hotspot).kind, nmcli.own) == (Wifi.JOINED, False)


def test_it_comes_back_if_home_is_out_of_range_and_a_restart_finds_it_up(hotspot, nmcli, after, clock):
    after(300, hotspot)
    hotspot.switch(own=False)
    assert [after(seconds, hotspot).kind for seconds in (40, 10)] == [Wifi.SEARCHING, Wifi.OWN]
    hotspot.close()
    assert after(1, Hotspot(CREDENTIALS, nmcli, clock=clock)).kind is Wifi.OWN


@pytest.mark.parametrize(("cable", "automatic"), [(True, True), (False, False)])
def test_a_cable_or_the_setting_keeps_it_down_until_it_is_asked_for(nmcli, after, clock, cable, automatic):
    nmcli.cable = cable
    hotspot = Hotspot(CREDENTIALS, nmcli, automatic=automatic, clock=clock)
    assert after(300, hotspot).kind is Wifi.SEARCHING
    hotspot.switch(own=True)
    assert after(1, hotspot).kind is Wifi.OWN


@pytest.mark.parametrize(
    ("trouble", "value", "kind", "said"),
    [
        ("country", False, Wifi.OFF, ""),
        ("running", False, Wifi.FAILED, "NetworkManager is not running"),
        ("key_management", "", Wifi.FAILED, "has no password"),
        ("key_management", "owe", Wifi.FAILED, "has no password"),
        ("key_management", None, Wifi.FAILED, "no such connection profile"),
        ("failure", "Not authorized to share connections via wifi.", Wifi.FAILED, "Not authorized"),
    ],
)
def test_what_stops_it_is_said_and_it_starts_once_that_is_mended(
    hotspot, nmcli, after, trouble, value, kind, said
):
    sound = getattr(nmcli, trouble)
    setattr(nmcli, trouble, value)
    hotspot.switch(own=True)
    state = after(10, hotspot)
    after(300, hotspot)
    assert (state.kind, said in state.detail, nmcli.own, hotspot.fault) == (kind, True, False, None)
    setattr(nmcli, trouble, sound)
    assert after(60, hotspot).kind is Wifi.OWN


def test_a_stuck_nmcli_holds_up_no_other_thread(nmcli, until):
    release = threading.Event()
    with Hotspot(CREDENTIALS, lambda words: release.wait(30) and nmcli(words)) as hotspot:
        hotspot.switch(own=True)
        assert (hotspot.state.kind, nmcli.own) == (Wifi.STARTING, False)
        release.set()
        until(lambda: hotspot.state.kind is Wifi.OWN)


def test_the_program_is_run_in_english_and_may_be_missing(tmp_path, monkeypatch, after, clock):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    hotspot = Hotspot(CREDENTIALS, clock=clock)
    assert after(1, hotspot) == WifiState(Wifi.FAILED, "nmcli: no such file or directory")
    (tmp_path / "nmcli").write_text('#!/bin/sh\n[ "$LC_ALL" = C.UTF-8 ] && echo wifi:connected:Maison\n')
    (tmp_path / "nmcli").chmod(0o755)
    assert after(24, hotspot) == WifiState(Wifi.JOINED, "Maison")


def test_the_installers_file_is_read_and_a_bad_one_is_not_quoted(tmp_path, caplog):
    file = tmp_path / "hotspot.toml"
    assert (Credentials.read(file), caplog.text) == (None, "")
    file.write_text('ssid = "Dominoscope-7K2M"\npassword = "k7m2xq9tp4hw"\n')
    assert Credentials.read(file) == CREDENTIALS
    file.write_text("password = k7m2xq9tp4hw")
    assert (Credentials.read(file), "expected" in caplog.text, "k7m2" in caplog.text) == (None, True, False)
