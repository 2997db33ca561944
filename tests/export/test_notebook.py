"""The manual's example notebook, run in a real kernel."""

import nbformat
from nbclient import NotebookClient

from tools.manual.pages import DOCS


def test_the_example_runs_and_each_cell_shows_something(tmp_path, monkeypatch):
    # Nothing of the user's own Jupyter or Matplotlib settings may reach the kernel.
    for folder in ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(folder, str(tmp_path))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(DOCS / "example.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells), "clear its outputs before committing it"

    NotebookClient(notebook, timeout=300, startup_timeout=300).execute(cwd=tmp_path)

    shown = [[out.data for out in cell.outputs if "data" in out] for cell in cells]
    assert [len(outputs) for outputs in shown] == [1] * len(cells)
    assert "Sim Alpha" in shown[0][0]["text/html"]
    assert sum("image/png" in data for (data,) in shown) == 4
    assert not any("Warning" in out.get("text", "") for cell in cells for out in cell.outputs)
