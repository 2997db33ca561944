"""The samples that ship with backpost: a simulated 2v2 and an invented league."""

from pathlib import Path

SAMPLE_REPLAY = Path(__file__).parent / "samples" / "synthetic-2v2.replay"
SAMPLE_LEAGUE = SAMPLE_REPLAY.with_name("synthetic-league.csv")
