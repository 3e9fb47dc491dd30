"""Fixtures that every test module may use."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.stages import load_stage
from maritime_sql.engine.tables import Table

ROOT = Path(__file__).resolve().parent.parent
NO_SHARED_DATA = "../shared is absent"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return failing_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return failing_if_skipped_in_ci((yield))


def failing_if_skipped_in_ci(report):
    """CI installs all that the tests need. Only the data in ../shared may be absent, as it is not ours."""
    if report.skipped and os.environ.get("CI") and NO_SHARED_DATA not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"A test may not be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def inputs_have_their_declared_columns():
    """The first time that a test gives a stage an input, compare it with the stage's header."""
    run, checked = Runner.run, set()

    def checking_run(runner, stage_name, /, *wanted, **arguments):
        for name, columns in load_stage(stage_name).inputs.items():
            table = arguments.get(name)
            if isinstance(table, Table) and not wanted and (stage_name, name, table.origin) not in checked:
                checked.add((stage_name, name, table.origin))
                lacking = set(columns) - set(table.columns())
                assert not lacking, (
                    f"{stage_name} declares {name}{sorted(lacking)}; {table.origin} has no such"
                )
        return run(runner, stage_name, *wanted, **arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Runner, "run", checking_run)
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and expected results beside the checkout. It is not part of the project."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip(NO_SHARED_DATA)
    return folder


@pytest.fixture
def cli(tmp_path):
    """Run the command line in a process of its own, in the test's folder, and check its exit code."""

    def run(*arguments, code=0, env=None, stdin=None):
        done = subprocess.run(
            [sys.executable, str(ROOT / "cli.py"), *map(str, arguments)],
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env=os.environ | {"COLUMNS": "160"} | (env or {}),
            input=stdin,
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
