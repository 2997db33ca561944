"""The pages of docs/ that are made from the code. A test fails when one is out of date."""

from pathlib import Path

from tools.figure_docs import exports_page, figures_page
from tools.manual.commands import commands_page
from tools.manual.python_api import python_page

DOCS = Path(__file__).resolve().parents[2] / "docs"
GENERATED = {
    "commands.md": commands_page,
    "python.md": python_page,
    "figures.md": figures_page,
    "exports.md": exports_page,
}
