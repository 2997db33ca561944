import operator
import re

import pytest

import backpost
from backpost.demo import SAMPLE_REPLAY
from tests.promises.surface import HERE, SURFACES, promised


@pytest.mark.parametrize("name", SURFACES)
def test_every_promise_is_kept(name):
    assert promised(name) - set(SURFACES[name]()) == set()


@pytest.mark.parametrize("name", SURFACES)
def test_nothing_becomes_public_unnoticed(name):
    new = set(SURFACES[name]()) - promised(name)
    assert not new, "if it is meant to stay, run `python -m tests.promises.surface`"


def test_match_has_every_array_that_the_reference_lists():
    page = (HERE.parents[1] / "docs" / "reference.md").read_text("utf-8")
    table = page.partition("| `match.` |")[2].partition("\n\n")[0]
    names = [
        n for cell in re.findall(r"^\| (.*?) \|", table, re.M) for n in re.findall("`(.+?)`", cell)
    ]
    match = backpost.load(SAMPLE_REPLAY).match
    assert len(names) > 25
    assert all(operator.attrgetter(name)(match) is not None for name in names)
