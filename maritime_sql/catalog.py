"""Every command, and the public function behind it."""

from importlib import import_module
from typing import Any, NamedTuple


class Command(NamedTuple):
    name: str
    module: str
    """Where the public function lives, below `maritime_sql`."""
    options: str
    """Its options class, as `module.Class` below `maritime_sql.options`."""
    purpose: str
    argument: str | None = "FILE"
    handler: str | None = None
    """A module below `maritime_sql.commands` whose `run` replaces the usual call and printout."""

    @property
    def function(self) -> str:
        return self.name.replace(" ", "_")

    @property
    def takes_a_list(self) -> bool:
        return self.argument not in (None, "QUERY")


def options_class(command: Command) -> Any:
    module, _, name = command.options.rpartition(".")
    return getattr(import_module(f"maritime_sql.options.{module}"), name)


GROUPS = {
    "load": "Read files into canonical tables.",
    "psc": "Port state control: profiles, rules and what to inspect next.",
}

COMMANDS = (
    Command(
        "demo", "demonstration", "demo.DemoOptions", "Run every analysis on the shipped sample.", None, "demo"
    ),
    Command("load ais", "analyses.load_ais", "ais.LoadAisOptions", "Load AIS positions and ships."),
    Command("load psc", "analyses.psc.load", "psc.LoadPscOptions", "Load inspections and deficiencies."),
    Command(
        "load accidents",
        "analyses.accidents.load",
        "accidents.LoadAccidentsOptions",
        "Load accidents with their causes and severity.",
    ),
    Command("load ports", "analyses.load_ports", "ais.LoadPortsOptions", "Load your own list of ports."),
    Command("trips", "analyses.trips", "trips.TripsOptions", "Clean AIS, split it into trips, resample."),
    Command("cooccur", "analyses.cooccur", "cooccur.CooccurOptions", "Ships that keep appearing together."),
    Command(
        "clusters", "analyses.clusters", "clusters.ClustersOptions", "Flocks and convoys.", handler="follow"
    ),
    Command(
        "encounters", "analyses.encounters", "encounters.EncountersOptions", "Slow two-ship meetings at sea."
    ),
    Command("events", "analyses.events", "events.EventsOptions", "Silences, loitering and visits to zones."),
    Command("vessel", "analyses.vessel", "vessel.VesselOptions", "All about one ship.", "SHIP", "vessel"),
    Command("psc profile", "analyses.psc.profile", "psc.ProfileOptions", "Deficiency and detention rates."),
    Command("psc rules", "analyses.psc.rules", "psc.PscRulesOptions", "Deficiencies that go together."),
    Command("psc suggest", "analyses.psc.suggest", "psc.SuggestOptions", "What to inspect next."),
    Command(
        "accidents",
        "analyses.accidents",
        "accidents.AccidentsOptions",
        "Factors that go with the worst accidents.",
    ),
    Command("rules", "analyses.rules", "rules.RulesOptions", "Association rules in any table or baskets."),
    Command("refresh", "upkeep.refresh", "upkeep.RefreshOptions", "Bring stale results up to date.", None),
    Command("cache", "upkeep.cache", "upkeep.CacheOptions", "Show or free a store's cache.", None),
    Command("report", "reporting", "report.ReportOptions", "One HTML page of the results.", None, "report"),
    Command("sql", "querying", "query.SqlOptions", "Ad hoc SQL, with the macros loaded.", "QUERY", "query"),
)
