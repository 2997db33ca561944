"""What the assessment adds to a report, and what the export-only features would."""

from backpost import analyze, load
from backpost.fairplay.bots.assessment import BotSettings, assess_players
from backpost.fairplay.bots.classic import ClassicScore
from backpost.training.bot_rows import training_rows
from tools.bench.measure import Row, bench_replay, best_ms

_MOST_MS = 10


def run() -> list[Row]:
    data = bench_replay().read_bytes()
    replay = load(data, cache=False)
    classic = [ClassicScore()] * len(replay.match.players)
    assessing, training, reporting = best_ms(
        lambda: assess_players(replay.match, classic, BotSettings()),
        lambda: training_rows(replay),
        lambda: analyze(load(data, cache=False)),
    )
    return [
        Row("Bot assessment", assessing, "ms", at_most=_MOST_MS),
        Row("Bot assessment, of a whole report", assessing, "ms", "Decode and analyse", reporting),
        Row("Training rows of a decoded replay", training, "ms"),
    ]
