"""Gets the report and the frames that the page of a library's match needs."""

from dataclasses import replace

from backpost.library import Library, NotFoundError
from backpost.library.db.reports import typed_report
from backpost.match.model import Match
from backpost.replay import load
from backpost.report.analyze import analyze
from backpost.report.results import Report

_REPLAY_MISSING = (
    "The replay has been moved, changed or deleted since it was imported. "
    "Import it again for the viewer and the maps."
)


def report_and_match(library: Library, match_id: str) -> tuple[Report, Match | None]:
    """Analyse the replay again, so that the figures and the viewer agree.

    If the replay is no longer on the disk, return the stored report and no match.
    """
    try:
        data = library.replay_bytes(match_id)
    except NotFoundError:
        report = typed_report(library.report(match_id))
        return replace(report, warnings=(*report.warnings, _REPLAY_MISSING)), None
    replay = load(data, name=library.match(match_id).file)
    return analyze(replay), replay.match
