"""The fuzzer's targets, without the fuzzer: their seeds must get past the first checks."""

import importlib.util

import pytest

import backpost
from tools.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_seeds_are_accepted(name, tmp_path, monkeypatch):
    if name == "replay-native" and importlib.util.find_spec("backpost._native") is None:
        pytest.skip("the native decoder is not built: it needs Rust")
    monkeypatch.chdir(tmp_path)
    make_seeds, run = TARGETS[name].load()
    seeds, refusals = make_seeds(), []
    for seed in seeds:
        try:
            run(seed)
        except backpost.BackpostError as error:
            refusals.append(error)
    # Where a seed is a list of random edits, a few spoil a replay's header. Most spoil a workbook
    # or a backup, in which nearly every byte is checked.
    most_refused = len(seeds) - 1 if name in ("workbook", "backup") else len(seeds) // 10
    assert len(refusals) <= most_refused, refusals
