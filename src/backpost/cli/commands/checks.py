"""`audit` and `sweep`: checking that replays, and our figures for them, agree with themselves."""

from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING

import click

from backpost.cli.options import common as options
from backpost.cli.views.terminal import bullets, each_result, print_json, show
from backpost.sources.replay_file import ReplayFile
from backpost.text import counted
from backpost.workers.files import run_files
from backpost.workers.pool import job_count

if TYPE_CHECKING:
    from backpost.fairplay.audit import Audit
    from backpost.report.sweep import Finding, Swept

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
            _show_audit(result)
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


def _show_audit(result: "Audit") -> None:
    title = f"{result.file}: {'ALARM' if result.alarms else 'no alarm'}"
    lines = [f"alarm: {a}" for a in result.alarms] + [f"note: {n}" for n in result.notes]
    show(bullets(title, lines, "bold red" if result.alarms else "") or title)


@click.command("sweep")
@options.paths_argument
@options.json_option
@options.jobs_option
def sweep(paths: tuple[str, ...], as_json: bool, jobs: int | None) -> None:
    """Check that the figures for many replays add up.

    Sets events against the scoreboard, boost against pads and presses, and copies of one match
    against each other, and looks for impossible values and unknown codes. Exits 1 if a file is
    unreadable, or if a finding is not explained by a warning in its report.
    """
    from backpost.report.sweep import compare_copies  # loads every analysis

    files = options.replays_in(paths)
    results = run_files(_sweep, files, jobs=job_count(jobs, files.count))
    read = [result for _, result in each_result(results, files.count, "Checking", as_json=as_json)]
    swept = [result for result in read if result is not None]
    findings = [finding for result in swept for finding in result.findings]
    findings += compare_copies(swept)
    unexplained, unreadable = sum(f.cause is None for f in findings), len(read) - len(swept)
    if as_json:
        for finding in findings:
            print_json(asdict(finding))
    else:
        _show_findings(findings)
        show(
            f"{counted(len(swept), 'replay')} checked, {unreadable} unreadable. "
            f"{counted(len(findings), 'finding')}, {unexplained} unexplained."
        )
    if unexplained or unreadable:
        raise click.exceptions.Exit(1)


def _sweep(file: ReplayFile) -> "Swept":
    from backpost.replay import load
    from backpost.report.sweep import sweep_replay

    return sweep_replay(load(file.read(), cache=False, name=file.name))


def _show_findings(findings: list["Finding"]) -> None:
    """Print findings by file and cause, with the unexplained ones last, where the eye rests."""
    ordered = sorted(findings, key=lambda f: (f.cause is None, f.file, f.cause or ""))
    for (file, cause), group in groupby(ordered, key=lambda f: (f.file, f.cause)):
        lines = [f"{finding.check}: {finding.text}" for finding in group]
        show(bullets(f"{file}: {cause or 'UNEXPLAINED'}", lines, "" if cause else "bold red"))
