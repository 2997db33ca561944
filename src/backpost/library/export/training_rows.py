"""The training table: a row for each player in a match, with every signal of bot detection."""

from backpost.match_keys import timestamp_fields
from backpost.replay import Replay
from backpost.tables.chunks import Chunk
from backpost.tables.columns import (
    FLAG,
    INTEGER,
    MATCH_ID,
    NUMBER,
    TEXT,
    TIMESTAMP,
    Column,
    column_values,
)
from backpost.training import bot_rows

_KINDS = {str: TEXT, int: INTEGER, float: NUMBER, bool: FLAG}


def _column(given: bot_rows.Column) -> Column:
    meaning = given.description.removesuffix(".") + (f" ({given.unit})" if given.unit else "")
    return Column(given.name, _KINDS[given.type], meaning, given.name)


TRAINING = (MATCH_ID, *map(_column, bot_rows.COLUMNS), *TIMESTAMP)


def training_chunk(match_id: str, replay: Replay) -> Chunk:
    keys = {"match_id": match_id, "match": timestamp_fields(replay.match.info.started_at)}
    return column_values(TRAINING, [row | keys for row in bot_rows.training_rows(replay)])
