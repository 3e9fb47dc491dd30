"""`clusters`: flocks and convoys, by EvolvingClusters."""

from maritime_sql.analyses.clusters.batch import run_batch
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.results.result import Findings
from maritime_sql.results.run import public


@public(ClustersOptions)
def clusters(runner: DuckRunner, source: object, options: ClustersOptions) -> Findings:
    """Find flocks and convoys: groups of ships that stay together for a while.

    The result has `groups`, `group_members`, `group_paths`, `top_groups`, `class_shares` and `rejects`. A
    batch run on trips adds `sample_trip`, and a sweep adds `sweep` and `sweep_curves`.
    """
    if options.is_online:
        from maritime_sql.analyses.clusters.online import run_online

        return run_online(runner, source, options)
    return run_batch(runner, source, options)
