"""Writes a league's public pages to a folder, to host anywhere."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from backpost.disk import write_atomically
from backpost.errors import BackpostError
from backpost.library import League, Library, MatchFilter
from backpost.library.results import EVERY_MATCH
from backpost.web.pages.site_pages import LeagueSite, PublicMatch
from backpost.workers.pool import job_count, run_batch

# Each page ends with this mark and a stamp. The mark tells our files from the admin's own, and the
# stamp changes with whatever a match's page is made from, so that a current page is not made again.
_MARK = "<!-- written by backpost "
_TAIL_BYTES = 128
_PAGES_THAT_GO = ("team*-*.html", "player*-*.html", "series-*.html", "matches/*.html")


@dataclass(frozen=True)
class _MatchPage:
    """What a worker process needs in order to write one match's page."""

    library: Path
    match: PublicMatch
    path: Path

    def __str__(self) -> str:
        return self.match.match_id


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
    site = LeagueSite(library, league, where)
    matches = [_MatchPage(library.path, each, folder / each.name) for each in site.matches.values()]
    wanted = {folder / name for name in site.names} | {page.path for page in matches}
    if not site.standings.series and any(map(_stamp_of, folder.glob("matches/*.html"))):
        raise BackpostError(
            f"{folder}: left as it is, because no game counts and its games would all be deleted. "
            "Check the league and week, or choose another folder."
        )
    for path in sorted(wanted):
        if path.exists() and _stamp_of(path) is None:
            raise BackpostError(
                f"{path}: was not written by backpost. Move it, or choose another folder."
            )

    stale = [page for page in matches if _stamp_of(page.path) != page.match.stamp]
    results = run_batch(_write_match, stale, job_count(None, len(stale)))
    failures = {str(page): str(error) for page, error in progress(results, len(stale)) if error}
    for match_id in failures:  # so that no page links to it
        del site.matches[match_id]
    for name in site.names:
        _write(folder / name, site.page(name), "-")
    _remove_outdated(folder, wanted)
    if failures:
        heading = f"{folder}: is written, but these matches have no page of their own:"
        raise BackpostError("\n".join([heading, *failures.values()]))


def _write_match(page: _MatchPage) -> None:
    with Library(page.library) as library:
        content, has_replay = page.match.render(library)
    # A page made without its replay is made again, in case the file has come back.
    _write(page.path, content, page.match.stamp if has_replay else "-")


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
    """Delete the pages that we wrote for whatever has since left the league."""
    for path in (path for pattern in _PAGES_THAT_GO for path in folder.glob(pattern)):
        if path not in wanted and _stamp_of(path) is not None:
            try:
                path.unlink()
            except OSError as error:
                raise BackpostError(
                    f"{path}: is out of date and cannot be deleted ({error.strerror}). Delete it."
                ) from None
