"""The data dictionary in docs/exports.md. To rewrite it: python -m tests.export.dictionary"""

from pathlib import Path

from backpost.library.export import TABLES, columns

PAGE = Path(__file__).resolve().parents[2] / "docs" / "exports.md"
_START = f"\n### {TABLES[0]}\n"


def page_as_it_should_be():
    parts = [PAGE.read_text("utf-8").partition(_START)[0]]
    for table in TABLES:
        parts.append(f"\n### {table}\n\n| Column | Type | Meaning |\n|---|---|---|\n")
        parts += [f"| `{c.name}` | {c.kind} | {c.meaning} |\n" for c in columns(table)]
    return "".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page_as_it_should_be(), "utf-8")
