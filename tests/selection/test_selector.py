from datetime import datetime

import pyarrow
import pytest

from maritime_sql import InputError
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.selection import SelectionOptions
from maritime_sql.tracks.selection import Selection, Selector, selection_sentences
from maritime_sql.tracks.watch_lists import vessel_terms

VESSELS = {
    "vessel_id": ["025700001", "219000002", "219000002#2", "219000003"],
    "name": ["Bjørn Café", "STAR 7", None, "STAR 77"],
    "imo": [9074729, None, None, None],
    "ship_type": ["Oil Tanker", "Fishing", "Fishing", None],
}
MEETINGS = {
    "id": [1, 2, 3],
    "a": ["025700001", "219000002", "219000002#2"],
    "b": ["219000002", "219000003", "219000003"],
    "start_ts": [datetime(2024, 1, day) for day in (1, 3, 5)],
    "end_ts": [datetime(2024, 1, 2), datetime(2024, 1, 4), None],
    "lon": [10.0, 179.5, -179.5],
    "lat": [55.0, 0.0, 0.0],
}


def selected(**given):
    options = SelectionOptions.from_given(given)
    runner = DuckRunner(options)
    vessels, meetings = (runner.from_arrow("rows", pyarrow.table(rows)) for rows in (VESSELS, MEETINGS))
    selector = Selector(runner, Selection.of(options, is_stored=True), vessels)
    rows = selector.results(meetings, "id", ships=["a", "b"]).rows()
    return [row[0] for row in rows], " ".join(selection_sentences(selector.facts))


@pytest.mark.parametrize(
    ("given", "ids"),
    [
        ({}, [1, 2, 3]),
        ({"vessel": 25700001}, [1]),
        ({"vessel": "IMO 9074729"}, [1]),
        ({"vessel": "bjørn  cafe"}, [1]),
        ({"vessel": "219000002"}, [1, 2, 3]),
        ({"vessel": "219000002#2"}, [3]),
        ({"vessel": "star 77"}, [2, 3]),
        ({"ship_type": "tanker"}, [1]),
        ({"ship_type": "tanker", "vessel": "star 7"}, []),
        ({"start": "2024-01-02", "end": "2024-01-03"}, [1]),
        ({"start": "2025-01-01"}, [3]),
        ({"bbox": "179,-1,-179,1", "end": "2024-01-05"}, [2]),
        ({"within": "POLYGON((179.9 -1, -179 -1, -179 1, 179.9 1, 179.9 -1))"}, [3]),
    ],
)
def test_results_that_touch_the_selection(given, ids):
    assert selected(**given)[0] == ids


def test_the_summary_says_why_nothing_was_chosen():
    assert "No ship in the data has the id or name Nemo or x'; --." in selected(vessel=["Nemo", "x'; --"])[1]
    assert "The data has Fishing and Oil Tanker." in selected(ship_type="tug")[1]


@pytest.mark.parametrize(
    "text",
    [
        "219000001\n\n# A comment\nSea Star\n",
        "\ufeffWatch list;;\r\nNo;Ship Name;MMSI\r\n1;ALBA;219000001\r\n2;Sea Star;\r\n;;\r\n",
        'mmsi,name\n"219,000,001",\n219000001.0,\n2.19000001E+08,\n219\u00a0000\u00a0001,\n,Sea Star\n',
        'ALBA,219000001\n"Sea Star",\n',
    ],
)
def test_watch_lists_as_people_write_them(tmp_path, text):
    (tmp_path / "watch.csv").write_text(text, encoding="utf-8")
    assert vessel_terms([str(tmp_path / "watch.csv")]) == ["219000001", "Sea Star"]


def test_a_missing_or_empty_watch_list_is_not_taken_for_no_choice(tmp_path):
    (tmp_path / "empty.txt").write_text("mmsi\n")
    for name, cause in (("absent.txt", "No such file"), ("empty.txt", "names no ship")):
        with pytest.raises(InputError, match=cause):
            vessel_terms([str(tmp_path / name)])
