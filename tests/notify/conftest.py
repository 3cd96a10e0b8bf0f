import time
from contextlib import closing

import pytest

from tests.support.live import Receiver


@pytest.fixture
def receiver():
    with closing(Receiver()) as receiver:
        yield receiver


@pytest.fixture(autouse=True)
def utc(monkeypatch):
    """Events follow the local time of the process."""
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()
