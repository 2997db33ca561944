"""What fitting the value model leaves behind: weights, results, a plot and a manifest."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import Path

import pygal

from backpost.analysis.value.network import WEIGHTS_FILE, Model
from backpost.disk import write_atomically
from backpost.jsonable import to_plain
from backpost.training.value_evaluation import Evaluation
from backpost.training.value_rows import MatchRows

_LEAST_PLOTTED_ROWS = 50


def place_in(folder: Path, rows: MatchRows) -> tuple[str, str]:
    """Return a match's source, which is the first folder or zip inside `folder`, and its path."""
    first, *rest = Path(rows.name).relative_to(folder).parts
    return (first, "/".join(rest)) if rest else ("", first)


def write_results(
    output: Path, folder: Path, matches: Sequence[MatchRows], model: Model, evaluation: Evaluation
) -> None:
    manifest = io.StringIO()
    csv.writer(manifest, lineterminator="\n").writerows(
        [
            ("source", "file", "team_size", "sha256"),
            *((*place_in(folder, rows), rows.team_size, rows.sha256) for rows in matches),
        ]
    )
    files = {
        WEIGHTS_FILE.name: model.to_bytes(),
        "evaluation.json": json.dumps(to_plain(evaluation), indent=1).encode(),
        "calibration.svg": _calibration_plot(evaluation),
        "replays.csv": manifest.getvalue().encode(errors="replace"),
    }
    for name, data in files.items():
        write_atomically(output / name, data)


def _calibration_plot(evaluation: Evaluation) -> bytes:
    plot = pygal.XY(
        x_title="Predicted chance",
        y_title="How often it happened",
        width=640,
        height=440,
        range=(0, 1),
        xrange=(0, 1),
        js=[],
        no_prefix=True,
        truncate_legend=-1,
    )
    lines = {f"Threat, {size}": s for size, s in evaluation["threat"].items() if size != "all"}
    for label, subject in (("Expected goals", "xg"), ("Win probability", "win")):
        if subject in evaluation:
            lines[label] = evaluation[subject]["all"]
    for label, scores in lines.items():
        bins = [row for row in scores.calibration if row[2] >= _LEAST_PLOTTED_ROWS]
        plot.add(label, [(round(chance, 3), round(share, 3)) for chance, share, _ in bins])
    plot.add("Perfect", [(0, 0), (1, 1)], show_dots=False, stroke_style={"dasharray": "4, 4"})
    svg: bytes = plot.render()
    return svg
