"""Coaching over 200 stored matches, each of them the reference replay under a new GUID."""

import tempfile
from pathlib import Path

from backpost.coaching.advice import coach
from backpost.library import Library, Upload
from tools.bench.library import distinct_matches
from tools.bench.measure import Row, best_ms

_MATCHES = 200
_LIMIT_MS = 1000


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, Library(Path(folder)) as library:
        uploads = (Upload(f"{n}.replay", data) for n, data in enumerate(distinct_matches(_MATCHES)))
        library.import_files(uploads, jobs=None)
        match = library.matches().matches[0]
        # The player with most advice is timed, since its moments are the slow part.
        players = [player.id for player in (*match.blue.players, *match.orange.players)]
        who = max(players, key=lambda player: len(coach(library, player).focus))
        (coaching,) = best_ms(lambda: coach(library, who), rounds=3)
    return [Row(f"Coaching, {_MATCHES} stored", coaching, "ms", at_most=_LIMIT_MS)]
