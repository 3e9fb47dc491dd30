"""`report --vessel`: a page with all that the results say about some ships."""

from dataclasses import replace

import pyarrow

from maritime_sql.errors import InputError, option_name
from maritime_sql.reporting.maps.drawing import CloseUp, close_ups
from maritime_sql.reporting.page_data import ships_in
from maritime_sql.reporting.parts import Finding, Listing, Map, Row, Section
from maritime_sql.reporting.sections import build_sections
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import period, quoted
from maritime_sql.tracks.watch_lists import vessel_terms
from maritime_sql.units import counted, listed

_IDENTITY = pyarrow.schema(dict.fromkeys(("vessel_id", "name", "imo", "ship_type"), pyarrow.string()))


def case_file(stored: Stored) -> tuple[list[Section], list[str], list[str]]:
    """The page's sections, the ids of its ships, and sentences about names that matched none."""
    whole = build_sections(stored)
    listings = [
        part for section in whole for part in section.parts if isinstance(part, Listing) and part.shows
    ]
    ships, notes = _chosen_ships(stored, ships_in(stored, listings))
    sql = "SELECT * FROM {listed} WHERE list_has_any(ships, $ships)"
    own = {
        listing.name: replace(listing, rows=stored.query(sql, listed=listing.rows, ships=ships).materialize())
        for listing in listings
    }
    own = {name: listing for name, listing in own.items() if listing.rows.count()}
    sections = [
        replace(section, findings=[], headline=None, notes=[], parts=[*parts])
        for section in whole
        if (parts := [own[part.name] for part in section.parts if part.name in own])
    ]
    heard = {row["id"]: row for row in own["ship"].rows.records()} if "ship" in own else {}
    counts = {
        listing.noun.lower(): _rows_per_ship(stored, listing)
        for listing in own.values()
        if listing.name != "ship"
    }
    findings = [Finding(_about(stored, each, heard.get(each), counts), "ship", each) for each in ships]
    tracks = [
        CloseUp(f"ship-{number}", stored.ship(each), [each], [(row["first_ts"], row["last_ts"])], [])
        for number, (each, row) in enumerate(heard.items(), 1)
    ]
    # The explorer shows the tracks on the page, so this map is only for saving.
    saved = Map("case-track", "Track", "", {}, lambda: close_ups(stored, tracks))
    caveats = {label: sentence for section in sections for label, sentence in section.caveats.items()}
    headline = (len(ships), "ship in this case file" if len(ships) == 1 else "ships in this case file")
    case = Section(
        [*findings, *map(Finding, notes)], [saved], headline, name="case", title="Case file", caveats=caveats
    )
    return [case, *sections, whole[-1]], ships, notes


def _chosen_ships(stored: Stored, in_results: set[str]) -> tuple[list[str], list[str]]:
    known = [
        stored.identities.get(each, {"vessel_id": each}) for each in in_results | stored.identities.keys()
    ]
    vessels = stored.runner.from_arrow("known_ships", pyarrow.Table.from_pylist(known, _IDENTITY))
    terms = vessel_terms(stored.options.vessel)
    found = stored.runner.run(
        "selection/vessels", "chosen", "unmatched", vessels=vessels, terms=terms, ship_types=[]
    )
    ships = sorted(vessel_id for (vessel_id,) in found.chosen.rows())
    unmatched = [quoted(term) for (term,) in found.unmatched.rows()]
    message = f"The results have no ship with the id, IMO number or name {listed(unmatched, 'or')}."
    if not ships:
        raise InputError(
            f"{option_name('vessel')}: {message} The search box of a full report finds part of a name."
        )
    return ships, [message] if unmatched else []


def _rows_per_ship(stored: Stored, listing: Listing) -> dict[str, int]:
    sql = "SELECT ship, count(*) FROM (SELECT unnest(ships) AS ship FROM {listed}) GROUP BY ship"
    return dict(stored.query(sql, listed=listing.rows).rows())


def _about(stored: Stored, vessel_id: str, heard: Row | None, counts: dict[str, dict[str, int]]) -> str:
    tallies = [counted(by_ship[vessel_id], noun) for noun, by_ship in counts.items() if vessel_id in by_ship]
    appears = f"appears in {listed(tallies, most=len(tallies)) or 'none of the results'}."
    if not heard:
        return f"{stored.ship(vessel_id)} {appears}"
    when = period(heard["first_ts"], heard["last_ts"])
    return f"{stored.ship(vessel_id)} sent {counted(heard['n_positions'], 'position')} {when}. It {appears}"
