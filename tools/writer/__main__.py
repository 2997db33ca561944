"""`python -m tools.writer` writes the demo's sample, or another simulated match."""

from pathlib import Path

import click

from tools.writer.simulation.game import SAMPLE_LENGTH_S, SAMPLE_SEED, simulate

SAMPLE = Path(__file__).resolve().parents[2] / "src/backpost/samples/synthetic-2v2.replay"


@click.command()
@click.argument("path", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--seed", default=SAMPLE_SEED, show_default=True)
@click.option("--length-s", default=SAMPLE_LENGTH_S, type=click.IntRange(1), show_default=True)
@click.option("--team-size", default=2, type=click.IntRange(1, 4), show_default=True)
def main(path: Path | None, seed: int, length_s: int, team_size: int) -> None:
    """Simulate a match and write it to PATH, or with no arguments rewrite the demo's sample."""
    if path is None and (seed, length_s, team_size) != (SAMPLE_SEED, SAMPLE_LENGTH_S, 2):
        raise click.UsageError("That is not the sample's match. Give a PATH to write it to.")
    match = simulate(seed=seed, length_s=length_s, team_size=team_size).match
    try:
        written = match.write(path or SAMPLE)
    except OSError as error:
        raise click.FileError(str(path or SAMPLE), error.strerror) from None
    blue, orange = match.record.score
    click.echo(
        f"{written}: {blue}-{orange}, {match.frame:,} frames, {written.stat().st_size:,} bytes"
    )


if __name__ == "__main__":
    main()
