"""What the worker processes do. Nothing here imports the web framework, so they start quickly."""

import json
from dataclasses import dataclass
from pathlib import Path

from backpost import analyze, audit, load
from backpost.analysis.conventions import ConventionName
from backpost.coaching.me import match_for
from backpost.disk import REPLAY_SUFFIX, sidecar_names
from backpost.errors import BackpostError
from backpost.jsonable import Plain
from backpost.library import Library, Progress, Upload
from backpost.library.db.stage_accounts import in_replay
from backpost.library.league.counting import place_of
from backpost.library.receipts import sign_if_league_signs
from backpost.signing import verify_bytes
from backpost.sources.replay_file import ReplayFile
from backpost.web.pages.match_page import VIEWER_SCRIPTS, match_context, report_page
from backpost.web.pages.rendering import player_url, render
from backpost.web.pages.stored import report_and_match


@dataclass(frozen=True)
class Stored:
    library: Path
    match_id: str

    def __str__(self) -> str:
        return self.match_id


@dataclass(frozen=True)
class Batch:
    """Uploads waiting in `folder`. Each is saved under its index, never its sender's name.

    If `is_local`, nothing was uploaded, and `names` are paths that this machine's user opened.
    """

    library: Path
    folder: Path
    names: tuple[str, ...]
    league: str | None
    week: str | None
    is_local: bool = False

    def __str__(self) -> str:
        return self.names[0] + (f" and {len(self.names) - 1} more" if self.names[1:] else "")

    def upload_path(self, index: int) -> Path:
        return self.folder / str(index)

    @property
    def wanted_path(self) -> Path:
        """A file that exists for as long as the server wants the import to go on."""
        return self.folder / "wanted"

    @property
    def log_path(self) -> Path:
        """A line of JSON for each file done, which the server reads for progress."""
        return self.folder / "log"


def analyze_file(file: ReplayFile, convention: ConventionName) -> Plain:

    replay = load(file.read(), cache=False, name=file.name)
    return analyze(replay, convention=convention).to_dict()


def audit_file(file: ReplayFile) -> Plain:

    return audit(load(file.read(), cache=False, name=file.name)).to_dict()


def verify_file(file: ReplayFile) -> Plain:

    return verify_bytes(file.read(), file.sidecar, name=file.name).to_dict()


def match_page(stored: Stored) -> bytes:

    with Library(stored.library) as library:
        entry, copies = library.match(stored.match_id), library.copies(stored.match_id)
        context = match_context(*report_and_match(library, entry.id))
        context["mine"] = match_for(context["report"], None, library)
        place = place_of(library, entry.id)
    accounts = {in_replay(p.id): p.id for p in (*entry.blue.players, *entry.orange.players)}
    context["player_url"] = lambda account: player_url(accounts.get(account) or account)
    context |= {"entry": entry, "copies": copies, "in_league": place}
    context["time_zone"] = place and place.time_zone
    return render("app/match.html", scripts=VIEWER_SCRIPTS, **context)


def loose_page(file: ReplayFile) -> bytes:
    """The page of a replay that is not in the library."""

    replay = load(file.read(), cache=False, name=file.name)
    context = match_context(analyze(replay), replay.match)
    return render(
        "app/match.html", scripts=VIEWER_SCRIPTS, entry=None, copies=(), in_league=None, **context
    )


def match_file(stored: Stored) -> bytes:

    with Library(stored.library) as library:
        place = place_of(library, stored.match_id)
        zone = place.time_zone if place else None
        return report_page(*report_and_match(library, stored.match_id), time_zone=zone)


def import_batch(batch: Batch) -> None:
    with Library(batch.library) as library, batch.log_path.open("w", encoding="utf-8") as log:

        def note(progress: Progress) -> None:
            print(json.dumps([progress.total, progress.outcome.to_dict()]), file=log, flush=True)
            if not batch.wanted_path.exists():
                raise BackpostError(f"{batch}: the server stopped. Send it again.")

        # A replay that is opened by itself is often a download, which will soon be deleted.
        # It is also asked for by name, so it is let in even if it was removed earlier.
        by_name = batch.is_local and all(n.lower().endswith(REPLAY_SUFFIX) for n in batch.names)
        summary = library.import_files(
            batch.names if batch.is_local else _uploads(batch),
            league=batch.league,
            week=batch.week,
            keep=by_name,
            restore=by_name,
            jobs=None,
            progress=note,
        )
        for problem in sign_if_league_signs(library, summary.outcomes, batch.league):
            print(json.dumps([None, {"file": str(batch), "error": problem}]), file=log)


def _uploads(batch: Batch) -> list[Upload]:
    """Pair each file with the sidecar that bears its name. A stray sidecar fails to import."""
    places = {name.lower(): index for index, name in enumerate(batch.names)}
    sidecar_of = {}
    for index, name in enumerate(map(str.lower, batch.names)):
        found = next((places[key] for key in sidecar_names(name) if key in places), None)
        if found is not None and name.endswith(REPLAY_SUFFIX):
            sidecar_of[index] = found
    return [
        Upload(
            name,
            batch.upload_path(index).read_bytes(),
            batch.upload_path(sidecar_of[index]).read_bytes() if index in sidecar_of else None,
        )
        for index, name in enumerate(batch.names)
        if index not in sidecar_of.values()
    ]
