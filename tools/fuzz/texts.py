"""What people type or save: tables, series, formulas, league files and zips."""

import gzip
import io
import json
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from random import Random

from backpost import BackpostError
from backpost.library import Upload
from backpost.library.league.league_file import load_league
from backpost.ratings import Ratings, backtest, read_history
from backpost.ratings.formula import NAMED, Formula
from backpost.sources.walker import Replays
from backpost.tables import csv_bytes, read_table

_TOKEN = re.compile(rb'"[^"\n]*"|\[[^][\n]*\]|[\w.:+-]+')
_ODD_TOKENS = (
    *(b"", b'""', b"null", b"true", b"[]", b"{}", b"[[]]", b"-1", b"0", b"0.5", b"1e999", b"1e308"),
    *(b"nan", b"NaN", b"inf", b"9" * 20, b"9" * 400, b"9" * 5000, b"0x" + b"f" * 4000, b"[" * 2000),
    *(b'"\\ud800"', b'"\\u0000"', "\u00b2".encode(), '"\u00b2"'.encode(), b'"%b"' % (b"9" * 5000)),
    *(b"0001-01-01T00:00:00+23:59", b'"9999-12-31T23:59:59-23:59"', b"31/02/2024", b"1,234"),
)
_SERIES = """series_id,date,event,best_of,side,team,won,games_won,player,player_id,score,goals
S1,2025-01-07 19:00,"Cup, week 1",5,blue,Owls,1,3,Ada,a,1270,4
S1,2025-01-07 19:00,"Cup, week 1",5,orange,Foxes,0,1,Bo,b,975.5,2
S2,25/03/2025,Cup,3,blue,Foxes,yes,2,Bo,b,"1,100",
S2,25/03/2025,Cup,3,orange,Owls,no,0,Ada,a,300,0
"""
_GAMES = """replay id;date;team name;result;player name;player id;score;goals
g1;2025-01-07 19:00:00;Owls;win;Ada;a;420;2
g1;2025-01-07 19:00:00;Foxes;loss;Bo;b;180;0
g2;2025-01-07T19:10:00+01:00;Owls;win;Ada;a;310;1
g2;2025-01-07T19:10:00+01:00;Foxes;loss;Bo;b;90,5;0
"""
_ROSTERS = """team,player,steam id,from week,to week
Owls,Ada,76561190000000001,1,3
,Cy,epic:c,Week 2,
Foxes,Bo,,,
"""
_LEAGUE = """version = 1
name = "Cup"
tag = "cup"
best_of = 3
series_gap_min = 45
rosters = "rosters.csv"
tiebreaks = []
[points]
[[teams]]
name = "Owls"
aliases = ["OWL"]
players = ["Ada", 76561190000000001, { name = "Cy", id = "epic:c", from_week = 2 }]
[[overrides]]
match = "AB12"
reason = "Lag"
score = { Owls = 3, Foxes = 1 }
[[forfeits]]
winner = "Owls"
loser = "Foxes"
reason = "Absent"
week = 2
date = 2026-03-31
games = 2
[[adjustments]]
team = "Owls"
points = -3
week = "Week 3"
reason = "Late"
"""


def swap_token(data: bytes, random: Random) -> bytes:
    """One value replaced by an odd one, or by another of its own, with the syntax left whole."""
    tokens = list(_TOKEN.finditer(data))
    if not tokens:
        return data
    old = random.choice(tokens)
    new = random.choice((*_ODD_TOKENS, *(token[0] for token in random.choices(tokens, k=8))))
    return data[: old.start()] + new + data[old.end() :]


def _saved(name: str, data: bytes) -> Path:
    Path(name).write_bytes(data)
    return Path(name)


def table_seeds() -> list[bytes]:
    texts = _SERIES, f"sep=;\nTitle\n{_GAMES}Total;;;;;;1000;3\n"
    return [*(t.encode(e) for t in texts for e in ("utf-8", "utf-16")), gzip.compress(b"date\n1")]


def run_table(data: bytes) -> None:
    table = read_table(_saved("table.csv", data), ("date",))
    for column in table.cells:
        for read in (table.numbers, table.flags, table.dates):
            with suppress(BackpostError):
                read(column)
    csv_bytes(list(table.cells), (list(row.values()) for row in table.rows()))


def series_seeds() -> list[bytes]:
    def side(name: str, score: int) -> object:
        player = {"player": {"_id": name, "tag": name}, "stats": {"core": {"score": 300}}}
        team = {"team": {"name": f"Team {name}"}}
        return {"score": score, "winner": score > 1, "team": team, "players": [player]}

    match = {
        "_id": "m1",
        "date": "2025-01-07T19:00:00Z",
        "event": {"_id": "e", "name": "Cup", "region": "EU"},
        "stage": {"_id": 1},
        "number": 2,
        "format": {"length": 3},
        "blue": side("Ada", 2),
        "orange": side("Bo", 1),
    }
    return [_SERIES.encode(), _GAMES.encode(), json.dumps({"matches": [match]}).encode()]


def run_series(data: bytes) -> None:
    history = read_history(_saved("series.csv", data))
    Ratings(history).leaderboard()
    backtest(history)


def formula_seeds() -> list[bytes]:
    return [text.encode() for text in (*NAMED, NAMED["involvement"], "-1.5e2 x goals/3 + demos*2")]


def run_formula(data: bytes) -> None:
    str(Formula.parse(data.decode(errors="surrogateescape")))  # as a command line is decoded


def league_seeds() -> list[bytes]:
    return [_LEAGUE.encode()]


def run_league(data: bytes) -> None:
    _saved("rosters.csv", _ROSTERS.encode())
    # With no separators, the file can name no rosters outside the scratch folder.
    load_league(_saved("league.toml", data.replace(b"/", b"-")))


def roster_seeds() -> list[bytes]:
    return [_ROSTERS.encode(), b'team,player 1,player 1 id,sub,players\nOwls,Ada,xbl:1,Cy,"E, F"\n']


def run_rosters(data: bytes) -> None:
    load_league(_saved("rosters.csv", data))


def zipped(members: dict[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            with archive.open(_member(name, method), "w", force_zip64=len(members) > 2) as member:
                member.write(content)
    return buffer.getvalue()


def _member(name: str, method: int) -> zipfile.ZipInfo:
    info = zipfile.ZipInfo(name)
    info.compress_type = method
    return info


def zip_seeds() -> list[bytes]:
    members = {"week/\u00e9.replay": b"replay" * 9, "week/\u00e9.replay.sig": b"{}"}
    return [zipped(members), zipped(members | {"in.zip": zipped(members)}, zipfile.ZIP_STORED)]


def run_zip(data: bytes) -> None:
    list(Replays([Upload("upload.zip", data), _saved("saved.zip", data)]))
