import pytest

from backpost.sources import ballchasing
from tests.pull.stand_in import TOKEN, Group, StandIn
from tools.writer import quick_game


class Clock:
    """Stands for the `time` module: sleeping takes no time, and is recorded."""

    def __init__(self):
        self.now_s = 1_800_000_000.0
        self.pauses_s = []

    def monotonic(self):
        return self.now_s

    time = monotonic

    def sleep(self, seconds):
        self.now_s += seconds
        if seconds:
            self.pauses_s.append(seconds)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(ballchasing, "time", Clock())
    return ballchasing.time


@pytest.fixture(scope="session")
def games():
    return {
        f"r{n}": quick_game(score=(1, 0), length_s=20, start=1_773_000_000 + n * 600).to_bytes()
        for n in range(1, 6)
    }


@pytest.fixture(autouse=True)
def site(games, monkeypatch):
    """A season of five replays. Every test has it, so that none can reach the real address."""
    site = StandIn()
    site.files = dict(games)
    site.groups = {
        "season-x1": Group("Spring Season", ["r1"], ["week-1-x2", "week-2-x3"]),
        "week-1-x2": Group("Week 1", ["r2", "r3", "r4"]),
        "week-2-x3": Group("Week 2", [], ["final-x4"]),
        "final-x4": Group("Owls | Foxes", ["r5"]),
    }
    monkeypatch.setattr(ballchasing, "DEFAULT_API", site.url)
    monkeypatch.delenv("BALLCHASING_API", raising=False)
    monkeypatch.setenv("BALLCHASING_TOKEN", TOKEN)
    yield site
    site.stop()


@pytest.fixture
def elsewhere():
    other = StandIn()
    yield other
    other.stop()
