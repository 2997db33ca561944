"""Fits the bot score's scale to the people in some replays, and tests it on people left out.

python -m backpost.training.bot_scale FOLDER...
"""

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import compress
from pathlib import Path

import click
import numpy as np

from backpost.arrays import Floats
from backpost.disk import write_atomically
from backpost.errors import BackpostError
from backpost.fairplay.bots.assessment import match_problem, seldom_updated_cars
from backpost.fairplay.bots.counting import sample_controls
from backpost.fairplay.bots.fingerprint import Device, guess_device, take_fingerprints
from backpost.fairplay.bots.play import count_play
from backpost.fairplay.bots.score import (
    SCALE_FILE,
    SCALE_STRETCH_S,
    SCALE_VERSION,
    SCORED,
    Scale,
    Scales,
    levels_of,
)
from backpost.fairplay.bots.signals import BotSettings, rule_suspicion, values_of
from backpost.replay import load
from backpost.sources.replay_file import ReplayFile
from backpost.sources.walker import Replays
from backpost.workers.files import run_files

# The spread is measured in the upper tail, where the line lies. In a normal distribution the
# 99.5th percentile is 2.58 standard deviations above the median.
_TAIL_PCT, _TAIL_SPREADS = 99.5, 2.58
_LEAST_PEOPLE = 500  # with fewer, that percentile and the highest person are mostly luck
_RECENT_FROM = "2022-10"  # when bots were first reported online
_FOLDS = 5
_HIGHEST_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Person:
    """One person in one match."""

    file: str
    match: str
    name: str
    account: str
    started_at: str
    device: Device | None
    whole: Floats  # the tally of the match
    windows: Floats  # the tally of each 60 s


def read_people(file: ReplayFile) -> list[Person]:
    """Return a replay's measurable players, except AI and those whom the rule flags.

    The rule does not depend on the scale, so neither does who is in the fit.
    """
    replay = load(file.read(), name=file.name, cache=False)
    match, settings = replay.match, BotSettings()
    if match_problem(match):
        return []
    samples = sample_controls(match)
    return [
        Person(
            file.name,
            match.info.guid or replay.sha256,
            player.name,
            player.id.split("#")[0],  # a guest plays on the host's account
            match.info.started_at or "",
            guess_device(fingerprint),
            play.scored.sum(axis=0),
            play.windows(play.scored, SCALE_STRETCH_S)[1].astype(np.float32),
        )
        for player, play, fingerprint, seldom_updated in zip(
            match.players,
            count_play(match, samples),
            take_fingerprints(match, samples),
            seldom_updated_cars(match),
            strict=True,
        )
        if not (player.is_ai or seldom_updated)
        and play.played_s >= settings.least_play_s
        and rule_suspicion(play.rule.sum(axis=0), settings) < 1
    ]


def collect_people(paths: Sequence[Path]) -> list[Person]:
    """Return the people in these replays. Several recordings of one match count once."""
    people: dict[tuple[str, str, str], Person] = {}
    for _, found in run_files(read_people, Replays(list(paths))):
        if isinstance(found, BackpostError):
            click.echo(f"Left out: {found}", err=True)
            continue
        for person in found:
            people.setdefault((person.match, person.account, person.name), person)
    return list(people.values())


def fit_scales(people: Sequence[Person]) -> Scales:
    """Fit the scales for a match and for a stretch."""
    return Scales(
        _fit(np.stack([person.whole for person in people])),
        _fit(np.concatenate([person.windows for person in people])),
    )


def _fit(tallies: Floats) -> Scale:
    values = values_of(tallies, SCORED)
    for signal, column in zip(SCORED, values.T, strict=True):
        if not (column > 0).any():
            raise BackpostError(f"Nobody in these replays shows {signal.name}. Add more replays.")
    count, out_of = tallies.sum(axis=0, dtype=np.float64)
    levels = levels_of(tallies, count / out_of)
    median, tail = np.nanpercentile(levels, [50, _TAIL_PCT], axis=0)
    low, high = np.floor(10 * np.nanmin(values, axis=0)), np.ceil(10 * np.nanmax(values, axis=0))
    arrays = count / out_of, median, (tail - median) / _TAIL_SPREADS, low / 10, high / 10
    scores = Scale(*arrays, typical=0, highest=0).score(tallies)
    return Scale(*arrays, typical=float(np.median(scores)), highest=float(scores.max()))


