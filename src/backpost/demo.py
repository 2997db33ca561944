"""The sample that ships with backpost: a simulated 2v2, with no real player in it."""

from pathlib import Path

SAMPLE_REPLAY = Path(__file__).parent / "samples" / "synthetic-2v2.replay"
