"""The harder cases of docs/bots-method.md: real and simulated play, altered and assessed again.

python -m tools.bot_cases LABELS.csv FOLDER SIMULATED_FOLDER

The simulated folder has an index.csv of file, agent and variant (plain or disguised).
"""

import argparse
import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from backpost import load
from backpost.arrays import Array, Bools, Floats, Ints, differs_from_previous
from backpost.fairplay.bots.assessment import BotSettings, PlayerBot, assess_players
from backpost.fairplay.bots.classic import ClassicScore
from backpost.fairplay.bots.counting import sample_controls
from backpost.fairplay.bots.play import count_play
from backpost.fairplay.bots.pooling import pool_evidence
from backpost.fairplay.bots.score import load_scales
from backpost.match.inputs import FULL, NEUTRAL, Dodges
from backpost.match.model import Match
from backpost.match.tracks import with_turning
from backpost.sources.finding import find_files
from backpost.training.bot_labels import LabelError, find_player, labels_by_file, read_labels

_CONTROLS = ("steer", "throttle", "handbrake", "boosting", "jumping", "dodging")
_MOTION = ("position", "velocity", "spin", "rotation")
_STRETCHES_S = (30, 45, 60, 90)
_HOST_LEAST_S = 280  # a full match, so that the rest of it dilutes the stretch
_PAIRS_PER_DONOR = 12
_USUAL_HZ = 13
_DENSE_HZ = 20
_OFF_FLOOR_UU = 25
_TELLING_SPREADS = 2  # an agent's median, from which a signal would have been chosen for it


@dataclass(frozen=True)
class Subject:
    """A match that is cut down to the inputs and the car of one player."""

    match: Match

    @classmethod
    def of(cls, match: Match, player: int) -> "Subject":
        own, dodges = slice(player, player + 1), match.inputs.dodges
        kept = dodges.player == player
        subject = cls(replace(match, players=match.players[own])).with_inputs(
            dodges=Dodges(dodges.player[kept] * 0, dodges.frame[kept], dodges.torque[kept]),
            **{name: getattr(match.inputs, name)[own].copy() for name in (*_CONTROLS, "ball_cam")},
        )
        arrays = (*_MOTION, "present", "updated")
        return subject.with_car(**{name: getattr(match.cars, name)[own].copy() for name in arrays})

    def assess(self) -> PlayerBot:
        return assess_players(self.match, [ClassicScore()], BotSettings())[0]

    def play(self) -> tuple[Ints, Floats]:
        """The frames of live play with a car, and the seconds played by each."""
        timeline = self.match.timeline
        frames = np.flatnonzero(timeline.live & self.match.cars.present[0])
        return frames, np.cumsum(timeline.delta_s[frames], dtype=np.float64)

    def altered(self, frames: Ints, source: "Subject", taken: Ints, *controls: str) -> "Subject":
        """With `controls` at `frames` replaced by those of `source` at `taken`."""
        inputs = self.match.inputs
        return self.with_inputs(**_copied(inputs, frames, source.match.inputs, taken, controls))

    def driven(self, frames: Ints, source: "Subject", taken: Ints) -> "Subject":
        """With the controls and the car's motion both replaced in that way."""
        cars, theirs = self.match.cars, source.match.cars
        updated = cars.updated.copy()
        updated[0, frames] = differs_from_previous(theirs.last_update[0, taken])
        motion = _copied(cars, frames, theirs, taken, _MOTION)
        return self.altered(frames, source, taken, *_CONTROLS).with_car(updated=updated, **motion)

    def with_inputs(self, **changes: Any) -> "Subject":
        return Subject(replace(self.match, inputs=replace(self.match.inputs, **changes)))

    def with_car(self, spin: Floats, rotation: Floats, **changes: Any) -> "Subject":
        cars = with_turning(replace(self.match.cars, **changes), spin, rotation)
        return Subject(replace(self.match, cars=cars))


def _copied(
    target: object, frames: Ints, source: object, taken: Ints, names: Sequence[str]
) -> dict[str, Array]:
    arrays = {name: getattr(target, name).copy() for name in names}
    for name, values in arrays.items():
        values[0, frames] = getattr(source, name)[0, taken]
    return arrays


