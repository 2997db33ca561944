import json
import math

import pytest

from backpost import load
from backpost.demo import SAMPLE_REPLAY
from backpost.training.bot_features import FEATURES
from backpost.training.bot_rows import COLUMNS, training_rows
from tests.bots.scripts import machine, person, play


def test_rows_have_the_declared_columns_and_types():
    rows = training_rows(load(SAMPLE_REPLAY))
    assert len(rows) == 4
    for row in json.loads(json.dumps(rows, allow_nan=False)):
        assert list(row) == [column.name for column in COLUMNS]
        assert all(isinstance(row[c.name], c.type | None) for c in COLUMNS)
        assert row["steer_ball_correlation"] > 0
        assert 0 < row["ball_prediction_error_deg"] < 90
        assert row["rotation_interval_cv"] > 0


def test_features_worked_out_by_hand():
    (bot,) = training_rows(load(play(100, Bot=machine).to_bytes()))
    # The machine holds its steering for 0.2, 0.2 and 0.1 s in turn.
    assert bot["steer_hold_cv"] == pytest.approx(math.sqrt(2) / 5, abs=0.01)
    assert bot["steer_entropy_bits"] == pytest.approx(math.log2(5) - 0.8, abs=0.01)
    assert (bot["boost_press_median_s"], bot["boost_press_cv"]) == (0.2, 0)
    assert bot["throttle_changes_per_s"] == pytest.approx(2, abs=0.02)
    assert bot["dodge_delay_mean_s"] is None


def test_dodges_and_impacts_worked_out_by_hand():
    def dodger(player, step):
        person(player, step)
        if step % 100 == 24:
            player.dodge(1, 0.3 if step % 200 == 24 else 0)
        if step % 50 in (0, 6):  # stopped dead at step 6, and steering again at 10
            player.place((0, 0), velocity=(0, 0 if step % 50 else 1500))

    (pat,) = training_rows(load(play(100, Pat=dodger).to_bytes()))
    assert (pat["dodge_delay_mean_s"], pat["dodge_delay_sd_s"]) == (0.3, 0)
    assert pat["dodge_compass_pct"] == 50
    assert pat["impact_recovery_s"] == pytest.approx(0.4)
    assert (pat["boost_press_median_s"], pat["rotation_interval_cv"]) == (None, None)


def test_a_header_gives_rows_of_unknowns():
    match = play(1, Bot=machine)
    match.header["NumFrames"] = None
    (row,) = training_rows(load(match.to_bytes()))
    assert (row["name"], row["assessment"]) == ("Bot", "too_short")
    assert {row[name] for name in (*FEATURES, "played_s", "multi_change_pct")} == {None}
