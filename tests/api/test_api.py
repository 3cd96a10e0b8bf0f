import ast
import doctest
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import praxisd
from tests.support.reflections import LOOPED, VARIED, document
from tests.support.users import REPOSITORY


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(
        str(REPOSITORY / "docs/python.md"),
        module_relative=False,
        optionflags=doctest.ELLIPSIS,
        encoding="utf-8",
    )
    assert tried and not failed


def test_the_exports_the_stub_and_the_manual_agree():
    stub = ast.parse(Path(praxisd.__file__).with_suffix(".pyi").read_text())
    typed = {node.names[0].name: node.module for node in stub.body}
    assert typed == {name: getattr(praxisd, name).__module__ for name in praxisd.__all__}
    manual = (REPOSITORY / "docs/python.md").read_text()
    assert [name for name in typed if f"`{name}" not in manual] == []


def test_a_monitor_alone_loads_no_database_and_importing_loads_nothing():
    script = """if True:
        import sys, praxisd
        assert "msgspec" not in sys.modules
        praxisd.Monitor().add("text")
        assert "sqlite3" not in sys.modules"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_beside_a_daemon_both_see_the_same(real):
    real.write("REFLECTIONS.md", document(VARIED))
    real.ok("init", "--no-docs", "--no-hooks")
    assert real.json("reflect")["level"] == "HEALTHY"
    with praxisd.Journal(env=real.env) as journal, ThreadPoolExecutor(4) as threads:

        def work(number):
            if number % 2:
                real.ok("outcome", "record", "--intended", "Ask", "--result", "failed")
                return real.json("reflect")["scored"]
            journal.record("Call", "success")
            return journal.reflect().scored

        real.write("REFLECTIONS.md", document(VARIED + [LOOPED] * 4))
        assert list(threads.map(work, range(8))) == [12] * 8
        assert journal.summary().success.rate == real.json("outcome", "summary")["success"]["rate"]
        assert len(journal.outcomes()) == 8
        named = [entry["id"] for entry in real.json("reflect")["findings"][0]["entries"]]
        assert journal.reflect().findings[0].entries == named


def test_bad_input_is_a_praxis_error(tmp_path):
    with praxisd.Journal(tmp_path) as journal:
        for mistake in (
            lambda: praxisd.Journal(tmp_path / "nowhere"),
            lambda: praxisd.Monitor(tmp_path),
            lambda: praxisd.transcript_cost(tmp_path / "a.jsonl", "cursor"),
            lambda: praxisd.transcript_cost(__file__, "claude"),
            lambda: journal.record("Do it", "great"),
            lambda: journal.record("Do it", confidence=80),
            lambda: journal.record("Do it", cost=praxisd.Cost(tokens=1.5)),
        ):
            with pytest.raises(praxisd.PraxisError):
                mistake()
        assert journal.outcomes() == []


def test_the_demo_shows_all_three_kinds_of_signal(real):
    out = real.ok("demo")
    assert all(part in out for part in ("Pipeline State", "repeat earlier ones", "By domain"))