def held(subject: Subject, control: str, value: int, where: Bools | bool = True) -> Subject:
    values = getattr(subject.match.inputs, control)
    return subject.with_inputs(**{control: np.where(where, value, values).astype(values.dtype)})


def _in_air(subject: Subject) -> Bools:
    return subject.match.cars.position[0, :, 2] > _OFF_FLOOR_UU


def frozen_in_air(subject: Subject, *controls: str) -> Subject:
    frames = np.arange(len(subject.match.timeline))
    last_on_floor = np.maximum.accumulate(frames * ~_in_air(subject))
    return subject.altered(frames, subject, last_on_floor, *controls)


def released_in_air(subject: Subject) -> Subject:
    for control, value in (("steer", NEUTRAL), ("throttle", NEUTRAL), ("handbrake", 0)):
        subject = held(subject, control, value, _in_air(subject))
    return subject


def _heard(subject: Subject, hz: float) -> tuple[Ints, Subject, Ints]:
    time_s = subject.match.timeline.time_s
    frames = np.arange(len(time_s))
    heard = np.maximum.accumulate(frames * differs_from_previous(np.floor(time_s * hz)))
    return frames, subject, heard


def slowed(subject: Subject, hz: float) -> Subject:
    """With controls that change only `hz` times a second."""
    return subject.altered(*_heard(subject, hz), *_CONTROLS)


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
    kept = (own.frame < frames[0]) | (own.frame > frames[-1])
    added = np.isin(other.frame, theirs) & (other.frame >= taken[0]) & (other.frame <= taken[-1])
    dodges = Dodges(
        np.zeros(kept.sum() + added.sum(), np.intp),
        np.concatenate([own.frame[kept], frames[taken.searchsorted(other.frame[added])]]),
        np.concatenate([own.torque[kept], other.torque[added]]),
    )
    # The host keeps their own camera, as a person who sits at the controls would.
    result = host.driven(frames, donor, taken).with_inputs(dodges=dodges)
    return result, int(frames[0]), int(frames[-1])


def read_labelled(labels_path: Path, folder: Path) -> tuple[list[Subject], list[Subject]]:
    """The bots and the people who can be measured. Unlabelled players count as people."""
    by_file, errors = labels_by_file(read_labels(labels_path)[0], find_files([folder]))
    if errors:
        raise errors[0]
    bots: list[Subject] = []
    people: list[Subject] = []
    for path, labels in by_file.items():
        match = load(path).match
        for label in labels:
            try:
                subject = Subject.of(match, match.players.index(find_player(label, match.players)))
            except LabelError:  # a spectator, or a name that several share
                continue
            if label.kind != "game_ai" and subject.assess().suspicion:
                (bots if label.kind == "bot" else people).append(subject)
    return bots, people


Agents = dict[str, dict[str, list[Subject]]]  # by agent, then by variant


def read_agents(folder: Path) -> Agents:
    agents: Agents = {}
    with (folder / "index.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            match = load(folder / row["file"]).match
            cars = agents.setdefault(row["agent"], {}).setdefault(row["variant"], [])
            cars += [Subject.of(match, player) for player in range(len(match.players))]
    return agents


def _share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}"


def _flagged(subjects: Sequence[Subject]) -> str:
    return _share([subject.assess().assessment == "review" for subject in subjects])


def agent_rows(agents: Agents) -> Iterator[str]:
    """Score each agent with every signal, then with only those that another agent is high in.

    The line is not lowered for the signals that are lost, so the second count errs low.
    """
    scale, room = load_scales().match, BotSettings().score_room

    def tallies(cars: list[Subject]) -> Floats:
        plays = (count_play(car.match, sample_controls(car.match))[0] for car in cars)
        return np.stack([play.scored.sum(axis=0) for play in plays])

    telling = {
        agent: np.any(
            [
                np.median(scale.spreads(tallies(cars)), 0) >= _TELLING_SPREADS
                for cars in by.values()
            ],
            axis=0,
        )
        for agent, by in agents.items()
    }
    for agent, by_variant in agents.items():
        chosen = np.any([high for other, high in telling.items() if other != agent], axis=0)
        without = replace(scale, spread=np.where(chosen, scale.spread, np.inf))
        cells = [_flagged(cars) for cars in by_variant.values()] + [
            _share((without.suspicion(tallies(cars), room) >= 1).tolist())
            for cars in by_variant.values()
        ]
        yield f"| {agent} | {' | '.join(cells)} |"


