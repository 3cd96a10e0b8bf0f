import threading
from pathlib import Path

import anyio
import pytest

from praxisd.daemon.watcher import Watcher, is_too_wide
from tests.support.users import eventually


@pytest.mark.parametrize(
    ("folder", "platform", "wide"),
    [
        ("/Users/me", "darwin", True),
        ("/Users", "darwin", True),
        ("/Users/me/notes", "darwin", False),
        ("/Users/me", "linux", False),
    ],
)
def test_macos_does_not_subscribe_to_the_home_folder(folder, platform, wide):
    assert is_too_wide(folder, Path("/Users/me"), platform) is wide


@pytest.mark.anyio
async def test_a_watcher_that_keeps_failing_says_so_and_recovers(tmp_path, monkeypatch):
    monkeypatch.setattr("praxisd.daemon.watcher._RETRY_SECONDS", (0.01,))
    folder = tmp_path / "notes"
    folder.mkdir()
    watcher = Watcher(lambda: None, 0.05, lambda _: False)
    watcher.aim([str(folder / "THOUGHTS.md")])
    folder.rmdir()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(watcher.run)
        assert (
            await anyio.to_thread.run_sync(eventually, lambda: watcher.error) == "FileNotFoundError"
        )
        folder.mkdir()
        await anyio.to_thread.run_sync(eventually, lambda: not watcher.error)
        watcher.stop()
        tasks.cancel_scope.cancel()


@pytest.mark.anyio
@pytest.mark.parametrize("polled", [False, True])
async def test_edits_are_reported_whether_watched_or_polled(tmp_path, polled):
    file, seen = tmp_path / "THOUGHTS.md", {"first": threading.Event(), "second": threading.Event()}
    file.write_text("first")
    watcher = Watcher(lambda: seen[file.read_text()].set(), 0.01, lambda _: polled)
    watcher.aim([str(file)])
    assert bool(watcher.folders) is not polled
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(watcher.run)
        assert await anyio.to_thread.run_sync(seen["first"].wait, 20)
        file.with_suffix(".new").write_text("second")
        file.with_suffix(".new").replace(file)
        assert await anyio.to_thread.run_sync(seen["second"].wait, 20)
        watcher.stop()
        tasks.cancel_scope.cancel()
