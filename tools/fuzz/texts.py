"""What people type or save: tables, series, formulas, and zips."""

import gzip
import json
import zipfile
from contextlib import suppress
from pathlib import Path

from backpost import BackpostError
from backpost.library import Upload
from backpost.ratings import Ratings, backtest, read_history
from backpost.ratings.formula import NAMED, Formula
from backpost.sources.walker import Replays
from backpost.tables import csv_bytes, read_table
from tools.fuzz.edits import zipped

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


def zip_seeds() -> list[bytes]:
    members = {"week/\u00e9.replay": b"replay" * 9, "week/\u00e9.replay.sig": b"{}"}
    return [zipped(members), zipped(members | {"in.zip": zipped(members)}, zipfile.ZIP_STORED)]


def run_zip(data: bytes) -> None:
    list(Replays([Upload("upload.zip", data), _saved("saved.zip", data)]))
