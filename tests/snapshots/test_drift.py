import pytest

from backpost.demo import SAMPLE_REPLAY
from backpost.version import ANALYSIS_VERSION
from tests.snapshots import figures

ADVICE = "if the change is meant, raise ANALYSIS_VERSION and run `make snapshots`"


@pytest.mark.parametrize(
    "path", [figures.SAMPLE, figures.REAL, figures.SETTINGS], ids=lambda path: path.name
)
def test_snapshots_are_of_this_analysis_version(path):
    assert figures.read(path)["analysis_version"] == ANALYSIS_VERSION, "run `make snapshots`"


def test_default_settings_are_as_they_were():
    kept = figures.read(figures.SETTINGS)["figures"]
    assert figures.exact_differences(kept, figures.default_settings()) == [], ADVICE


def test_the_samples_report_is_as_it_was():
    kept = figures.read(figures.SAMPLE)["figures"]
    assert figures.differences(kept, figures.report_of(SAMPLE_REPLAY)) == [], ADVICE


def test_real_replays_reports_are_as_they_were(shared):
    kept = figures.read(figures.REAL)["figures"]
    assert figures.digest_differences(kept, figures.real_digests(shared)) == [], ADVICE


@pytest.mark.parametrize(
    ("boost", "noticed"),
    [
        ({"average": 50.01, "used": 20.0, "big": 3}, False),
        ({"average": 50.1, "used": 20.0, "big": 3}, True),
        ({"average": 20.0, "used": 50.0, "big": 3}, True),
        ({"average": 50.0, "used": 20.0, "big": 4}, True),
        ({"average": 50.0, "used": None, "big": 3}, True),
    ],
)
def test_a_digest_ignores_only_a_last_digit(boost, noticed):
    kept = figures.digest({"players": [{"boost": {"average": 50.0, "used": 20.0, "big": 3}}]})
    changed = figures.digest_differences(kept, figures.digest({"players": [{"boost": boost}]}))
    assert bool(changed) == noticed
    assert all(line.startswith("players.boost") for line in changed)


def test_changed_figures_are_kept_only_under_a_higher_version(tmp_path):
    path = tmp_path / "kept.json"
    figures.rewrite(path, {"goals": 1}, figures.differences, version=1)
    with pytest.raises(SystemExit, match="raise ANALYSIS_VERSION"):
        figures.rewrite(path, {"goals": 2}, figures.differences, version=1)
    figures.rewrite(path, {"goals": 2}, figures.differences, version=2)
    assert figures.read(path) == {"analysis_version": 2, "figures": {"goals": 2}}
