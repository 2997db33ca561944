"""A library's match, made ready for its page."""

from typing import Any

from backpost.library import Library, NotFoundError
from backpost.match.model import Match
from backpost.replay import load
from backpost.report.analyze import analyze

_GONE = (
    "The replay has been moved, changed or deleted since it was imported. "
    "Import it again for the viewer and the maps."
)


def report_and_match(library: Library, match_id: str) -> tuple[dict[str, Any], Match | None]:
    """Analysed afresh, so that figures and viewer agree. With the file gone, as it was stored."""
    try:
        data = library.replay_bytes(match_id)
    except NotFoundError:
        report = library.report(match_id)
        return report | {"warnings": [*report["warnings"], _GONE]}, None
    replay = load(data, name=library.match(match_id).file)
    return analyze(replay).to_dict(), replay.match
