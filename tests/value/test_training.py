"""Fitting and judging the value model, on a few tiny written games."""

import csv
import importlib.util
import json

import numpy as np
import pytest

from backpost.analysis.value.network import Model, shipped_model
from backpost.sources.replay_file import ReplayFile
from backpost.training.value_evaluation import deal_folds, evaluate
from backpost.training.value_rows import read_rows
from backpost.training.value_scores import Predictions, score
from tools.writer import quick_game


def game(number, **options):
    return quick_game([f"Ada {number}"], ["Bo"], (2, number % 2), **{"length_s": 70, **options})


@pytest.fixture(scope="module")
def matches():
    return [read_rows(ReplayFile(str(n), game(n).to_bytes())) for n in range(4)]


def test_scores_by_hand():
    chance, happened = np.array([0.75, 0.75, 0.25, 0.25]), np.array([True, True, True, False])
    scores = score([Predictions(chance, np.full(4, 0.75), happened)] * 2, seed=0)
    assert scores.auc == pytest.approx((5 / 6,) * 3)
    assert scores.calibration_error.value == pytest.approx(0.25)
    assert scores.predicted_over_happened.value == pytest.approx(2 / 3)
    assert scores.baseline_skill.value == pytest.approx(0)
    assert scores.skill.value == pytest.approx(0)  # three right and one wrong, as the constant is


def test_intervals_are_by_match():
    happened = np.tile([True, False], 500)
    right, wrong = (Predictions(0.1 + 0.8 * h, h * 0.5, happened) for h in (happened, ~happened))
    auc = score([right, wrong], seed=0).auc
    assert auc == (0.5, 0, 1)


def test_sources_stay_whole():
    assert deal_folds(list("aaabbc"), 2) == ([0, 0, 0, 1, 1, 1], 2, True)
    assert deal_folds([""] * 3, 5) == ([0, 1, 2], 3, False)


def test_no_match_is_judged_by_a_model_that_saw_it(matches):
    seen = []

    def fit(some):
        seen.append([rows.name for rows in some])
        return shipped_model()

    evaluation = evaluate(matches, deal_folds(list("abab"), 5), fit, seed=0)
    assert seen == [["1", "3"], ["0", "2"]]
    assert evaluation["threat"]["1v1"].matches == evaluation["win"]["all"].matches == 4


def test_labels_end_with_the_rally(matches):
    rows = matches[1]
    assert rows.scored.sum() == rows.goals == 3
    assert (rows.wait_s <= 10).sum() == pytest.approx(3 * 20, abs=3)
    assert rows.scorer[-1] == -1 and np.isinf(rows.wait_s[-1])


def test_the_command_fits_the_same_weights_from_the_same_seed(run, tmp_path):
    pytest.importorskip("optax")
    for number in range(4):
        (folder := tmp_path / "replays" / "ab"[number // 2]).mkdir(parents=True, exist_ok=True)
        game(number).write(folder / f"{number}.replay")
    game(3).write(folder / "copy.replay")
    game(4, mode="Hoops").write(folder / "hoops.replay")
    (folder / "broken.replay").write_bytes(b"not a replay")
    for output in ("first", "second"):
        result = run("train-value", folder.parent, "-o", tmp_path / output, "--steps", 80)
        assert result.exit_code == 0, result.output
    assert "whole sources left out" in result.stdout and "second copy" in result.stderr
    first, second = (Model.load(tmp_path / name / "weights.npz") for name in ("first", "second"))
    assert all((first.layers[name] == layer).all() for name, layer in second.layers.items())
    evaluation = json.loads((tmp_path / "first" / "evaluation.json").read_text())
    assert evaluation["xg"]["all"]["auc"][0] > 0.9
    with (tmp_path / "first" / "replays.csv").open() as file:
        listed = [(row["source"], row["file"]) for row in csv.DictReader(file)]
    assert listed == [("ab"[n // 2], f"{n}.replay") for n in range(4)]


def test_too_few_matches_are_refused(run, tmp_path):
    pytest.importorskip("optax")
    game(0).write(tmp_path / "only.replay")
    result = run("train-value", tmp_path)
    assert result.exit_code == 1 and "fewer than two matches" in result.stderr


def test_the_missing_extra_is_named(run, tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    result = run("train-value", tmp_path)
    assert result.exit_code == 1 and "pip install jax optax" in result.stderr
