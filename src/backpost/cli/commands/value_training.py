"""`train-value`: fitting the value model on a folder of replays, and judging it."""

import importlib.util
import math
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.text import Text

from backpost.cli.options import common as options
from backpost.cli.views.terminal import UNKNOWN, Bar, each_result, say, show, table
from backpost.errors import BackpostError
from backpost.workers.files import run_files
from backpost.workers.pool import job_count

# The command's help is shown without importing NumPy or JAX.
if TYPE_CHECKING:
    from backpost.analysis.value.network import Model
    from backpost.training.value_evaluation import Evaluation
    from backpost.training.value_rows import MatchRows
    from backpost.training.value_scores import Estimate

# For each table: its title, and each column's heading, measure and format.
_SKILL = (("Skill", "skill", ".1%"), ("Baseline", "baseline_skill", ".1%"))
_AUC = ("AUC", "auc", ".3f")
_CALIBRATION = ("Calibration error", "calibration_error", ".3f")
_TABLES = {
    "threat": ("Threat, against a grid of the ball", (*_SKILL, _AUC, _CALIBRATION)),
    "xg": (
        "Expected goals, against a grid of the ball",
        (
            _AUC,
            ("Baseline", "baseline_auc", ".3f"),
            ("xG / goals", "predicted_over_happened", ".2f"),
        ),
    ),
    "win": (
        "Win probability, against the score and the clock",
        (*_SKILL, ("Gain", "skill_over_baseline", ".2%"), _CALIBRATION),
    ),
}


@click.command("train-value")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    default="value-model",
    show_default=True,
    help="The folder for the weights, the results and the list of replays.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    metavar="N",
    default=0,
    show_default=True,
    help="The same seed gives the same weights.",
)
@click.option(
    "--folds",
    type=click.IntRange(min=2),
    metavar="N",
    default=3,
    show_default=True,
    help="The fits to judge by, each with some sources left out.",
)
@click.option(
    "--steps",
    type=click.IntRange(min=20),
    metavar="N",
    default=12000,
    show_default=True,
    help="The batches of moments in each fit.",
)
@options.jobs_option
def train_value(
    folder: Path, output: Path, seed: int, folds: int, steps: int, jobs: int | None
) -> None:
    """Fit and judge the value model (needs the training extra).

    Each folder inside FOLDER is a source, and every match is judged by a model that saw nothing
    of its source. With one source, single matches are left out instead. The weights that are
    written are fitted on everything.
    """
    if not all(map(importlib.util.find_spec, ("jax", "optax"))):
        raise BackpostError("Fitting needs JAX and optax: pip install jax optax")
    from backpost.training.value_evaluation import deal_folds, evaluate
    from backpost.training.value_files import place_in, write_results
    from backpost.training.value_fitting import Recipe, fit_model

    matches = _read_matches(folder, jobs)
    dealt = deal_folds([place_in(folder, rows)[0] for rows in matches], folds)
    with Bar("Fitting", (dealt.total + 1) * steps) as bar:

        def fit(some: list["MatchRows"]) -> "Model":
            return fit_model(some, Recipe(steps), seed, bar.step)

        evaluation = evaluate(matches, dealt, fit, seed)
        model = fit(matches)
    left_out = "sources" if dealt.by_source else "matches"
    show(f"Judged with whole {left_out} left out, in {dealt.total} folds. Intervals are 95%.")
    _show(evaluation)
    write_results(output, folder, matches, model, evaluation)
    say(f"Wrote the weights, fitted on {len(matches)} matches, and the results to {output}.")


def _read_matches(folder: Path, jobs: int | None) -> list["MatchRows"]:
    from backpost.training.value_rows import Skipped, read_rows

    files = options.replays_in([folder])
    results = run_files(read_rows, files, jobs=job_count(jobs, files.count))
    matches: dict[object, MatchRows] = {}
    skipped: Counter[str] = Counter()
    for _, rows in each_result(results, files.count, "Reading", as_json=False):
        if rows is None or isinstance(rows, Skipped):
            skipped[rows.reason if rows else "the file cannot be read"] += 1
        elif matches.setdefault(rows.identity, rows) is not rows:
            skipped["it is a second copy of a match"] += 1
    for reason, count in skipped.most_common():
        say(f"Left out {count}: {reason}.", err=True)
    if len(matches) < 2:
        raise BackpostError(
            f"{folder}: has fewer than two matches to fit on. Add games of Soccar, 1v1 to 3v3."
        )
    return list(matches.values())


def _show(evaluation: "Evaluation") -> None:
    for subject, by_size in evaluation.items():
        title, columns = _TABLES[subject]
        rows = [
            [size, scores.matches, *(_cell(getattr(scores, name), f) for _, name, f in columns)]
            for size, scores in by_size.items()
        ]
        show(table(title, ["Size", "Matches", *(column[0] for column in columns)], rows))


def _cell(estimate: "Estimate", style: str) -> Text:
    if not math.isfinite(estimate.value):
        return Text(UNKNOWN)
    value, low, high = (format(number, style) for number in estimate)
    return Text.assemble(value, (f"\n{low} to {high}", "dim"))
