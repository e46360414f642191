"""`mlchalk check TOPIC --run FILE`."""

from argparse import Namespace

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.output import run_report

from .printing import as_json
from .request import requested_tab


def check_run_files(args: Namespace) -> str:
    if args.reveal:
        raise InputError("--reveal goes with --answer. `mlchalk solve` prints the right results.")
    topic, state = requested_tab(args)
    report = check_run(topic, state, args.run, dict(map(_choice, args.take)))
    if args.json:
        return as_json(run_report.as_values(report))
    return f"Checked at {state.summary()}\n{run_report.as_text(report)}"


def _choice(text: str) -> tuple[str, str]:
    role, equals, array = text.partition("=")
    if not equals:
        raise InputError(f"--take takes ROLE=ARRAY, not {quoted(text)}.")
    return role.strip().lower(), array.strip()
