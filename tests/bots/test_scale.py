import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from backpost.errors import BackpostError
from backpost.fairplay.bots import score
from backpost.training import bot_scale
from tests.bots.scripts import machine, person, play


@pytest.fixture(scope="module")
def crowd():
    """600 people, each with 200 chances at every signal and taking about a fifth of them."""
    counts = np.random.default_rng(1).binomial(200, 0.2, (600, len(score.SCORED)))
    tallies = np.stack([counts, np.full_like(counts, 200)], axis=1) * 1.0
    return [
        bot_scale.Person("m.replay", "m", "Ada", str(number), "2020", None, whole, whole[None])
        for number, whole in enumerate(tallies)
    ]


@pytest.fixture
def scale_file(tmp_path, monkeypatch):
    monkeypatch.setattr(score, "SCALE_FILE", tmp_path / "scale.json")
    return tmp_path / "scale.json"


def test_only_people_are_fitted_and_each_match_once(tmp_path):
    match = play(100, Bot=machine, Pat=person)
    match.write(tmp_path / "a.replay")
    match.write(tmp_path / "copy.replay")
    play(100, Rex=person, platform="ai").write(tmp_path / "ai.replay")
    (tmp_path / "bad.replay").write_bytes(b"not a replay")
    assert [found.name for found in bot_scale.collect_people([tmp_path])] == ["Pat"]
    result = CliRunner().invoke(bot_scale.main, [str(tmp_path), "-o", str(tmp_path / "s.json")])
    assert (result.exit_code, (tmp_path / "s.json").exists()) == (1, False)
    assert "bad.replay" in result.stderr
    assert "Add more replays" in result.stderr


def test_the_command_writes_a_scale_that_the_detector_reads(crowd, scale_file, monkeypatch):
    monkeypatch.setattr(bot_scale, "collect_people", lambda _: crowd)
    assert CliRunner().invoke(bot_scale.main, [".", "-o", str(scale_file)]).exit_code == 0
    scale = score.load_scales.__wrapped__().match
    assert scale.median == pytest.approx(0.2**0.5, abs=0.01)
    scores = scale.score(np.stack([found.whole for found in crowd]))
    assert (scale.typical, scale.highest) == pytest.approx(
        (np.median(scores), scores.max()), abs=0.001
    )


def test_someone_left_out_is_judged_by_a_line_that_they_did_not_set(crowd):
    quick = crowd[0].whole * [[3], [1]]
    recent = replace(crowd[0], started_at="2026-01-01", whole=quick)
    *_, by_account, _, by_date = bot_scale.held_out_rows([recent, *crowd[1:]])
    assert "| 600 (600) | 1 |" in by_account
    assert "| 1 (1) | 1 |" in by_date


def test_a_scale_of_another_version_is_refused(scale_file):
    scale_file.write_text(json.dumps({"version": 2, "signals": []}), encoding="utf-8")
    with pytest.raises(BackpostError, match="another version"):
        score.load_scales.__wrapped__()
