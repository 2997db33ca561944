"""`audit`: looking for signs that replays were edited."""

from typing import TYPE_CHECKING

import click

from backpost.cli.options import common as options
from backpost.cli.views.terminal import bullets, each_result, print_json, show
from backpost.sources.replay_file import ReplayFile
from backpost.workers.files import run_files
from backpost.workers.pool import job_count

if TYPE_CHECKING:
    from backpost.fairplay.audit import Audit

_LIMITS = (
    "An audit catches edits to the header. It cannot catch a rewritten stream; "
    "for that, compare another player's copy, or sign replays as they arrive."
)


@click.command("audit")
@options.paths_argument
@options.json_option
@options.jobs_option
def audit(paths: tuple[str, ...], as_json: bool, jobs: int | None) -> None:
    """Look for signs that replays were edited. Needs no signature.

    Compares each header with the frames in the same file. Exits 1 if there is any alarm.
    """
    files = options.replays_in(paths)
    results = run_files(_audit, files, jobs=job_count(jobs, files.count))
    audited = alarmed = failed = 0
    for _, result in each_result(results, files.count, "Auditing", as_json=as_json):
        if result is None:
            failed += 1
            continue
        audited += 1
        alarmed += bool(result.alarms)
        if as_json:
            print_json(result.to_dict())
        else:
            _show(result)
    if not as_json:
        counts = f"{audited} audited, {alarmed} with alarms, {failed} unreadable."
        show(counts if audited + failed > 1 else None, _LIMITS)
    if alarmed or failed:
        raise click.exceptions.Exit(1)


def _audit(file: ReplayFile) -> "Audit":
    from backpost.fairplay.audit import audit
    from backpost.replay import load

    # Evidence comes from the file itself, never from a cache.
    return audit(load(file.read(), cache=False, name=file.name))


def _show(result: "Audit") -> None:
    title = f"{result.file}: {'ALARM' if result.alarms else 'no alarm'}"
    lines = [f"alarm: {a}" for a in result.alarms] + [f"note: {n}" for n in result.notes]
    show(bullets(title, lines, "bold red" if result.alarms else "") or title)
