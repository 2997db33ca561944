"""The harder cases of docs/fair-play.md: real players' inputs, altered, and assessed again.

python -m tools.bot_cases LABELS.csv FOLDER
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import numpy as np

from backpost import load
from backpost.arrays import Floats, Ints, differs_from_previous
from backpost.fairplay.bots.assessment import BotSettings, PlayerBot, assess_players
from backpost.fairplay.bots.classic import ClassicScore
from backpost.fairplay.bots.counting import count_blocks, sample_controls
from backpost.fairplay.bots.signals import SIGNALS, tally
from backpost.fairplay.bots.stretches import scan_windows
from backpost.match.inputs import Dodges
from backpost.match.model import Match
from backpost.sources.finding import find_files
from backpost.training.bot_labels import Kind, LabelError, find_player, labels_by_file, read_labels

_CONTROLS = ("steer", "throttle", "handbrake", "boosting", "jumping")
_STRETCHES_S = (30, 45, 60, 90, 120)
_HOST_LEAST_S = 280  # a full match, so that the rest of it dilutes the stretch
_PAIRS_PER_DONOR = 12
_USUAL_HZ = 13
_DENSE_HZ = 20


@dataclass(frozen=True)
class Subject:
    match: Match
    player: int

    def assess(self) -> PlayerBot:
        classic = [ClassicScore()] * len(self.match.players)
        return assess_players(self.match, classic, BotSettings())[self.player]

    def play(self) -> tuple[Ints, Floats]:
        """The frames of live play with a car, and the seconds played by each."""
        timeline = self.match.timeline
        frames = np.flatnonzero(timeline.live & self.match.cars.present[self.player])
        return frames, np.cumsum(timeline.delta_s[frames], dtype=np.float64)

    def altered(self, frames: Ints, source: "Subject", taken: Ints, *controls: str) -> "Subject":
        """With `controls` at `frames` replaced by those of `source` at `taken`."""
        changes = {name: getattr(self.match.inputs, name).copy() for name in controls}
        for name, values in changes.items():
            values[self.player, frames] = getattr(source.match.inputs, name)[source.player, taken]
        return self.with_inputs(**changes)

    def with_inputs(self, **changes: object) -> "Subject":
        inputs = replace(self.match.inputs, **changes)  # type: ignore[arg-type]
        return replace(self, match=replace(self.match, inputs=inputs))


def with_camera(subject: Subject, donor: Subject) -> Subject:
    (frames, played_s), (theirs, their_s) = subject.play(), donor.play()
    taken = theirs[their_s.searchsorted(played_s % their_s[-1])]
    return subject.altered(frames, donor, taken, "ball_cam")


def released(subject: Subject, button: str) -> Subject:
    return subject.with_inputs(**{button: np.zeros_like(getattr(subject.match.inputs, button))})


def camera_unrecorded(subject: Subject) -> Subject:
    unrecorded = subject.match.inputs.unrecorded | {"ball_cam"}
    return released(subject, "ball_cam").with_inputs(unrecorded=unrecorded)


def slowed(subject: Subject, hz: float) -> Subject:
    """As a recorder that heard from this car only `hz` times a second would have it."""
    time_s = subject.match.timeline.time_s
    frames = np.arange(len(time_s))
    heard = np.maximum.accumulate(frames * differs_from_previous(np.floor(time_s * hz)))
    return subject.altered(frames, subject, heard, *_CONTROLS)


def spliced(
    host: Subject, donor: Subject, length_s: float, place: float
) -> tuple[Subject, int, int]:
    """The donor's play in the host's match, `place` of the way in; and its first and last frame."""
    (frames, played_s), (theirs, their_s) = host.play(), donor.play()
    start_s, their_start_s = (place * (s[-1] - length_s) for s in (played_s, their_s))
    inside = (played_s >= start_s) & (played_s < start_s + length_s)
    frames, index = frames[inside], their_s.searchsorted(played_s[inside] - start_s + their_start_s)
    taken = theirs[np.minimum(index, len(theirs) - 1)]
    own, other = host.match.inputs.dodges, donor.match.inputs.dodges
    kept = (own.player != host.player) | (own.frame < frames[0]) | (own.frame > frames[-1])
    added = (other.player == donor.player) & np.isin(other.frame, theirs)
    added &= (other.frame >= taken[0]) & (other.frame <= taken[-1])
    dodges = Dodges(
        np.concatenate([own.player[kept], np.full(added.sum(), host.player)]),
        np.concatenate([own.frame[kept], frames[taken.searchsorted(other.frame[added])]]),
        np.concatenate([own.torque[kept], other.torque[added]]),
    )
    # The host keeps their own camera, as a person who sits at the controls would.
    result = host.altered(frames, donor, taken, *_CONTROLS).with_inputs(dodges=dodges)
    return result, int(frames[0]), int(frames[-1])


def read_subjects(labels_path: Path, folder: Path) -> dict[Kind, list[Subject]]:
    """The labelled players who can be measured."""
    by_file, errors = labels_by_file(read_labels(labels_path)[0], find_files([folder]))
    if errors:
        raise errors[0]
    subjects: dict[Kind, list[Subject]] = {"bot": [], "human": [], "unknown": []}
    for path, labels in by_file.items():
        match = load(path).match
        for label in labels:
            try:
                subject = Subject(match, match.players.index(find_player(label, match.players)))
            except LabelError:  # a spectator, or a name that several share
                continue
            if label.kind in subjects and subject.assess().suspicion:
                subjects[label.kind].append(subject)
    return subjects


def pairs(
    donors: Sequence[Subject], hosts: Sequence[Subject]
) -> Iterator[tuple[Subject, Subject, float]]:
    """Each donor with hosts spread over the list, and a place in the match for each."""
    total = len(donors) * _PAIRS_PER_DONOR
    for turn in range(_PAIRS_PER_DONOR):
        for number, donor in enumerate(donors):
            host = hosts[(number * _PAIRS_PER_DONOR + turn) * len(hosts) // total]
            yield donor, host, turn / (_PAIRS_PER_DONOR - 1)


def _row(case: str, results: Sequence[PlayerBot], note: str = "") -> str:
    flagged = sum(result.assessment == "review" for result in results)
    values = [result.suspicion.value for result in results if result.suspicion]
    note = note or f"suspicion {min(values):.2f} to {max(values):.2f}"
    return f"| {case} | {flagged} of {len(results)} | {note} |"


def _splice_row(bots: list[Subject], hosts: list[Subject], length_s: float) -> str:
    results, errors_s = [], []
    for bot, host, place in pairs([b for b in bots if b.play()[1][-1] > length_s], hosts):
        subject, first, last = spliced(host, bot, length_s, place)
        results.append(result := subject.assess())
        if result.stretches:
            timeline = host.match.timeline
            live_s = np.cumsum(timeline.delta_s * timeline.live)
            found = [result.stretches[0].start.frame or 0, result.stretches[-1].end.frame or 0]
            errors_s += np.abs(live_s[found] - live_s[[first, last]]).tolist()
    note = "none found"
    if errors_s:
        note = f"ends off by a median {median(errors_s):.0f} s, 9 in 10 by at most "
        note += f"{np.quantile(errors_s, 0.9):.0f} s"
    return _row(f"{length_s} s of a bot in a person's match", results, note)


def _window_row(people: list[Subject]) -> str:
    settings, windows = BotSettings(), []
    for subject in people:
        counts = count_blocks(subject.match, sample_controls(subject.match))
        scanned = scan_windows(tally(counts), counts["seconds"], settings)[subject.player]
        windows += scanned[~np.isnan(scanned)].tolist()
    over = sum(window >= settings.stretch_suspicion for window in windows)
    return f"| People's 60 s windows | {over} of {len(windows):,} | highest {max(windows):.2f} |"


def _update_hz(subject: Subject) -> float:
    frames, played_s = subject.play()
    return float(subject.match.cars.updated[subject.player, frames].sum() / played_s[-1])


def _density_line(people: list[Subject]) -> str:
    dense = [subject for subject in people if _update_hz(subject) > _DENSE_HZ]
    if not dense:
        return "No player here is updated on every frame."
    before, after = (
        np.nansum(np.array([[s.value for s in p.assess().signals] for p in group], float), axis=0)
        for group in (dense, [slowed(subject, _USUAL_HZ) for subject in dense])
    )
    changes = [
        f"{signal.name} {new / old - 1:+.0%}"
        for signal, old, new in zip(SIGNALS, before, after, strict=True)
        if signal.required
    ]
    return f"{len(dense)} densely updated players, slowed to 13 Hz: {', '.join(changes)}."


def table(subjects: dict[Kind, list[Subject]]) -> Iterator[str]:
    bots, people = subjects["bot"], subjects["human"] + subjects["unknown"]
    hosts = [subject for subject in people if subject.play()[1][-1] >= _HOST_LEAST_S]
    togglers = [s for s in people if not s.assess().signals[-1].met]

    def each(case: str, group: list[Subject], alter: Callable[[Subject], Subject]) -> str:
        return _row(case, [alter(subject).assess() for subject in group])

    yield "| Case | Flagged | Notes |\n|---|---|---|"
    yield each("Bots, unaltered", bots, lambda s: s)
    cameras = [with_camera(bot, person).assess() for bot, person, _ in pairs(bots, togglers)]
    yield _row("Bots given a person's camera", cameras)
    yield each("Bots, ball cam not recorded", bots, camera_unrecorded)
    for length_s in _STRETCHES_S:
        yield _splice_row(bots, hosts, length_s)
    yield each("Bots heard 10 times a second", bots, lambda s: slowed(s, 10))
    yield each("Bots heard 7 times a second", bots, lambda s: slowed(s, 7))
    yield each("Bots that never use the handbrake", bots, lambda s: released(s, "handbrake"))
    yield each("People, unaltered", people, lambda s: s)
    yield each("People who never touch the camera", people, lambda s: released(s, "ball_cam"))
    yield each("People heard 10 times a second", people, lambda s: slowed(s, 10))
    yield each("People heard 7 times a second", people, lambda s: slowed(s, 7))
    yield _window_row(people)
    yield f"\n{_density_line(people)}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Assess real players with altered inputs.")
    parser.add_argument("labels", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    for line in table(read_subjects(arguments.labels, arguments.folder)):
        print(line, flush=True)


if __name__ == "__main__":
    main()
