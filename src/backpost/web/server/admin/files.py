"""Writes the files that an admin downloads. It runs in a worker, so it imports no web framework."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from backpost.errors import BackpostError
from backpost.library import Library, MatchFilter, Outcome, dump_league, league_stats
from backpost.library.backup.bundle import write_bundle
from backpost.library.backup.replays import write_replays
from backpost.library.backup.saving import write_backup
from backpost.library.export import export_table
from backpost.library.league.remembered import league_for
from backpost.library.receipts import open_chain, sign_received
from backpost.library.review.corrections import left_out_of_league_file
from backpost.library.stats.sheet import Who, stats_sheet
from backpost.signing.keys import generate_key, has_key, load_key
from backpost.tables import csv_bytes
from backpost.web.pages.site import write_site


@dataclass(frozen=True)
class Order:
    """A download to make. `what` is a key of `WRITERS`, or else an export's table."""

    library: Path
    what: str
    where: MatchFilter
    output: Path

    def __str__(self) -> str:
        return self.output.name


def write(order: Order) -> tuple[str, ...]:
    """Write the file, and return a warning for each thing that it should hold but lacks."""
    with Library(order.library) as library:
        writer = WRITERS[order.what][1] if order.what in WRITERS else _table
        return writer(library, order)


def _site(library: Library, order: Order) -> tuple[str, ...]:
    folder, warnings = order.output.with_name("site"), tuple[str, ...]()
    try:
        write_site(library, folder, where=order.where)
    except BackpostError as error:
        if not (folder / "index.html").exists():
            raise
        warnings = tuple(str(error).splitlines()[1:])  # the matches that have no page
    shutil.make_archive(str(order.output.with_suffix("")), "zip", folder)
    return warnings


def _replays(library: Library, order: Order) -> tuple[str, ...]:
    return tuple(write_replays(library, order.where, order.output))


def _bundle(library: Library, order: Order) -> tuple[str, ...]:
    return write_bundle(library, order.where.league, order.output).warnings


def _backup(library: Library, order: Order) -> tuple[str, ...]:
    return write_backup(library, order.output).warnings


def _league_file(library: Library, order: Order) -> tuple[str, ...]:
    if not (league := league_for(library, order.where)):
        raise BackpostError("This league is not set up, so it has no file.")
    order.output.write_text(dump_league(league), encoding="utf-8")
    return left_out_of_league_file(library, league)


def _stats(who: Who, library: Library, order: Order) -> tuple[str, ...]:
    order.output.write_bytes(csv_bytes(*stats_sheet(league_stats(library, None, order.where), who)))
    return ()


def _table(library: Library, order: Order) -> tuple[str, ...]:
    summary = export_table(order.what, library, order.output, where=order.where)
    return summary.errors + summary.lacking


# Each download that is not an export, with its file's extension.
WRITERS: dict[str, tuple[str, Callable[[Library, Order], tuple[str, ...]]]] = {
    "site": ("zip", _site),
    "replays": ("zip", _replays),
    "bundle": ("zip", _bundle),
    "backup": ("zip", _backup),
    "league": ("toml", _league_file),
    "player-stats": ("csv", partial(_stats, "players")),
    "team-stats": ("csv", partial(_stats, "teams")),
}


def refresh(path: Path) -> int:
    """Analyse again what an older backpost read, and return how many files that changed."""
    with Library(path) as library:
        return library.refresh(jobs=None).count("refreshed")


def start_signing(order: tuple[Path, str]) -> list[str]:
    """Sign a league's stored files, so that later ones are signed as they arrive."""
    path, league = order
    with Library(path) as library:
        key = load_key() if has_key() else generate_key(league)
        chain, warnings = open_chain(library, league, key)
        copies = [
            (copy, match.id)
            for match in library.iter_matches(MatchFilter(league=league))
            for copy in library.copies(match.id)
        ]
        copies.sort(key=lambda pair: pair[0].received_at)
        stored = [Outcome(copy.file, "known", match, copy.sha256) for copy, match in copies]
        return [*warnings, *sign_received(library, stored, league, chain, key).errors]
