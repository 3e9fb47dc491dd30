"""The options that shape the groups. A state keeps those that it was made with."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from maritime_sql.analyses.clusters.online.state import State
from maritime_sql.errors import OptionError, option_name
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.units import duration_s, length_m

_AS_GIVEN = (
    "min_size",
    "min_speed",
    "gear",
    "aligned",
    "clean",
    "max_speed",
    "max_steady_speed",
    "paper",
    "bbox",
)
_LENGTHS = ("distance", "port_radius")
_FROM_THE_DATA = ("step", "max_gap", "look_ahead")
_DURATIONS = ("min_duration", "min_link", "min_stop", "trip_gap", "lateness", *_FROM_THE_DATA)
_RULES = ("min_stop", "min_link", "gear", "max_steady_speed")
_DEFAULT_TO_THE_STATE = (*_FROM_THE_DATA, *_RULES)
"""Where the user leaves one of these at its default, the state's own value holds."""


def settings_of(options: ClustersOptions, ports_digest: str) -> dict[str, Any]:
    """In base units, so that 1h and 60min are the same."""
    durations = {name: getattr(options, name) for name in _DURATIONS}
    return {
        "kind": "both" if len(options.kinds) > 1 else options.kinds[0],
        **{name: getattr(options, name) for name in _AS_GIVEN},
        **{name: f"{length_m(getattr(options, name)):.10g}m" for name in _LENGTHS},
        **{name: text and f"{duration_s(text)}s" for name, text in durations.items()},
        "ports": ports_digest,
    }


def continued_options(options: ClustersOptions, state: State, ports_digest: str) -> ClustersOptions:
    """The options under which the state continues. Any that differ from its own are refused."""
    defaults = [
        name for name in _DEFAULT_TO_THE_STATE if getattr(options, name) == getattr(ClustersOptions, name)
    ]
    options = replace(options, **{name: state.settings[name] for name in defaults})
    settings = settings_of(options, ports_digest)
    differences = [
        "other ports" if name == "ports" else f"{option_name(name)} {state.settings[name]} (now {value})"
        for name, value in settings.items()
        if state.settings[name] != value and not (name in _FROM_THE_DATA and state.settings[name] is None)
    ]
    if differences:
        raise OptionError(
            f"The state {state.path} was made with {', '.join(differences)}. "
            "Give the same options, or start a new state."
        )
    state.settings = settings
    return options


def own_rules(state: State, asked: Mapping[str, Any]) -> dict[str, Any]:
    """The rules that the state holds in place of the defaults in `asked`."""
    return {name: state.settings[name] for name in _RULES if state.settings[name] != asked[name]}


def needs_interval(options: ClustersOptions) -> bool:
    return not options.aligned and any(getattr(options, name) is None for name in _FROM_THE_DATA)


def keep_interval(state: State, options: ClustersOptions, interval_s: int) -> None:
    """Store what follows from the interval too, so that no later version's defaults can change it."""
    clock = options.clock(interval_s)
    chosen_s = clock.step_s, clock.max_gap_s, options.cleaning.with_interval(interval_s).look_ahead_s
    state.progress.interval_s = interval_s
    for name, seconds in zip(_FROM_THE_DATA, chosen_s, strict=True):
        state.settings[name] = state.settings[name] or f"{seconds}s"
