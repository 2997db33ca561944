"""Which car each player drove at each frame, and sparse updates spread over (player, frame)."""

import numpy as np

from backpost.arrays import Array, Bools, Ints, differs_from_previous
from backpost.match.actors import NOBODY, Actors, Rows
from backpost.match.attributes import Attribute
from backpost.match.roster import Roster


class Drivers:
    """Each player's car at each frame. A cell is a flat index into that (player, frame) grid."""

    def __init__(self, actors: Actors, roster: Roster) -> None:
        self.actors = actors
        self.player_of_life = roster.player_of_life
        self.shape = (len(roster.members), actors.frame_count)
        self.car = np.full(self.shape, NOBODY, np.int32)
        for player, member in enumerate(roster.members):
            # A wreck lingers after its driver has a new car, so the later car wins.
            for car in sorted(member.cars, key=lambda life: int(actors.start[life])):
                self.car[player, actors.start[car] : actors.end[car]] = car
        self.car_changes = np.flatnonzero(differs_from_previous(self.car))  # as flat cells
        self._first_cell = self.player_of_life * self.shape[1]
        self._cells: dict[Rows, tuple[Ints, Ints]] = {}
        self._car_of_component = actors.linked(Attribute.COMPONENT_CAR)

    def component_rows(self, attribute: Attribute, *components: str, changes: bool = False) -> Rows:
        """Return the updates of a car's component, as if the car had sent them."""
        rows = self.actors.rows(attribute)
        if not len(rows):
            return rows
        prefixes = ("CarComponent_", "CarArchetype.", "SpecialPickup_")
        names = [prefix + component for prefix in prefixes for component in components]
        rows = rows.where(self.actors.of_kind(*names).take(rows.life))
        rows = rows.changes() if changes else rows
        return Rows(rows.frame, self._car_of_component[rows.life], rows.values, rows.texts)

    def cells(self, rows: Rows) -> tuple[Ints, Ints]:
        """Return the rows about a car being driven, and their flat (player, frame) cells."""
        if rows not in self._cells:
            cell = self._first_cell.take(rows.life) + rows.frame  # negative for nobody's
            current = cell >= 0
            if self.car.size:
                current &= self.car.ravel().take(cell, mode="clip") == rows.life
            (index,) = current.nonzero()
            self._cells[rows] = index, cell.take(index)
        return self._cells[rows]

    def spans(self, rows: Rows) -> tuple[Ints, Ints]:
        """Return the grid as runs: the row in force in each, or NOBODY, and each one's length."""
        index, cell = self.cells(rows)
        return spans(self.car.size, self.car_changes, index, cell)

    def held(self, rows: Rows, default: float, dtype: type) -> Array:
        """Return each car's latest value at each frame, or `default` until it has sent one."""
        return self._spread(rows, self.spans(rows), default, dtype)

    def sent(self, rows: Rows) -> Bools:
        mask = np.zeros(self.shape, bool)
        mask.ravel()[self.cells(rows)[1]] = True
        return mask

    def held_by_player(self, rows: Rows, player: Ints, default: float, dtype: type) -> Array:
        """Do as `held` does, for a value that belongs to a player and outlasts their cars."""
        index = np.flatnonzero(player != NOBODY)
        cell = player[index] * self.shape[1] + rows.frame[index]
        firsts = np.arange(0, self.car.size, max(self.shape[1], 1))
        return self._spread(rows, spans(self.car.size, firsts, index, cell), default, dtype)

    def _spread(self, rows: Rows, runs: tuple[Ints, Ints], default: float, dtype: type) -> Array:
        row, length = runs
        values: Array = np.empty(len(rows) + 1, dtype)
        values[:-1], values[NOBODY] = rows.value, default
        return values.take(row).repeat(length).reshape(self.shape)


def spans(size: int, resets: Ints, index: Ints, cell: Ints) -> tuple[Ints, Ints]:
    """Split `size` cells into runs that begin at a reset (row NOBODY) or where a row lands."""
    row = np.empty(size, np.intp)
    begins = np.zeros(size, bool)
    row[resets], begins[resets] = NOBODY, True
    row[cell], begins[cell] = index, True
    (starts,) = begins.nonzero()
    lengths = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = size - starts[-1:]
    return row.take(starts), lengths
