"""Training data: a row for each player in a match, with every signal."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from backpost.fairplay.bots.assessment import assess_players, match_problem
from backpost.fairplay.bots.classic import classic_scores
from backpost.fairplay.bots.counting import sample_controls
from backpost.fairplay.bots.fingerprint import HABITS
from backpost.fairplay.bots.score import SCORE_ONLY
from backpost.fairplay.bots.signals import SIGNALS
from backpost.replay import Replay
from backpost.report.settings import Settings
from backpost.training.bot_features import FEATURES, measure_features

Cell = str | float | int | bool | None


@dataclass(frozen=True)
class Column:
    name: str
    type: type
    unit: str
    description: str


COLUMNS = (
    Column("file", str, "", "The replay."),
    Column("sha256", str, "", "The SHA-256 of its bytes."),
    Column("match_guid", str, "", "Shared by every recording of one match."),
    Column(
        "started_at", str, "", "When the match began. People have become quicker over the years."
    ),
    Column("mode", str, "", "The game mode."),
    Column("player_id", str, "", "The account. Keep each on one side of a train and test split."),
    Column("name", str, "", "The player's name in this match."),
    Column("team", str, "", "blue or orange."),
    Column("platform", str, "", "Context only: in our data it tells how suspects were collected."),
    Column("is_ai", bool, "", "Whether the game lists the player as AI."),
    Column("split_screen", bool, "", "Context only, as platform."),
    Column("device", str, "", "keyboard or controller, guessed from the steering."),
    Column("played_s", float, "s", "Live play with a car."),
    Column("assessment", str, "", "review, no_evidence or too_short. An output, not a label."),
    Column("suspicion", float, "", "0 is the median person and 1 the line for a review."),
    Column("suspicion_low", float, "", "The lower end of its 95% interval."),
    Column("suspicion_high", float, "", "The upper end of its 95% interval."),
    Column("flagged_stretches", int, "", "Parts of the match flagged, where the whole is not."),
    *(Column(signal.name, float, signal.unit, signal.meaning) for signal in SIGNALS),
    *(Column(name, float, unit, meaning) for name, (_, unit, meaning) in HABITS.items()),
    *(Column(name, float, unit, meaning) for name, (unit, meaning) in FEATURES.items()),
    Column("classic_score", float, "", "rlr-tools' score, from 0 to 1. It mostly finds keyboards."),
    Column("unique_steer", int, "", "Distinct steering bytes sent. It grows with the update rate."),
    Column("unique_throttle", int, "", "Distinct throttle bytes sent."),
    Column("score", float, "", "The average of the most unusual signals, in people's spreads."),
    *(Column(signal.name, float, signal.unit, signal.meaning) for signal in SCORE_ONLY),
)


def training_rows(
    replay: Replay, settings: Mapping[str, float] | None = None
) -> list[dict[str, Cell]]:
    """Return each player's values, keyed and ordered as in COLUMNS. Unknown is None."""
    match, thresholds = replay.match, Settings().changed(settings or {})
    classic = classic_scores(match, thresholds.classic, thresholds.kickoff)
    bots = assess_players(match, classic, thresholds.bot)
    features = None if match_problem(match) else measure_features(match, sample_controls(match))
    rows = []
    for index, (player, bot) in enumerate(zip(match.players, bots, strict=True)):
        cells: dict[str, Cell] = {
            "file": replay.file,
            "sha256": replay.sha256,
            "match_guid": match.info.guid,
            "started_at": match.info.started_at,
            "mode": match.info.mode,
            "player_id": player.id,
            "name": player.name,
            "team": player.team,
            "platform": player.platform,
            "is_ai": player.is_ai,
            "split_screen": player.split_screen,
            "device": bot.device,
            "played_s": bot.played_s,
            "assessment": bot.assessment,
            "classic_score": bot.classic.score,
            "unique_steer": bot.classic.unique_steer,
            "unique_throttle": bot.classic.unique_throttle,
            **asdict(bot.fingerprint),
            **{signal.name: signal.value for signal in bot.signals},
        }
        if features and bot.signals:
            cells |= features[index]
        if bot.score:
            cells |= {signal.name: signal.value for signal in bot.score.signals}
        if bot.suspicion and bot.score:
            cells |= {
                "score": bot.score.value,
                "suspicion": bot.suspicion.value,
                "suspicion_low": bot.suspicion.low,
                "suspicion_high": bot.suspicion.high,
                "flagged_stretches": len(bot.stretches),
            }
        rows.append({column.name: cells.get(column.name) for column in COLUMNS})
    return rows
