from dataclasses import replace

import pytest

from backpost import analyze
from backpost.fairplay.bots.assessment import PlayerBot
from backpost.fairplay.bots.classic import ClassicScore
from backpost.fairplay.bots.pooling import pool_evidence
from tests.bots.scripts import machine, person, play, twitcher


def assessed(seconds, style):
    return analyze(play(seconds, Mo=style).to_bytes()).players[0].bot


def test_short_matches_add_up():
    short = assessed(50, machine)
    assert pool_evidence([short]).assessment == "too_short"
    pooled = pool_evidence([short, short])
    assert (pooled.assessment, pooled.flagged, pooled.assessed) == ("review", 0, 0)
    assert pooled.played_s == 2 * short.played_s
    assert [s.value for s in pooled.signals] == pytest.approx(
        [s.value for s in short.signals], abs=0.05
    )


def test_scraps_of_play_do_not():
    assert pool_evidence([assessed(10, machine)] * 50).assessment == "too_short"


def test_a_flag_is_not_diluted_by_honest_matches():
    honest = [assessed(100, person)] * 30
    assert pool_evidence(honest).assessment == "no_evidence"
    pooled = pool_evidence([*honest, assessed(100, machine)])
    assert (pooled.assessment, pooled.reason) == ("review", "Flagged in 1 of 31 matches assessed.")
    assert pooled.suspicion.value < 1
    assert pooled.device == "controller"


def test_one_match_pools_to_itself():
    bot = assessed(100, machine)
    pooled = pool_evidence([bot])
    assert vars(pooled.suspicion) == pytest.approx(vars(bot.suspicion), abs=0.011)
    assert pooled.fingerprint == bot.fingerprint


@pytest.mark.parametrize("bots", [[], [PlayerBot("too_short", "No frames.", ClassicScore())]])
def test_nothing_to_pool(bots):
    pooled = pool_evidence(bots)
    assert (pooled.assessment, pooled.suspicion, pooled.device) == ("too_short", None, None)


def test_short_matches_add_up_to_a_score_that_names_its_signals():
    pooled = pool_evidence([assessed(50, twitcher)] * 2)
    assert (pooled.assessment, pooled.flagged) == ("review", 0)
    assert "together scores" in pooled.reason
    assert "(people 0" in pooled.reason


def test_many_matches_score_no_higher_than_a_full_one_of_the_same_play():
    bot = assessed(100, machine)
    full, many = (pool_evidence([bot] * matches).score for matches in (3, 300))
    assert many.value == pytest.approx(full.value, abs=0.011)
    assert many.signals[-1].count == pytest.approx(300 * bot.score.signals[-1].count)


def test_evidence_stored_without_a_score_pools_by_the_rule_and_dilutes_nothing():
    old, new = replace(assessed(50, machine), score=None), assessed(50, twitcher)
    assert pool_evidence([old, old]).assessment == "review"
    assert pool_evidence([old, old]).score is None
    assert pool_evidence([old, old, new]).score is None  # 50 s of it is too little
    assert pool_evidence([*[old] * 20, new, new]).score == pool_evidence([new, new]).score
