"""A state of the first release continues as that release would have continued it."""

import json
import tarfile

import pytest

from maritime_sql import OptionError, clusters
from tests.clusters.first_release import ARCHIVE, OPTIONS, followed, halves


@pytest.fixture
def folder(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize("name", OPTIONS)
def test_events_and_groups_are_those_of_the_first_release(folder, name):
    expected = json.loads((folder / f"{name}.json").read_text())
    found = followed(name, folder / f"{name}.state", halves()[1])
    assert len(expected["groups"]) > 20
    assert name == "aligned" or any("C1" in group[-2] for group in expected["groups"])
    assert found["groups"] == expected["groups"]
    for event in found["events"]:
        del event["key"], event["pattern"]
    assert found["events"] == expected["events"]


@pytest.mark.slow
def test_the_summary_names_the_old_rules(folder):
    result = clusters(halves()[1], state=folder / "raw.state", **OPTIONS["raw"])
    assert any(
        "made with: --min-stop 0s, --min-link 0s, --gear and" in sentence for sentence in result.summary
    )


def test_another_rule_is_refused_and_leaves_the_state_as_it_was(folder):
    state = folder / "raw.state"
    before = state.read_bytes()
    with pytest.raises(OptionError, match=r"min_stop 0s \(now 300s\)"):
        clusters(halves()[1], state=state, min_stop="5min", **OPTIONS["raw"])
    assert state.read_bytes() == before
