"""Runs `sql`, and prints its rows. Standard output holds nothing else."""

import sys
from typing import Any

from maritime_sql.commands.answers import held_printout, write_answer
from maritime_sql.options.query import SqlOptions
from maritime_sql.querying.session import answered
from maritime_sql.querying.statements import query_text


def run(source: object, given: dict[str, Any], quiet: bool) -> None:
    options = SqlOptions.from_given(given)
    if source is None and not options.export:
        from maritime_sql.commands.shell import Shell

        Shell(options, quiet).run()
        return
    text = query_text(source)
    with held_printout() as printout, answered(text, options) as (session, answer):
        note = write_answer(session.runner, answer, text, options, printout)
    session.runner.close()
    # A warning that results are stale is worth printing even in a quiet job.
    for sentence in [*session.stale_sentences, *([note] if note and not quiet else [])]:
        print(sentence, file=sys.stderr)
