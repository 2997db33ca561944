"""Rewrite every generated page and table of the manual: `python -m tools.manual`."""

from tools.manual.pages import DOCS, GENERATED

for name, make in GENERATED.items():
    (DOCS / name).write_text(make(), "utf-8", newline="\n")
