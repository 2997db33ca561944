"""Files as the first release stored them. Never remake these; add a sample for a new version.

The library's, chain's, private key's and rating settings' samples lie beside their own tests.
"""

import json
from pathlib import Path

from backpost.library import Library, league_standings, load_league

SAMPLES = Path(__file__).parent / "samples"


def test_sidecar_and_public_key_of_version_1(run):
    result = run("verify", SAMPLES / "signed-1.replay", "--key", SAMPLES / "signer-1.pub", "--json")
    assert json.loads(result.stdout)["status"] == "trusted"


def test_league_file_of_version_1(tmp_path):
    with Library(tmp_path / "empty.sqlite") as library:
        table = league_standings(library, load_league(SAMPLES / "league-1.toml")).table
    assert [(row.team, row.points) for row in table] == [("Foxes", 2), ("Owls", -1)]
