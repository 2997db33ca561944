"""What a captain can do to any replay with a header editor, mending the checksum afterwards."""

import re
import struct

from backpost.decode.container import BLOCK_PREFIX, parse_container
from tests.core.making import block
from tools.writer.container import _row

_NUMBER = re.compile(
    rb"\0\0\0(Score|Goals|Assists|Saves|Shots|Team|PlayerTeam|frame)\0"
    rb"\x0c\0\0\0IntProperty\0.{8}(.{4})",
    re.DOTALL,
)


def edited(data, *, versions=None, rows=None, **properties):
    """Set properties, or drop those set to None. `rows(name, number)` edits the lists' numbers."""
    container = parse_container(data, "replay")
    header = container.header
    start = bytearray(data[BLOCK_PREFIX.size : header.properties_start])
    for place, number in (versions or {}).items():
        struct.pack_into("<i", start, 4 * ("major", "minor", "net").index(place), number)
    changed = {name.lower() for name in properties}
    kept = b"".join(data[s.start : s.end] for s in header.spans if s.name.lower() not in changed)

    def renumber(found):
        number = rows(found[1].decode(), struct.unpack("<i", found[2])[0])
        return found[0][:-4] + struct.pack("<i", number)

    kept = _NUMBER.sub(renumber, kept) if rows else kept
    return block(bytes(start) + kept + _row(properties)) + data[container.body_start :]


def doctored(data, loser, rng):
    """Return the file with a random mix of header edits, most of them in the loser's favour."""
    header = parse_container(data, "replay").header
    won = header.get(f"Team{1 - loser}Score", int) or 0
    frames = header.get("NumFrames", int)
    stranger = {"Name": "Stranger", "Team": loser, "Score": 900, "Goals": 5, "bBot": False}
    likely = {
        f"Team{loser}Score": [won, won + 1, won + 3],
        "WinningTeam": [loser, loser, None, -1],
        "bForfeit": [True],
    }
    rare = {
        f"Team{1 - loser}Score": [None, max(won - 1, 0)],
        "NumFrames": [None, 1, frames // 2, frames - rng.randint(1, 60), frames + 5],
        "MaxChannels": [7, None],
        "BuildVersion": [None, "150101.1.1", "990101.1.1"],
        "TotalSecondsPlayed": [None, 1.0],
        "MatchStartEpoch": [None, 1_800_000_000],
        "Date": [None, "2031-01-01 00-00-00"],
        "MatchGUID": [None, "F" * 32],
        "Id": [None, "F" * 32],
        "MapName": ["HoopsStadium_P", "KO_Quadron_P", None],
        "MatchType": ["Online", "Offline", None],
        "TeamSize": [1, 4, None],
        "PlayerName": ["Ada", "Fay", None],
        "Goals": [None, [{"frame": frames, "PlayerName": "Stranger", "PlayerTeam": loser}]],
        "PlayerStats": [None, [stranger]],
    }
    edits = {
        name: rng.choice(values)
        for chance, choices in ((0.5, likely), (0.1, rare))
        for name, values in choices.items()
        if rng.random() < chance
    }
    versions = {"minor": rng.choice([18, 24, 28, 29, 33])} if rng.random() < 0.4 else {}
    if header.net_version and rng.random() < 0.1:
        versions["net"] = rng.choice([7, 9, 10, 11])
    if not header.net_version and header.minor_version < 18 and versions:
        versions = {"minor": rng.choice([5, 12, 17])}  # a later one would need a net version

    def raised(name, number):
        if rng.random() > 0.15:
            return number
        return 1 - number if name.endswith("Team") else number + rng.choice([1, 1, 20, 100])

    return edited(data, versions=versions, rows=raised if rng.random() < 0.5 else None, **edits)
