"""Makes the record of a run, and the sentences that say what it means for the store."""

import filecmp
import json
import os
from itertools import chain

from maritime_sql import __version__
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.results.caveats import SENTENCES
from maritime_sql.results.database import PRIVATE_SCHEMA, DatabaseStore
from maritime_sql.results.provenance import analysis_options, files_digest, side_files, source_texts
from maritime_sql.results.record import FORMAT_VERSION, Files, Provenance, Run, utc_now
from maritime_sql.results.result import Findings
from maritime_sql.results.saving import Changes
from maritime_sql.results.staleness import stale_sentences
from maritime_sql.results.stores import Stores
from maritime_sql.samples import SYNTHETIC_ACCIDENTS, SYNTHETIC_INSPECTIONS


def record_run(
    runner: Runner, stores: Stores, findings: Findings, changes: Changes, command: str, source: object
) -> Run:
    """The findings gain the caveats of the data, and a sentence for each."""
    queries = [str(each["query"]) for each in runner.inputs if "query" in each]
    texts = source_texts(source, queries)
    paths = [text for text in texts or () if text not in queries]
    is_synthetic = runner.options.synthetic or any(map(_is_synthetic_sample, paths))
    caveats = {*findings.caveats, *stores.caveats, *(["synthetic"] if is_synthetic else [])}
    findings.caveats = [caveat for caveat in SENTENCES if caveat in caveats]
    findings.summary += [
        SENTENCES[each] for each in findings.caveats if SENTENCES[each] not in findings.summary
    ]
    tables = {name: rows for name, rows in findings.tables.items() if isinstance(rows, Table)}
    provenance = Provenance()
    if changes:
        provenance = _provenance(runner, stores, texts, paths, is_load=command.startswith("load "))
        provenance["columns"] = {
            change.name: list(change.rows.columns())
            for change in chain(*changes.values())
            if change.rows and not change.name.startswith(f"{PRIVATE_SCHEMA}.")
        }
        provenance.update(stores.noted)
    # As they will be when they are read back.
    parameters, inputs, facts = json.loads(
        json.dumps([runner.options.as_record() | findings.chosen, runner.inputs, findings.facts], default=str)
    )
    return Run(
        run_id=stores.run_id,
        command=command,
        schema=findings.schema,
        table_names=sorted(tables),
        started_ts=stores.started_ts,
        finished_ts=utc_now(),
        parameters=parameters,
        inputs=inputs + [{"table": name} for name, digest in stores.digests.items() if digest],
        summary=list(findings.summary),
        version=__version__,
        format_version=FORMAT_VERSION,
        facts=facts,
        conclusion=findings.conclusion,
        caveats=list(findings.caveats),
        provenance=provenance,
    )


def notes_on_store(stores: Stores, run: Run) -> list[str]:
    """Call this once the run is stored."""
    notes = []
    for store in stores.destinations:
        earlier = [each for each in store.runs[:-1] if each.command == run.command]
        if run.is_load:
            notes += stale_sentences(store)
        elif (
            earlier
            and run.facts.get("selection")
            and run.facts["selection"] != earlier[-1].facts.get("selection")
        ):
            replaced = "those of another selection" if earlier[-1].facts.get("selection") else "fuller ones"
            notes.append(
                f"These results are for a selection, and replace {replaced} from "
                f"{earlier[-1].finished_ts:%Y-%m-%d %H:%M} UTC. "
                "To ask about a selection and leave a store as it is, read it with --from."
            )
        if isinstance(store, DatabaseStore) and store.path and store.path.stem.lower() == run.schema:
            notes.append(
                f"Other DuckDB clients name a database after its file, and then find `{run.schema}.<table>` "
                "ambiguous. To use one, give the file another name, such as maritime.duckdb."
            )
    return list(dict.fromkeys(notes))


def _provenance(
    runner: Runner, stores: Stores, source: list[str] | None, paths: list[str], *, is_load: bool
) -> Provenance:
    options = analysis_options(runner.options)
    paths = [*paths, *side_files(type(runner.options), options)]
    written = [str(store.path.absolute()) for store in stores.destinations if store.path]
    # A load is never repeated, and a run that continues a state cannot be.
    is_repeatable = not (is_load or options.get("state") or options.get("follow"))
    origin = stores.read_from if stores.read_from not in stores.destinations else None
    return Provenance(
        options=options,
        source=source if is_repeatable else None,
        files=Files(
            paths=paths, stores=written, digest=files_digest(paths, written) if is_repeatable else None
        ),
        store=None if origin is None else str(origin.path.resolve() if origin.path else origin),
        digests=stores.digests,
        choices=stores.choices,
    )


def _is_synthetic_sample(path: str) -> bool:
    """By content, so that a copy is known under any name."""
    return os.path.isfile(path) and any(  # noqa: PTH113 (a glob may be overlong)
        filecmp.cmp(path, sample, shallow=False) for sample in (SYNTHETIC_INSPECTIONS, SYNTHETIC_ACCIDENTS)
    )
