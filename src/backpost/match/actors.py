"""The stream's actors, which are the game's objects: cars, balls, players, teams and pads.

The stream reuses actor ids, so an id means nothing without a frame. A `life` is one actor from
its spawn to its deletion, and the other modules refer to actors by the number of their life.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from backpost.arrays import Array, Bools, Ints, differs_from_previous
from backpost.decode.columns import Columns, Updates
from backpost.errors import StreamError
from backpost.match.attributes import Attribute

NOBODY = -1
OPENING_FRAMES = 5  # the state that a recording starts in takes this long to arrive
_MAX_INDEX_CELLS = 20_000_000  # real matches need under one million
_NO_UPDATES = Updates(np.empty((0, 2), np.int32), np.empty((0, 14), np.int64), [])


@dataclass(frozen=True, eq=False)
class Rows:
    """Updates of one attribute in stream order, each tied to the life that it was sent for."""

    frame: Ints
    life: Ints
    values: Array
    texts: list[str]

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def value(self) -> Array:
        return self.values[:, 0]

    def where(self, keep: Bools) -> "Rows":
        (index,) = keep.nonzero()
        texts = [self.texts[i] for i in index.tolist()] if self.texts else []
        return Rows(self.frame[index], self.life[index], self.values.take(index, axis=0), texts)

    def changes(self) -> "Rows":
        """Drop the rows that only repeat their life's last value, as keyframes do."""
        if len(self) < 2:
            return self
        order = np.argsort(self.life, kind="stable")
        changed = differs_from_previous(self.life[order])
        changed |= differs_from_previous(self.values.take(order, axis=0).T).any(axis=0)
        keep = np.empty(len(order), bool)
        keep[order] = changed
        return self.where(keep)

    def last_by_life(self) -> dict[int, Any]:
        if not len(self):  # a text attribute has no column of values to fall back on
            return {}
        return dict(zip(self.life.tolist(), self.texts or self.value.tolist(), strict=True))

    def held(self, frame_count: int, default: int) -> Array:
        """Return the latest value at each frame, whichever life sent it."""
        edges = np.concatenate([[0], self.frame, [frame_count]])
        return np.concatenate([[default], self.value]).repeat(edges[1:] - edges[:-1])


_NO_ROWS = Rows(np.empty(0, np.intp), np.empty(0, np.intp), _NO_UPDATES.values, [])


class _LifeIndex:
    """A table of which life each actor id had at each frame.

    A binary search in its place makes building a Match about 13% slower.
    """

    def __init__(self, actor: Ints, start: Ints, frame_count: int) -> None:
        births = np.zeros(frame_count + 1, np.intp)
        births[start] = 1
        period = births.cumsum()
        # Ids start at column 1; the outer columns catch every id that was never born.
        self.width = int(actor.max(initial=0)) + 3
        if (int(period[-1]) + 1) * self.width > _MAX_INDEX_CELLS:
            raise StreamError("it has far more actors than any match")
        table = np.full((period[-1] + 1, self.width), NOBODY, np.int32)
        table[period[start], actor + 1] = np.arange(len(actor))
        self.lives = np.maximum.accumulate(table, axis=0, out=table).ravel()
        self.row_starts = period * self.width + 1

    def find(self, actor: Ints, frame: Ints) -> Ints:
        cell = self.row_starts.take(frame)
        cell += np.minimum(np.maximum(actor, NOBODY, dtype=np.intp), self.width - 2)
        life: Ints = self.lives.take(cell).astype(np.intp)
        return life


