"""The exports on the web app's Downloads page."""

import io

from pyarrow import parquet

from backpost.library import Library
from backpost.library.export import TABLES, read_table
from tests.web.conftest import client_of


def test_a_download_is_the_export_and_tells_first_of_matches_that_it_lacks(game, tmp_path):
    with Library(tmp_path / "library.sqlite") as library:
        library.import_files([game(), game(mode="Hoops")], league="spring", week=1)
        with client_of(library) as admin:

            def download(table, **more):
                asked = {"league": "spring", "what": table, "format": "parquet", **more}
                return admin.get("/league/download", params=asked)

            page = admin.get("/league/downloads", params={"league": "spring"}).text
            assert [table for table in TABLES if f'value="{table}"' not in page] == []
            shots = parquet.read_table(io.BytesIO(download("shots").content))
            assert shots.num_rows > 0
            assert shots.equals(read_table("shots", library))
            assert "Left out 1 match from the value table" in download("value").text
            assert download("value", anyway=True).content.startswith(b"PAR1")
