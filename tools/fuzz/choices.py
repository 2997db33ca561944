"""A fuzzer's bytes read as decisions, so that a saved input repeats exactly what it did."""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

INTEGERS = (0, 1, -1, 2, -2, 7, 255, 256, 1000, 65_536, 499_999, 2**31 - 1, -(2**31))
REALS = (0.0, -1.0, 1e-9, 1e-40, 5.0, 1e5, -9e5, 3e38, -3e38, *map(float, ("nan", "inf", "-inf")))
TEXTS = (
    *("", " ", "0", "None", "Ada", "Online", "Lan", "\x1b[2J[/b]", "\u00b2" * 4, "\ud800", "a\0b"),
    *("0000-00-00 00-00-00", "2017-01-01 00-00", "2018-09-01 00-00", "x" * 9000, "\u6f22" * 99),
    *("HoopsStadium_P", "ShatterShot_P", "Labs_Utopia_P", "KO_Calavera_P", "OnlinePlatform_Epic"),
)
# How many edits an input gets. With more, few inputs would get as far as a complete report.
EDIT_COUNTS = (1, 1, 1, 1, 1, 2, 2, 3)
_SEED_COUNT, _INPUT_BYTES = 10, 256


class Choices:
    """Once the bytes run out, every choice is the first on offer."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._position = 0

    def below(self, limit: int) -> int:
        start = self._position
        self._position += 1 if limit <= 256 else 3
        return int.from_bytes(self._data[start : self._position], "little") % max(limit, 1)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def one_in(self, count: int) -> bool:
        return self.below(count) == 0


def random_input(seed: int) -> bytes:
    return random.Random(seed).randbytes(_INPUT_BYTES)


def random_choices() -> list[bytes]:
    return [random_input(seed) for seed in range(_SEED_COUNT)]
