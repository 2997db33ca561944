"""What the assessment adds to a report, and what the export-only features would."""

from dataclasses import replace

from backpost import _native, load
from backpost.fairplay.bots.assessment import BotSettings, assess_players
from backpost.fairplay.bots.classic import ClassicScore
from backpost.training.bot_rows import training_rows
from tools.bench.measure import Row, bench_replay, best_ms


def run() -> list[Row]:
    data = bench_replay().read_bytes()
    replay = load(data, cache=False)
    match = replay.match
    classic = [ClassicScore()] * len(match.players)

    def in_a_report() -> None:
        # Other analyses have worked out the cars' speed and rotation by then, but not their spin.
        vars(match.cars).pop("spin", None)
        assess_players(match, classic, BotSettings())

    assessing, alone, bare, training = best_ms(
        in_a_report,
        # A copy has none of those cached arrays.
        lambda: assess_players(replace(match, cars=replace(match.cars)), classic, BotSettings()),
        lambda: _native.count_frames(data),
        lambda: training_rows(replay),
    )
    baseline = "bare boxcars decode"
    return [
        Row("Bot assessment", assessing, "ms", baseline, bare, at_most=1.2),
        Row("Bot assessment, and the cars' speed and rotation", alone, "ms", baseline, bare),
        Row("Training rows of a decoded replay", training, "ms"),
    ]
