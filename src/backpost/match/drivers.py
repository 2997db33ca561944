"""Which car each player drove at each frame, and sparse updates spread over (player, frame)."""

import numpy as np

from backpost.arrays import Array, Bools, Ints, differs_from_previous
from backpost.match.actors import NOBODY, Actors, Rows
from backpost.match.attributes import Attribute
from backpost.match.roster import Roster


class Drivers:
    def __init__(self, actors: Actors, roster: Roster) -> None:
        self.actors = actors
        self.player_of_life = roster.player_of_life
        self.shape = (len(roster.members), actors.frame_count)
        self.car = np.full(self.shape, NOBODY, np.int32)
        for player, member in enumerate(roster.members):
            # A wreck lingers after its driver has a new car, so the later car wins.
            for car in sorted(member.cars, key=lambda life: int(actors.start[life])):
                self.car[player, actors.start[car] : actors.end[car]] = car
        self._car_changes = np.flatnonzero(differs_from_previous(self.car))
        self._car_of_component = actors.linked(Attribute.COMPONENT_CAR)

    def component_rows(self, attribute: Attribute, *components: str, changes: bool = False) -> Rows:
        """A component's updates, as if its car had sent them."""
        rows = self.actors.rows(attribute)
        prefixes = ("CarComponent_", "CarArchetype.", "SpecialPickup_")
        names = tuple(prefix + component for prefix in prefixes for component in components)
        rows = rows.where(self.actors.of_kind(lambda name: name.endswith(names))[rows.life])
        rows = rows.changes() if changes else rows
        return Rows(rows.frame, self._car_of_component[rows.life], rows.values, rows.texts)

    def cells(self, rows: Rows) -> tuple[Ints, Ints]:
        """The rows that are about a car then being driven, and their flat (player, frame) cells."""
        player = self.player_of_life[rows.life]
        index = np.flatnonzero(player != NOBODY)
        cell = player[index] * self.shape[1] + rows.frame[index]
        current = self.car.ravel()[cell] == rows.life[index]
        return index[current], cell[current]

    def spans(self, rows: Rows) -> tuple[Ints, Ints]:
        """The grid as runs: the row in force during each (NOBODY in a new car) and its length."""
        index, cell = self.cells(rows)
        return spans(self.car.size, self._car_changes, index, cell)

    def held(self, rows: Rows, default: float, dtype: type) -> Array:
        """Each car's latest value at each frame, or `default` until it has sent one."""
        row, length = self.spans(rows)
        values: Array = np.append(rows.value, default).astype(dtype)
        return np.repeat(values[row], length).reshape(self.shape)

    def sent(self, rows: Rows) -> Bools:
        mask = np.zeros(self.shape, bool)
        mask.ravel()[self.cells(rows)[1]] = True
        return mask

    def held_by_player(self, rows: Rows, player: Ints, default: float, dtype: type) -> Array:
        """As `held`, for what belongs to a player and outlasts their cars."""
        index = np.flatnonzero(player != NOBODY)
        cell = player[index] * self.shape[1] + rows.frame[index]
        firsts = np.arange(0, self.car.size, max(self.shape[1], 1))
        row, length = spans(self.car.size, firsts, index, cell)
        values: Array = np.append(rows.value, default).astype(dtype)
        return np.repeat(values[row], length).reshape(self.shape)


def spans(size: int, resets: Ints, index: Ints, cell: Ints) -> tuple[Ints, Ints]:
    """Split `size` cells into runs that begin at a reset (row NOBODY) or where a row lands."""
    row = np.empty(size, np.intp)
    begins = np.zeros(size, bool)
    row[resets], begins[resets] = NOBODY, True
    row[cell], begins[cell] = index, True
    starts = np.flatnonzero(begins)
    return row[starts], np.diff(starts, append=size)
