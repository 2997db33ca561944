"""Decoded columns, changed on their way to the Match. Few flipped bits ever get this far."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any
from unittest import mock

import numpy as np

import backpost
from backpost.arrays import Array, Ints
from backpost.decode.columns import Columns, Updates
from backpost.decode.stream import decode_stream
from backpost.match.attributes import WANTED
from tools.fuzz.choices import EDIT_COUNTS, INTEGERS, REALS, TEXTS, Choices
from tools.fuzz.games import starting_replays
from tools.fuzz.reporting import report_on


@lru_cache(8)
def decoded(data: bytes) -> Columns:
    return decode_stream(data, WANTED, None)


def replay_with(data: bytes, columns: Columns) -> backpost.Replay:
    """The replay, as if its stream had decoded to `columns`."""
    replay = backpost.load(data, cache=False)
    with mock.patch("backpost.replay.decode_stream", return_value=columns):
        _ = replay.match
    return replay


def rows_of(updates: Updates, index: Ints) -> Updates:
    texts = [updates.texts[i] for i in index] if updates.texts else []
    return Updates(updates.keys[index], updates.values[index], texts)


def _some(count: int, choices: Choices) -> slice:
    at = choices.below(count)
    options = slice(at, at + 1), slice(at, None), slice(at), slice(None), slice(at % 2, None, 2)
    return choices.pick(options)


def _reordered(count: int, choices: Choices) -> Ints:
    every = np.arange(count)
    some = every[_some(count, choices)]
    shuffled = np.random.default_rng(choices.below(256)).permutation(count)
    return choices.pick((some, np.delete(every, some), np.sort(np.append(every, some)), shuffled))


def _overwritten(array: Array, choices: Choices) -> Array:
    array = array.copy()
    if array.size:
        column = array[:, choices.below(array.shape[1])]
        odd = choices.pick(REALS if array.dtype.kind == "f" else INTEGERS)
        value = choices.pick((odd, odd, column[choices.below(len(column))], choices.below(64)))
        column[_some(len(column), choices)] = value
    return array


def _change_updates(columns: Columns, choices: Choices) -> Columns:
    tables = dict(columns.updates)
    if not tables:
        return columns
    name = choices.pick(list(tables))
    old = tables.pop(name)
    match choices.below(10):
        case 0:
            tables[choices.pick(WANTED)] = old
        case 1:
            tables[name] = replace(old, texts=[choices.pick(TEXTS[:9])] * len(old.texts))
        case 2 | 3:
            tables[name] = rows_of(old, _reordered(len(old.keys), choices))
        case 4 | 5:
            tables[name] = replace(old, keys=_overwritten(old.keys, choices))
        case 6 | 7 | 8:
            tables[name] = replace(old, values=_overwritten(old.values, choices))
    return replace(columns, updates=tables)


def _change_array(columns: Columns, choices: Choices) -> Columns:
    name = choices.pick(("frames", "spawns", "deletions"))
    old = getattr(columns, name)
    new = _overwritten(old, choices) if choices.below(3) else old[_reordered(len(old), choices)]
    changes: dict[str, Any] = {name: new}
    return replace(columns, **changes)


def _rename(columns: Columns, choices: Choices) -> Columns:
    objects = list(columns.objects)
    if len(columns.spawns) and objects:
        old, new = (
            columns.spawns[choices.below(len(columns.spawns)), 2] % len(objects) for _ in range(2)
        )
        objects[old] = choices.pick((objects[new], "", "Archetypes.GameInfo_KnockOut.GameInfo"))
    return replace(columns, objects=objects, names=columns.names[: choices.pick((None, None, 3))])


def _stop_early(columns: Columns, choices: Choices) -> Columns:
    count = 1 + choices.below(choices.pick((3, len(columns.frames))))
    return replace(
        columns,
        frames=columns.frames[:count],
        spawns=columns.spawns[columns.spawns[:, 0] < count],
        deletions=columns.deletions[columns.deletions[:, 0] < count],
        updates={
            name: rows_of(updates, index)
            for name, updates in columns.updates.items()
            if len(index := np.flatnonzero(updates.keys[:, 0] < count))
        },
    )


_CHANGES: tuple[Callable[[Columns, Choices], Columns], ...] = (
    *[_change_updates] * 6,
    *[_change_array] * 2,
    _rename,
    _stop_early,
)


def run(data: bytes) -> list[str]:
    choices = Choices(data)
    replay = choices.pick(starting_replays())
    columns = decoded(replay)
    for _ in range(choices.pick(EDIT_COUNTS)):
        columns = choices.pick(_CHANGES)(columns, choices)
    return report_on(replay_with(replay, columns), choices)
