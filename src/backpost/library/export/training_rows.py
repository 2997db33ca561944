"""The training table: a row for each player in a match, with every signal of bot detection."""

from backpost.library.export.chunks import Chunk
from backpost.replay import Replay
from backpost.report.columns import FLAG, INTEGER, MATCH_ID, NUMBER, TEXT, Column, column_values
from backpost.training import bot_rows as training

_KINDS = {str: TEXT, int: INTEGER, float: NUMBER, bool: FLAG}


def _column(given: training.Column) -> Column:
    meaning = given.description.removesuffix(".") + (f" ({given.unit})" if given.unit else "")
    return Column(given.name, _KINDS[given.type], meaning, given.name)


TRAINING = (MATCH_ID, *map(_column, training.COLUMNS))


def training_chunk(match_id: str, replay: Replay) -> Chunk:
    rows = [row | {"match_id": match_id} for row in training.training_rows(replay)]
    return column_values(TRAINING, rows)
