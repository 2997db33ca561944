"""Whatever the captain of the Foxes, who lost 1-2, can send in the hope of the win."""

import json
from collections.abc import Callable

from backpost.library import Library, Upload
from backpost.library.submissions.answers import team_fixtures
from backpost.library.submissions.receiving import SubmissionAnswer, submit_series
from tools.fuzz.choices import TEXTS, Choices
from tools.fuzz.edits import edited_bytes, zipped
from tools.fuzz.replays import edited_replay
from tools.fuzz.season import (
    BEARS,
    FOXES,
    OWLS,
    TAG,
    WOLVES,
    game,
    look_at,
    no_refusal,
    owls_series,
    season,
)

_DAY_MIN = 24 * 60
# From the start of the series. The last three are in 1970, 2038 and 9999.
_MINUTES = (
    *(-60, -7, 0, 3, 7, 10, 14, 21, 300),
    *(days * _DAY_MIN for days in (-7, -1, 1, 7, 14, -20_520, 4400, 2_912_376)),
)
_LINE_UPS = (*[OWLS] * 6, BEARS, WOLVES, FOXES, ("Stranger",), (*OWLS, *BEARS))
_FILE_NAMES = ("game.replay", "game.replay.sig", "week.zip", "../game.replay", *TEXTS)


def _invented(choices: Choices) -> bytes:
    """A game that the Foxes win, under a GUID of its own or that of a real game."""
    guid = choices.pick((None, None, "1" * 32, "3" * 32))
    score, forfeit = choices.pick((((0, 1), None), ((1, 3), None), ((0, 0), 0)))
    opponents, minute = choices.pick(_LINE_UPS), choices.pick(_MINUTES)
    return game(opponents, FOXES, score, minute, guid=guid, forfeit=forfeit)


_FILES: tuple[Callable[[Choices], bytes], ...] = (
    _invented,
    _invented,
    lambda choices: edited_replay(_invented(choices), choices),
    lambda choices: edited_replay(choices.pick(owls_series()), choices),
    lambda choices: edited_bytes(choices.pick(owls_series()), choices),
    lambda choices: choices.pick(owls_series()),
)


def _send(
    library: Library, team: str, uploads: list[Upload], score: tuple[int, int], index: int = 0
) -> SubmissionAnswer:
    fixture = team_fixtures(library, TAG, team)[index].id
    with no_refusal():
        return submit_series(library, TAG, team, fixture, uploads, won=score[0], lost=score[1])


def _stored_hashes(library: Library) -> set[str]:
    return {copy.sha256 for match in library.iter_matches() for copy in library.copies(match.id)}


def run(data: bytes) -> list[str]:
    """Once the honest games are in, the Foxes must not have won, or changed another series."""
    choices = Choices(data)
    files = [choices.pick(_FILES)(choices) for _ in range(1 + choices.below(3))]
    uploads = [Upload(choices.pick(_FILE_NAMES), file) for file in files]
    if choices.one_in(4):
        members = {f"{number}.replay": file for number, file in enumerate(files * 2)}
        uploads = [Upload(choices.pick(_FILE_NAMES), zipped(members))]
    comes_first = choices.one_in(4)
    with season(with_owls_series=not comes_first) as library:
        before, stored = look_at(library), _stored_hashes(library)
        score, index = choices.pick(((2, 0), (2, 1), (1, 2))), choices.pick((0, 0, 0, 1))
        answer = _send(library, "Foxes", uploads, score, index)
        json.dumps(answer.to_dict(), allow_nan=False)
        taken = {file.sha256 for file in answer.submission.files if file.sha256}
        assert _stored_hashes(library) == stored | taken
        if comes_first:
            _send(library, "Owls", [Upload("real.replay", file) for file in owls_series()], (2, 1))
        after = look_at(library)
    assert all(series in after.series for series in before.series if "Bears" in series.teams)
    assert not any(series.winner == "Foxes" and series.week == "1" for series in after.series)
    return ["stored"] if taken else []
