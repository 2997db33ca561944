import pytest

from backpost import analyze
from backpost.fairplay.bots.assessment import PlayerBot
from backpost.fairplay.bots.classic import ClassicScore
from backpost.fairplay.bots.pooling import pool_evidence
from tests.bots.scripts import machine, person, play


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
