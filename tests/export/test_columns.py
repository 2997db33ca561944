import re
import shutil
from importlib.resources import files
from pathlib import Path

import pytest

from backpost.cli.commands.export import export
from backpost.library import League, Library, game_places
from backpost.library.export import TABLES, columns, iter_rows
from backpost.report.tables import REPORT_TABLES
from tools.figure_docs import EXPORTS_PAGE

SAMPLE = Path(str(files("backpost") / "samples" / "synthetic-2v2.replay"))
PUBLISHED = Path(__file__).with_name("published_columns.txt")
TYPES = {"text": str, "integer": int, "number": float, "flag": bool}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("library")) as library:
        library.import_files(SAMPLE, league="Spring", week=1, tags=["final"])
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
    rows = list(iter_rows(table, library))
    assert rows
    for column in columns(table):
        assert {type(row[column.name]) for row in rows} <= {TYPES[column.kind], type(None)}, column


@pytest.mark.parametrize("table", ["matches", "players", "goals", "touches"])
def test_every_column_comes_from_a_field_that_reports_have(library, table):
    """A field that is renamed in the report would otherwise leave its column empty for ever."""
    ((_, report),) = library.iter_reports()
    from_library = dict.fromkeys(("match_id", "league", "week", "tags", "disputed"))
    (place,) = game_places(library, League()).values()
    from_library["place"] = place.to_dict() | {"counts": True}
    row = REPORT_TABLES[table].rows(report | from_library)[0]
    for column in columns(table):
        value = row
        for key in column.source.split("."):
            assert key.isdigit() or key in value, column
            value = value[int(key) if key.isdigit() else key]


def test_the_examples_in_the_docs_run(tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    Path("replays").mkdir()
    shutil.copy(SAMPLE, "final.replay")
    shutil.copy(SAMPLE, "replays")
    with Library() as library:
        library.import_files(SAMPLE, league="spring", week=3)
    page = EXPORTS_PAGE.read_text("utf-8")
    commands = re.findall(r"^backpost (export [^#\n]*)", page, re.MULTILINE)
    assert [run(*command.split()).exit_code for command in commands] == [0] * 4
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["players"].num_rows == 4
