"""A league as static pages, to host anywhere.

They are for the public, so they leave out bot evidence, audit alarms and why a game is held.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from backpost.disk import write_atomically
from backpost.errors import BackpostError
from backpost.library import League, LeagueGame, Library, MatchFilter, Standings, league_standings
from backpost.library.labels import short_id
from backpost.library.results import EVERY_MATCH
from backpost.version import ANALYSIS_VERSION, VERSION
from backpost.web.pages.match_page import report_page
from backpost.web.pages.rendering import render_standalone
from backpost.web.pages.stored import report_and_match
from backpost.workers.pool import job_count, run_batch

# Each page ends with this mark and a stamp. The mark tells our files from the admin's own, and the
# stamp changes with whatever a match's page is made from, so that a current page is not made again.
_MARK = "<!-- written by backpost "
_TAIL_BYTES = 128


@dataclass(frozen=True)
class _MatchPage:
    """What a worker process needs in order to write one match's page."""

    library: Path
    match_id: str
    sha256: str
    team_names: tuple[str, str]
    path: Path

    def __str__(self) -> str:
        return self.match_id

    @property
    def stamp(self) -> str:
        return short_id("", VERSION, ANALYSIS_VERSION, self.sha256, *self.team_names)


def write_site(
    library: Library,
    folder: Path,
    league: League | None = None,
    where: MatchFilter = EVERY_MATCH,
    *,
    progress: Callable[[Any, int], Any] = lambda pages, _total: pages,
) -> None:
    """Write or update the site. `progress(pages, total)` may wrap the slow part in a bar."""
    folder = Path(folder)
    standings = league_standings(library, league, where)
    games = [game for series in standings.series for game in series.games if not game.held]
    matches = [_match_page(library, folder, game) for game in games]
    league_pages = _league_pages(standings)
    wanted = {folder / name for name in league_pages} | {page.path for page in matches}
    if not standings.series and any(map(_stamp_of, folder.glob("matches/*.html"))):
        raise BackpostError(
            f"{folder}: left as it is, because no game counts and its games would all be deleted. "
            "Check the league and week, or choose another folder."
        )
    for path in sorted(wanted):
        if path.exists() and _stamp_of(path) is None:
            raise BackpostError(
                f"{path}: was not written by backpost. Move it, or choose another folder."
            )

    stale = [page for page in matches if _stamp_of(page.path) != page.stamp]
    results = run_batch(_write_match, stale, job_count(None, len(stale)))
    failures = {page.match_id: str(error) for page, error in progress(results, len(stale)) if error}
    shown = {page.match_id for page in matches} - set(failures)
    for name, context in league_pages.items():
        page = render_standalone(
            "league/site.html",
            ("base.css", "app.css"),
            ("page.js",),
            standings=standings,
            team_url=_team_file,
            match_url=lambda match_id: f"matches/{match_id}.html" if match_id in shown else None,
            player_url=None,
            is_public=True,
            **context,
        )
        _write(folder / name, page, "-")
    _remove_outdated(folder, wanted)
    if failures:
        heading = f"{folder}: is written, but these matches have no page of their own:"
        raise BackpostError("\n".join([heading, *failures.values()]))


def _team_file(team: str) -> str:
    """Name a team's page by a hash, since a team's name may not be safe as a file's name."""
    return f"team-{short_id('', team)}.html"


def _league_pages(standings: Standings) -> dict[str, dict[str, Any]]:
    latest_first = standings.series[::-1]
    pages: dict[str, dict[str, Any]] = {
        "index.html": {"view": "table", "team": None, "series": latest_first[:10]},
        "results.html": {"view": "results", "team": None, "series": latest_first},
    }
    for row in standings.table:
        own = [series for series in latest_first if row.team in series.teams]
        pages[_team_file(row.team)] = {"view": "team", "team": row, "series": own}
    return pages


def _match_page(library: Library, folder: Path, game: LeagueGame) -> _MatchPage:
    names = game.teams if game.teams[0] == game.blue else game.teams[::-1]
    sha256 = library.match(game.match_id).sha256
    path = folder / "matches" / f"{game.match_id}.html"
    return _MatchPage(library.path, game.match_id, sha256, names, path)


def _write_match(page: _MatchPage) -> None:
    with Library(page.library) as library:
        report, match = report_and_match(library, page.match_id)
    content = report_page(report, match, is_public=True, team_names=page.team_names)
    # A page made without its replay is made again, in case the file has come back.
    _write(page.path, content, page.stamp if match else "-")


def _write(path: Path, page: bytes, stamp: str) -> None:
    write_atomically(path, page + f"\n{_MARK}{stamp} -->\n".encode(), durable=False)


def _stamp_of(path: Path) -> str | None:
    """Return a page's stamp, or None if backpost did not write the file."""
    try:
        with path.open("rb") as file:
            file.seek(max(path.stat().st_size - _TAIL_BYTES, 0))
            _, mark, rest = file.read().decode(errors="replace").partition(_MARK)
    except OSError:
        return None
    return rest.partition(" ")[0] if mark else None


def _remove_outdated(folder: Path, wanted: set[Path]) -> None:
    """Delete the pages that we wrote for matches and teams which have since left the league."""
    for path in (*folder.glob("team-*.html"), *folder.glob("matches/*.html")):
        if path not in wanted and _stamp_of(path) is not None:
            try:
                path.unlink()
            except OSError as error:
                raise BackpostError(
                    f"{path}: is out of date and cannot be deleted ({error.strerror}). Delete it."
                ) from None