def scale_json(scales: Scales, people: Sequence[Person]) -> str:
    """Return the scale's file. It holds only figures about everyone together."""

    def rounded(scale: Scale) -> dict[str, object]:
        return {name: np.round(value, 6).tolist() for name, value in asdict(scale).items()}

    stored = {
        "version": SCALE_VERSION,
        "people": len(people),
        "accounts": len({person.account for person in people}),
        "signals": [signal.name for signal in SCORED],
        "match": rounded(scales.match),
        "stretch": rounded(scales.stretch),
    }
    return json.dumps(stored, indent=1, allow_nan=False) + "\n"


def shares_of_lines(scales: Scales, people: Sequence[Person]) -> Floats:
    """Return each person's score over the line for it, shaped (person, match or best stretch)."""
    settings = BotSettings()
    lines = (
        scales.match.line(settings.score_room),
        scales.stretch.line(settings.stretch_score_room),
    )
    scores = [
        (scales.match.score(person.whole), scales.stretch.score(person.windows).max(initial=0))
        for person in people
    ]
    shares: Floats = np.array(scores).reshape(-1, 2) / lines
    return shares


def held_out_rows(people: Sequence[Person]) -> Iterator[str]:
    """Yield a table of how near people come to lines that were fitted without their accounts."""
    folds = np.array([zlib.crc32(person.account.encode()) % _FOLDS for person in people])
    shares = np.empty((len(people), 2))
    for fold in range(_FOLDS):
        left_out = list(compress(people, folds == fold))
        fitted = list(compress(people, folds != fold))
        shares[folds == fold] = shares_of_lines(fit_scales(fitted), left_out)
    keyboard = [index for index, person in enumerate(people) if person.device == "keyboard"]
    yield "| Left out of the fit | Players (accounts) | Flagged | Highest match | Highest 60 s |"
    yield "|---|---|---|---|---|"
    yield _row("A fifth of the accounts at a time", people, shares)
    yield _row("Of those, on keyboard", [people[index] for index in keyboard], shares[keyboard])
    recent = [person for person in people if person.started_at >= _RECENT_FROM]
    accounts = {person.account for person in recent}
    older = [person for person in people if person.account not in accounts]
    if recent and len(older) >= _LEAST_PEOPLE:
        yield _row(
            f"Everyone from {_RECENT_FROM} on", recent, shares_of_lines(fit_scales(older), recent)
        )


def _row(group: str, people: Sequence[Person], shares: Floats) -> str:
    accounts = len({person.account for person in people})
    match, stretch = shares.max(axis=0, initial=0)
    flagged = np.count_nonzero((shares >= 1).any(axis=1))
    return f"| {group} | {len(people):,} ({accounts:,}) | {flagged} | {match:.0%} | {stretch:.0%} |"


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default=SCALE_FILE,
    help="Where to write the scale. By default it replaces the one that backpost uses.",
)
def main(paths: tuple[Path, ...], output: Path) -> None:
    """Refit the bot score's scale to the people in folders or zips of replays."""
    people = collect_people(paths)
    if len(people) < _LEAST_PEOPLE:
        raise click.ClickException(
            f"These replays hold {len(people)} people with enough play, and a scale needs "
            f"{_LEAST_PEOPLE}. Add more replays."
        )
    try:
        scales, table = fit_scales(people), list(held_out_rows(people))
        write_atomically(output, scale_json(scales, people).encode())
    except (BackpostError, OSError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote {output}. Scores below are shares of their line.\n\n" + "\n".join(table))
    click.echo("\nThe highest set the lines. If one is a bot, remove that replay and refit:")
    shares = shares_of_lines(scales, people).max(axis=1)
    for index in np.argsort(-shares)[:_HIGHEST_SHOWN]:
        click.echo(f"  {shares[index]:.0%}  {people[index].name!r} in {people[index].file!r}")


if __name__ == "__main__":
    main()
