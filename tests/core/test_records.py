import dataclasses

import pytest

from backpost.records import record


@record
class Pair:
    first: int
    second: str = "two"


def test_record_behaves_as_a_frozen_dataclass():
    pair = Pair(1)
    assert pair == Pair(second="two", first=1) != Pair(1, "three")
    assert {pair, Pair(1, "two")} == {pair}
    assert repr(dataclasses.replace(pair, first=2)) == "Pair(first=2, second='two')"
    assert list(vars(Pair(second="b", first=1))) == ["first", "second"]
    with pytest.raises(dataclasses.FrozenInstanceError):
        pair.first = 2


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ((), {}),
        ((1, "b", 3), {}),
        ((1,), {"first": 1}),
        ((1,), {"third": 3}),
        ((), {"second": "b"}),
    ],
)
def test_wrong_arguments_are_refused(values, named):
    with pytest.raises(TypeError, match=r"^Pair\(\) "):
        Pair(*values, **named)