class Actors:
    """The stream from `first_frame` on, as if the recording had begun there.

    Lives are numbered from 0. `start`, `end` and `kind` have one more entry, for NOBODY.
    """

    def __init__(self, columns: Columns, first_frame: int = 0) -> None:
        self.objects = columns.objects
        self.names = columns.names
        self.first_frame = first_frame
        self.frames = columns.frames[first_frame:]
        self.frame_count = len(self.frames)
        self._columns = columns
        self._rows: dict[Attribute, Rows] = {}
        actor, start, end, kind = _lifetimes(columns, len(columns.frames) + 1)
        self._index = _LifeIndex(actor, start, len(columns.frames))
        self.start = np.append(np.maximum(start - first_frame, 0), 0)
        self.end = np.append(np.maximum(end - first_frame, 0), 0)  # exclusive
        self.kind = np.append(kind, len(self.objects))  # an index into `objects`

    def life_of(self, actor: Ints, frame: Ints) -> Ints:
        """Return the latest life that each actor id had begun by each frame, or NOBODY."""
        return self._index.find(actor, frame + self.first_frame)

    def rows(self, attribute: Attribute) -> Rows:
        if attribute not in self._rows:
            self._rows[attribute] = self._resolve(self._merged(attribute))
        return self._rows[attribute]

    def game_rows(self, attribute: Attribute) -> Rows:
        return self.without_twin(self.rows(attribute))

    def without_twin(self, rows: Rows) -> Rows:
        """Drop the rows of an earlier game's idle actor, which some files hold with its result."""
        return rows.where(~self._idle_games[rows.life]) if self._idle_games.any() else rows

    @cached_property
    def _idle_games(self) -> Bools:
        ticks = np.bincount(self.rows(Attribute.CLOCK).changes().life + 1, minlength=1)[1:]
        if not len(ticks):
            return np.zeros(len(self.kind), bool)
        game = ticks.argmax()
        twins: Bools = self.kind == self.kind[game]
        twins &= (self.start < self.end[game]) & (self.end > self.start[game])
        twins[game] = False
        return twins

    def links(self, attribute: Attribute) -> Rows:
        """Return the updates of an attribute that points at an actor, as its life or NOBODY."""
        rows = self.rows(attribute)
        life = self.life_of(np.where(rows.values[:, 1] != 0, rows.value, NOBODY), rows.frame)
        return Rows(rows.frame, rows.life, life[:, None], [])

    def linked(self, attribute: Attribute) -> Ints:
        """Return the last life that each life pointed at through `attribute`, or NOBODY."""
        links = self.links(attribute)
        real = links.value != NOBODY
        target = np.full(len(self.kind), NOBODY)
        target[links.life[real]] = links.value[real]
        target[NOBODY] = NOBODY
        return target

    def of_kind(self, *endings: str) -> Bools:
        """Return, for each life, whether its archetype's name has one of the endings."""
        passes = np.zeros(len(self.objects) + 1, bool)
        passes[[kind for kind, name in self.kinds.items() if name.endswith(endings)]] = True
        return passes.take(self.kind)

    @cached_property
    def kinds(self) -> dict[int, str]:
        """The archetypes that really appear, by their index in `objects`."""
        used = set(self.kind[self.end > 0].tolist())
        return {kind: self.objects[kind] for kind in sorted(used) if kind < len(self.objects)}

    def object_name(self, index: int) -> str:
        return self.objects[index] if 0 <= index < len(self.objects) else ""

    def last(self, attribute: Attribute) -> Any:
        """Return the last value that any actor sent, or None."""
        rows = self.game_rows(attribute)
        if not len(rows):
            return None
        return rows.texts[-1] if rows.texts else rows.value[-1].item()

    def _merged(self, attribute: Attribute) -> Updates:
        parts = [self._columns.updates[n] for n in attribute.value if n in self._columns.updates]
        if len(parts) < 2:
            return parts[0] if parts else _NO_UPDATES
        keys = np.concatenate([part.keys for part in parts])
        order = np.argsort(keys[:, 0], kind="stable")
        texts = [text for part in parts for text in part.texts]
        values = np.concatenate([part.values for part in parts])
        return Updates(keys[order], values[order], [texts[i] for i in order] if texts else [])

    def _resolve(self, updates: Updates) -> Rows:
        if updates is _NO_UPDATES:
            return _NO_ROWS
        frame = updates.keys[:, 0].astype(np.intp)
        life = self._index.find(updates.keys[:, 1], frame)
        if not self.first_frame:
            return Rows(frame, life, updates.values, updates.texts)
        rows = Rows(frame - self.first_frame, life, updates.values, updates.texts)
        # What a living actor last said before the cut becomes its state on the first frame.
        before = np.flatnonzero(rows.frame < 0)
        latest = np.full(len(self.kind), NOBODY)
        latest[rows.life[before]] = before
        keep = rows.frame >= 0
        keep[latest[(latest != NOBODY) & (self.end > 0)]] = True
        kept = rows.where(keep)
        return replace(kept, frame=np.maximum(kept.frame, 0))


def _lifetimes(columns: Columns, stride: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Return each life's actor id, first frame, end frame and archetype, by id and frame."""
    deletions = np.hstack([columns.deletions, np.full_like(columns.deletions, NOBODY)])
    # Deletions go first: an id can be freed and taken again within one frame.
    events = np.concatenate([deletions, columns.spawns]).astype(np.int64)
    order = np.argsort(events[:, 1] * stride + events[:, 0], kind="stable")
    frame, actor, kind, name = events.take(order, axis=0).T
    # A keyframe announces the living again, with the same archetype and name.
    news = differs_from_previous(actor) | differs_from_previous(kind) | differs_from_previous(name)
    frame, actor, kind = frame[news], actor[news], kind[news]
    end = np.full(len(frame), stride - 1)
    end[:-1] = np.where(actor[1:] == actor[:-1], frame[1:], stride - 1)
    born = kind != NOBODY
    return actor[born], frame[born], end[born], kind[born]
