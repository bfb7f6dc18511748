import logging

import cv2
import pytest

from tests.firmware.device.rig import Rig


@pytest.fixture
def make_rig(tmp_path, caplog):
    cv2.setNumThreads(1)
    rigs = []

    def make(**settings):
        folder = tmp_path / f"rig{len(rigs)}"
        folder.mkdir()
        rigs.append(Rig(folder, **settings))
        return rigs[-1]

    yield make
    for each in rigs:
        each.close()
    assert not [r for r in caplog.get_records("call") if r.exc_info and r.levelno >= logging.ERROR]


@pytest.fixture
def rig(make_rig):
    return make_rig()
