import re
import shutil
from importlib.resources import files
from itertools import islice
from pathlib import Path

import pytest

from backpost.cli.commands.export import export
from backpost.library import League, Library, game_places
from backpost.library.export import TABLES, columns, iter_rows
from backpost.report.tables import REPORT_TABLES
from tests.bots.scripts import play, switching
from tests.mechanics.plays import Scene, ground_dribble
from tools.figure_docs import EXPORTS_PAGE

SAMPLE = Path(str(files("backpost") / "samples" / "synthetic-2v2.replay"))
PUBLISHED = Path(__file__).with_name("published_columns.txt")
TYPES = {"text": str, "integer": int, "number": float, "flag": bool}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("library")) as library:
        dribble = library.path.with_name("dribble.replay")  # The sample has no mechanic.
        ground_dribble(Scene()).match.write(dribble)
        bot = library.path.with_name("bot.replay")  # Nor has it a stretch of play like a bot's.
        play(290, start=1_774_000_000, Mo=switching((100, 160))).write(bot)
        library.import_files([SAMPLE, dribble, bot], league="Spring", week=1, tags=["final"])
        yield library


def test_the_command_offers_every_table():
    assert tuple(export.params[0].type.choices) == TABLES


@pytest.mark.parametrize("table", TABLES)
def test_published_columns_keep_their_names_types_and_places(table):
    lines = [line.split() for line in PUBLISHED.read_text().splitlines()]
    published = [(name, kind) for owner, name, kind in lines if owner == table]
    current = [(column.name, column.kind) for column in columns(table)]
    assert published
    assert current[: len(published)] == published, "add new columns last"
    assert len(dict(current)) == len(current)


@pytest.mark.parametrize("table", TABLES)
def test_values_have_their_columns_types(library, table):
    rows = list(islice(iter_rows(table, library), 2000))
    assert rows
    for column in columns(table):
        assert {type(row[column.name]) for row in rows} <= {TYPES[column.kind], type(None)}, column


@pytest.mark.parametrize("table", REPORT_TABLES)
def test_every_column_comes_from_a_field_that_reports_have(library, table):
    """A field that is renamed in the report would otherwise leave its column empty for ever."""
    from_library = dict.fromkeys(("league", "week", "tags", "disputed"))
    place, *_ = game_places(library, League()).values()
    from_library["place"] = place.to_dict() | {"counts": True}
    reports = [report | from_library for _, report in library.iter_reports()]
    rows = [row for report in reports for row in REPORT_TABLES[table].rows(report) or ()]
    for column in columns(table):
        assert any(leads_somewhere(row, column._source) for row in rows), column


def leads_somewhere(value, source):
    for key in source.split("."):
        if value is None or not (key.isdigit() or key in value):
            return False
        value = value[int(key) if key.isdigit() else key]
    return True


def test_the_examples_in_the_docs_run(tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    Path("replays").mkdir()
    shutil.copy(SAMPLE, "final.replay")
    shutil.copy(SAMPLE, "replays")
    with Library() as library:
        library.import_files(SAMPLE, league="spring", week=3)
    page = EXPORTS_PAGE.read_text("utf-8")
    commands = re.findall(r"^backpost (export [^#\n]*)", page, re.MULTILINE)
    assert [run(*command.split()).exit_code for command in commands] == [0] * 5
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["players"].num_rows == 4
