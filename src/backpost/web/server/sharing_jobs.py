"""What worker processes do for captains and the public. Nothing here imports the web framework."""

from dataclasses import dataclass
from pathlib import Path

from backpost.library import Library, Upload
from backpost.library.submissions.links import Captain
from backpost.library.submissions.receiving import SubmissionAnswer, submit_series
from backpost.web.pages.site_pages import PublicMatch


@dataclass(frozen=True)
class Sent:
    """A series that is waiting to be taken in."""

    library: Path
    captain: Captain
    fixture: str
    score: tuple[int, int]
    uploads: tuple[Upload, ...]

    def __str__(self) -> str:
        return f"The submission of {self.captain.team}"


def submit(sent: Sent) -> SubmissionAnswer:
    captain, (won, lost) = sent.captain, sent.score
    with Library(sent.library) as library:
        return submit_series(
            library, captain.tag, captain.team, sent.fixture, sent.uploads, won=won, lost=lost
        )


def public_match_page(library_path: Path, match: PublicMatch) -> bytes:
    with Library(library_path) as library:
        page, _ = match.render(library)
    return page
