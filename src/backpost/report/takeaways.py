"""The few findings that a report opens with: where the match turned, then what was unusual.

`usual.json` holds what is usual at each team size. `python -m tools.coaching_evidence` measures it.
"""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from backpost.analysis.view import Moment, clock_text
from backpost.match.teams import opponent
from backpost.report.findings import Finding, TakeawaySettings, list_findings
from backpost.report.results import Report, Takeaway

USUAL_FILE = Path(__file__).with_name("usual.json")
# A count is unusual if chance gives one as high no more often than this.
UNUSUAL_CHANCE = 0.1
_MOST_CLOCKS = 4
_LARGEST_TEAM = 3  # that the corpus has enough of; larger teams are held against it
# So that the finding is not taken for advice. docs/coaching.md has the measurement.
_ASIDES = {"wasted_boost": ", though winners do it no less than losers"}


def find_takeaways(report: Report, settings: TakeawaySettings) -> tuple[Takeaway, ...]:
    """Return where the match turned, and then the unusual findings, the costliest first."""
    usual = _usual()[str(min(report.match.team_size or 1, _LARGEST_TEAM))]
    findings = sorted(list_findings(report, settings), key=lambda f: (-f.cost, -f.amount))
    told: dict[object, Takeaway] = {}
    for finding in findings:
        if finding.amount >= finding.floor and (words := _against_usual(finding, usual)):
            text = f"{finding.text}; {words}{_ASIDES.get(finding.kind, '')}"
            frames = tuple(moment.frame for moment in finding.moments if moment.frame is not None)
            takeaway = Takeaway(
                finding.kind,
                _with_clocks(text, finding.moments),
                finding.team,
                finding.player,
                frames,
                round(finding.cost, 2) if report.value else None,
            )
            # Of the players who stand out in one way, only the first is named.
            told.setdefault((finding.kind, None if finding.player else finding.team), takeaway)
    return (*_turning_point(report), *told.values())[: int(settings.most)]


@cache
def _usual() -> dict[str, dict[str, dict[str, float]]]:
    usual: dict[str, dict[str, dict[str, float]]] = json.loads(USUAL_FILE.read_bytes())
    return usual


def _against_usual(finding: Finding, usual: dict[str, dict[str, float]]) -> str | None:
    """Say what is usual, or return None if the finding is."""
    known = usual[finding.kind]
    if finding.out_of is None:
        if finding.amount > known["high"]:
            return f"{known['median']:.0f}{finding.unit} is usual"
    elif _chance_of_as_many(int(finding.amount), finding.out_of, known["share"]) <= UNUSUAL_CHANCE:
        return f"{known['share']:.0%}{finding.unit} is usual"
    return None


def _chance_of_as_many(cases: int, trials: int, share: float) -> float:
    """Return the upper tail of the binomial distribution."""
    if not 0 < share < 1:
        return share
    # In logarithms, since a training pack can have more goals than a float's factorial holds.
    return sum(
        math.exp(
            math.log(math.comb(trials, hits))
            + hits * math.log(share)
            + (trials - hits) * math.log(1 - share)
        )
        for hits in range(cases, trials + 1)
    )


def _turning_point(report: Report) -> Iterator[Takeaway]:
    """Yield the largest swing towards the winner, or towards either team if nobody won."""
    turns = (report.value and report.value.turning_points) or ()
    decisive = [turn for turn in turns if turn.team == report.match.winner] or turns
    if not decisive:
        return
    turn = max(decisive, key=lambda turn: turn.swing)
    name = report.name_of(turn.player)
    if turn.kind == "goal":
        score = next(goal.score_after for goal in report.goals if goal.frame == turn.frame)
        what = f"{name}'s goal" if name else "an own goal"
        what += "" if score.blue is None else f" for {score.blue}-{score.orange}"
    elif turn.kind == "save":
        what = f"{name}'s save"
    else:
        what = f"a chance that {name or opponent(turn.team)} missed"
    before = turn.blue_wins_before if turn.team == "blue" else 1 - turn.blue_wins_before
    text = (
        f"The match turned on {what}: {turn.team}'s chance of winning went "
        f"from {before:.0%} to {before + turn.swing:.0%}"
    )
    frames = () if turn.frame is None else (turn.frame,)
    yield Takeaway("turning_point", _with_clocks(text, [turn]), turn.team, turn.player, frames)


def _with_clocks(text: str, moments: Sequence[Moment]) -> str:
    clocks = [clock_text(m.clock_s, m.overtime) for m in moments if m.clock_s is not None]
    if clocks:
        text += f" ({', '.join(clocks[:_MOST_CLOCKS])}{', ...' if clocks[_MOST_CLOCKS:] else ''})"
    return f"{text}."
