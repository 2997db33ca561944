"""Warnings about a replay as a whole: it is damaged, unreadable, restarted or incomplete."""

from backpost.analysis.summary import MatchSummary
from backpost.match.model import claims_of
from backpost.replay import Replay, container_of


def file_warnings(replay: Replay, summary: MatchSummary) -> list[str]:
    warnings = []
    container, match = container_of(replay), replay.match
    for part, sound in (("header", container.header_crc_ok), ("body", container.body_crc_ok)):
        if not sound:
            warnings.append(
                f"The {part} fails its checksum (CRC): the file is damaged or was edited, "
                "and its figures may be wrong."
            )
    if replay.stream_problem:
        warnings.append(f"Header only. {replay.stream_problem}")
    if summary.restarted:
        warnings.append(
            f"The match was restarted at frame {match.first_frame}. "
            "This report covers only the last game."
        )
    score = match.result.score
    stream = claims_of(match).stream
    by_goals = not (stream and stream.by_points)
    if score and by_goals and sum(goal.points for goal in match.goals) < sum(score.values()):
        warnings.append(
            "The recording misses some goals, so figures cover only part of the match."
            if len(match.timeline)
            else "The header's list of goals does not add up to its score, so goals are left out."
        )
    if (
        score
        and summary.winner
        and not summary.forfeit
        and score[summary.winner] < max(score.values())
    ):
        warnings.append(f"The game names {summary.winner} the winner, although it scored fewer.")
    return warnings
