"""A zip of the replays that count, for people to open in the game."""

import zipfile
from pathlib import Path

from backpost.disk import REPLAY_SUFFIX, base_name
from backpost.library.backup.archive import numbered_name, writing_zip
from backpost.library.errors import NotFoundError
from backpost.library.results import MatchFilter
from backpost.library.store import Library
from backpost.tables import csv_bytes

_INDEX = "index.csv"
_INDEX_COLUMNS = ("file", "match_id", "week", "started_at", "received_as")


def write_replays(library: Library, where: MatchFilter, output: Path) -> list[str]:
    """Zip each match's counting file, with an index. Return a warning for each that is gone."""
    matches = list(library.iter_matches(where))
    if not matches:
        raise NotFoundError("There are no replays to download yet.")
    index, warnings = [], []
    with writing_zip(output, _INDEX) as zipped:
        for number, match in enumerate(matches, start=1):
            received_as = base_name(match.file)
            name = numbered_name(number, received_as.removesuffix(REPLAY_SUFFIX)) + REPLAY_SUFFIX
            try:
                zipped.writestr(name, library.replay_bytes(match.id), zipfile.ZIP_STORED)
            except NotFoundError as error:
                warnings.append(str(error))
            else:
                index.append((name, match.id, match.week, match.started_at, received_as))
        zipped.writestr(_INDEX, csv_bytes(_INDEX_COLUMNS, index))
    return warnings
