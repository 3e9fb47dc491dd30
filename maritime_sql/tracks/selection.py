"""A selection keeps the results that touch a time, an area or some ships, and keeps them whole."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.options.ais import Bbox, parse_bbox
from maritime_sql.options.selection import SelectionOptions
from maritime_sql.tracks.watch_lists import vessel_terms
from maritime_sql.units import counted, listed

if TYPE_CHECKING:
    from maritime_sql.tracks.polygons import Areas


class Selection(NamedTuple):
    start: datetime | None = None
    end: datetime | None = None
    bbox: Bbox | None = None
    areas: "Areas | None" = None
    vessel_terms: Sequence[str] = ()
    ship_types: Sequence[str] = ()

    @classmethod
    def of(cls, options: SelectionOptions, *, is_stored: bool) -> "Selection":
        """Files are cut to the time and the box as they are read, so those two select only from a store."""
        selection = cls(vessel_terms=vessel_terms(options.vessel), ship_types=options.ship_type)
        if options.within:
            from maritime_sql.tracks.polygons import read_areas

            selection = selection._replace(areas=read_areas(str(options.within)))
        if not is_stored:
            return selection
        start, end = options.period()
        return selection._replace(
            start=start, end=end, bbox=parse_bbox(options.bbox) if options.bbox else None
        )

    @property
    def has_period(self) -> bool:
        return bool(self.start or self.end)

    @property
    def has_area(self) -> bool:
        return bool(self.bbox or self.areas)

    @property
    def has_ships(self) -> bool:
        return bool(self.vessel_terms or self.ship_types)

    def __bool__(self) -> bool:
        return self.has_period or self.has_area or self.has_ships


class Selector:
    """Applies a selection to tables. With an empty selection, each method returns its table as it is."""

    def __init__(self, runner: Runner, selection: Selection, vessels: Table) -> None:
        """`vessels(vessel_id, name, imo, ship_type)` may have several rows for an id."""
        self._runner = runner
        self.selection = selection
        self.vessel_ids: Table | None = None
        """The chosen ships, or None for all."""
        self.facts: dict[str, Any] = {}
        """What was selected. Empty if everything was."""
        if selection.has_period:
            self.facts["period"] = [time and str(time) for time in (selection.start, selection.end)]
        if selection.bbox:
            self.facts["bbox"] = list(selection.bbox)
        if areas := selection.areas:
            self.facts |= {"areas": len(areas.names), "repaired": areas.repaired, "skipped": areas.skipped}
        if selection.has_ships:
            terms, types = list(selection.vessel_terms), list(selection.ship_types)
            found = runner.run("selection/vessels", vessels=vessels, terms=terms, ship_types=types)
            self.vessel_ids = found.chosen
            self.facts["ships"] = found.chosen.count()
            self.facts["unmatched"] = [term for (term,) in found.unmatched.rows()]
            if types and not found.chosen.count():
                self.facts["known_types"] = [name for (name,) in found.known_types.rows()]

    def fixes(self, fixes: Table) -> Table:
        """The rows of `fixes(epoch_s, lon, lat, ...)` in the time and the area, in no particular order."""
        if self.selection.has_period:
            start_s, end_s = (int(time.replace(tzinfo=UTC).timestamp()) for time in self._period())
            fixes = self._step("fixes_in_period", fixes=fixes, start_s=start_s, end_s=end_s)
        return self._in_area(fixes)

    def results(
        self,
        results: Table,
        key: str,
        *,
        ships: Sequence[str] | Table = ("vessel_id",),
        places: Table | None = None,
        times: tuple[str, str] | None = ("start_ts", "end_ts"),
    ) -> Table:
        """The rows that touch the selection, whole and in order of the column `key`.

        `ships` names the columns that hold ids, or is a table of `key` and `vessel_id`. `places` is a table
        of `key`, `lon`, `lat` and perhaps `ts`; by default the results have a place of their own. `times`
        names the first and last time. With None, only the choice of ships applies.
        """
        conditions: list[str] = []
        arguments: dict[str, Any] = {"results": results}
        if times and self.selection.has_period:
            # A time that is not known, such as the end of a call that still goes on, bounds nothing.
            conditions.append(
                f"coalesce({times[0]} < $end_ts, TRUE) AND coalesce({times[1]} >= $start_ts, TRUE)"
            )
            arguments["start_ts"], arguments["end_ts"] = self._period()
        if times and self.selection.has_area:
            arguments["inside"] = self._in_area(self._places(places or results, key))
            conditions.append(f"{key} IN (SELECT {key} FROM {{inside}})")
        if self.vessel_ids:
            arguments["chosen"] = self.vessel_ids
            is_chosen = "IN (SELECT vessel_id FROM {chosen})"
            if isinstance(ships, Table):
                arguments["members"] = ships
                conditions.append(f"{key} IN (SELECT {key} FROM {{members}} WHERE vessel_id {is_chosen})")
            else:
                conditions.append(f"({' OR '.join(f'{column} {is_chosen}' for column in ships)})")
        if not conditions:
            return results
        sql = f"SELECT * FROM {{results}}\nWHERE {' AND '.join(conditions)}\nORDER BY {key}"
        return self._runner.query("selection/selected", sql, portable=False, **arguments).materialize()

    def details(self, details: Table, selected: Table, key: str, order: str | None = None) -> Table:
        """The rows of a table that belong to selected results, such as the positions of trips."""
        if not self.selection:
            return details
        belongs = f"{key} IN (SELECT {key} FROM {{selected}})"
        sql = f"SELECT * FROM {{details}} WHERE {belongs} ORDER BY {order or key}"
        return self._runner.query(
            "selection/details", sql, portable=False, details=details, selected=selected
        )

    def _period(self) -> tuple[datetime, datetime]:
        return self.selection.start or datetime(2, 1, 1), self.selection.end or datetime(9998, 1, 1)

    def _places(self, places: Table, key: str) -> Table:
        is_timed = self.selection.has_period and "ts" in places.columns()
        sql = f"SELECT {key}, lon, lat FROM {{places}}" + is_timed * " WHERE ts >= $start_ts AND ts < $end_ts"
        start, end = self._period()
        return self._runner.query(
            "selection/places", sql, portable=False, places=places, start_ts=start, end_ts=end
        )

    def _in_area(self, places: Table) -> Table:
        if self.selection.bbox:
            places = self._step("places_in_box", places=places, **self.selection.bbox._asdict())
        if self.selection.areas:
            from maritime_sql.tracks.areas import places_in_areas

            as_one = self.selection.areas._replace(area_of_part=self.selection.areas.area_of_part * 0)
            inside = places_in_areas(self._runner, places, as_one)
            places = self._runner.query(
                "selection/inside", "SELECT * EXCLUDE (area_no) FROM {inside}", portable=False, inside=inside
            )
        return places

    def _step(self, name: str, **arguments: object) -> Table:
        return self._runner.output("selection/limits", name, **arguments)


def selection_sentences(facts: dict[str, Any]) -> list[str]:
    """What `Selector.facts` says, for a summary."""
    start, end = facts.get("period", (None, None))
    limits = [
        start and f"from {start} UTC",
        end and f"before {end} UTC",
        facts.get("bbox") and f"in the box {','.join(f'{edge:g}' for edge in facts['bbox'])}",
        facts.get("areas") and f"in {counted(facts['areas'], 'area')}",
        f"with {counted(facts['ships'], 'chosen ship')}" if "ships" in facts else None,
    ]
    sentences = [f"Kept only the results {', '.join(filter(None, limits))}."] if any(limits) else []
    sentences += area_sentences(facts)
    if facts.get("unmatched"):
        sentences.append(f"No ship in the data has the id or name {listed(facts['unmatched'], 'or')}.")
    if "known_types" in facts:
        known = facts["known_types"]
        sentences.append(
            f"No such ship has that type. The data has {listed(known)}."
            if known
            else "The data does not say of which type its ships are, so none was chosen."
        )
    return sentences


def area_sentences(facts: dict[str, Any]) -> list[str]:
    sentences = []
    if facts.get("repaired"):
        sentences.append(f"Repaired the outline of {listed(facts['repaired'])}, which crossed itself.")
    if facts.get("skipped"):
        sentences.append(f"Left out {counted(facts['skipped'], 'feature')} with no polygon.")
    return sentences