_ALTERATIONS: dict[str, Callable[[Subject], Subject]] = {
    "Unaltered": lambda s: s,
    "Steer, throttle and handbrake frozen in the air": lambda s: frozen_in_air(s, *_CONTROLS[:3]),
    "Those three released in the air": released_in_air,
    "Throttle and handbrake frozen in the air": lambda s: frozen_in_air(s, *_CONTROLS[1:3]),
    "Handbrake never used": lambda s: held(s, "handbrake", 0),
    "Throttle always full": lambda s: held(s, "throttle", FULL),
    "Camera never touched": lambda s: held(s, "ball_cam", 0),
    "Controls changed 10 times a second": lambda s: slowed(s, 10),
    "Controls changed 7 times a second": lambda s: slowed(s, 7),
}


def _splices(
    donors: list[Subject], hosts: list[Subject], length_s: float
) -> tuple[str, list[float]]:
    """Splice each donor into hosts spread over the list. Also return the errors of the ends."""
    flags, errors_s = [], []
    total = len(donors) * _PAIRS_PER_DONOR
    for pair in range(total):
        donor, turn = divmod(pair, _PAIRS_PER_DONOR)
        host = hosts[pair * len(hosts) // total]
        subject, first, last = spliced(host, donors[donor], length_s, turn / (_PAIRS_PER_DONOR - 1))
        result = subject.assess()
        flags.append(result.assessment == "review")
        if result.stretches:
            timeline = host.match.timeline
            live_s = np.cumsum(timeline.delta_s * timeline.live)
            found = [result.stretches[0].start.frame or 0, result.stretches[-1].end.frame or 0]
            errors_s += np.abs(live_s[found] - live_s[[first, last]]).tolist()
    return _share(flags), errors_s


def case_rows(bots: list[Subject], cars: list[Subject], people: list[Subject]) -> Iterator[str]:
    for case, alter in _ALTERATIONS.items():
        cells = (_flagged([alter(subject) for subject in group]) for group in (bots, cars, people))
        yield f"| {case} | {' | '.join(cells)} |"
    hosts = [subject for subject in people if subject.play()[1][-1] >= _HOST_LEAST_S]
    errors_s = []
    for length_s in _STRETCHES_S:
        real, simulated = (_splices(donors, hosts, length_s) for donors in (bots, cars))
        errors_s += real[1] + simulated[1]
        yield f"| {length_s} s spliced into a person's match | {real[0]} | {simulated[0]} | |"
    yield (
        f"A stretch's ends are off by a median of {median(errors_s):.0f} s, and 9 in 10 by at most "
        f"{np.quantile(errors_s, 0.9):.0f} s."
    )


def _score(subject: Subject) -> float:
    score = subject.assess().score
    return score.value if score else np.nan


def _update_hz(subject: Subject) -> float:
    frames, played_s = subject.play()
    return float(subject.match.cars.updated[0, frames].sum() / played_s[-1])


def people_lines(people: list[Subject]) -> Iterator[str]:
    dense = [subject for subject in people if _update_hz(subject) > _DENSE_HZ]
    change = np.nanmean([_score(s.driven(*_heard(s, _USUAL_HZ))) - _score(s) for s in dense])
    yield f"Thinning {len(dense)} such cars moves their scores by {change:+.2f} on average."
    pooled = [pool_evidence([subject.assess()] * 100) for subject in people]
    highest = max(bot.score.value / bot.score.line for bot in pooled if bot.score)
    yield f"With each match repeated 100 times, the highest person is at {highest:.0%} of the line."


def lines(labels: Path, folder: Path, simulated: Path) -> Iterator[str]:
    """Yield the table rows and the sentences that the manual quotes."""
    (bots, people), agents = read_labelled(labels, folder), read_agents(simulated)
    yield from agent_rows(agents)
    yield from case_rows(bots, [car for by in agents.values() for car in by["plain"]], people)
    yield from people_lines(people)


def main() -> None:
    parser = argparse.ArgumentParser(description="Assess players with altered inputs.")
    for name in ("labels", "folder", "simulated"):
        parser.add_argument(name, type=Path)
    for line in lines(**vars(parser.parse_args())):
        print(line, flush=True)


if __name__ == "__main__":
    main()
