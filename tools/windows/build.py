"""`python -m tools.windows.build FOLDER`: freeze the installed backpost into the zipped download.

It needs cargo, and a conda environment with backpost and the packages in requirements.txt.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from backpost.version import VERSION
from tools.windows.licences import write_licences

_HERE = Path(__file__).parent


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--wine-python",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="On Linux, the folder of the Windows Python to freeze under Wine.",
)
def main(folder: Path, wine_python: Path | None) -> None:
    """Write the download into FOLDER."""
    python = ["wine", str(wine_python / "python.exe")] if wine_python else [sys.executable]
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        _freeze(python, work)
        program_folder = work / "dist" / "backpost"
        sources = (work / "dist" / "sources.txt").read_text("utf-8").splitlines()
        write_licences(program_folder / "Licences", wine_python or Path(sys.prefix), sources)
        read_me = (_HERE / "read-me.txt").read_text("utf-8")
        (program_folder / "Read me.txt").write_text(read_me, "utf-8", newline="\r\n")
        # "Extract All" makes a folder named after the zip, so the zip needs none of its own.
        name = folder.absolute() / f"backpost-{VERSION}-windows"
        archive = Path(shutil.make_archive(str(name), "zip", program_folder))
    click.echo(f"Wrote {archive} ({archive.stat().st_size / 1e6:.0f} MB)")


def _freeze(python: list[str], work: Path) -> None:
    for name in ("backpost.spec", "launcher.py"):
        shutil.copy(_HERE / name, work)
    # Under Wine, every standard stream must be a pipe.
    done = subprocess.run(
        [*python, "-m", "PyInstaller", "--log-level", "WARN", "backpost.spec"],
        cwd=work,
        input=b"",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    click.echo(done.stdout, nl=False)
    if done.returncode:
        raise click.ClickException("PyInstaller failed.")


if __name__ == "__main__":
    main()
