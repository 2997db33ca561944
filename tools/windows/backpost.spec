# PyInstaller's recipe for the download. It freezes the installed backpost; build.py runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import backpost._native  # The extension is optional, but the download must not lack it.

# backpost's extras, what its dependencies import only if it is there, and unused parts of SciPy.
LEFT_OUT = """
    dask distributed jax matplotlib optax pandas polars pyarrow
    _pytest hypothesis mypy pip psutil pytest setuptools tkinter
    scipy.integrate scipy.interpolate scipy.ndimage scipy.stats
""".split()
# Windows 10 and later have their own C library, and ignore a program's copy.
SYSTEM_LIBRARIES = ("api-ms-win-", "ucrtbase")

analysis = Analysis(
    ["launcher.py"],
    # Commands, decoders and public names are all imported by name, where PyInstaller cannot see.
    # So is the portable decoder's extension.
    hiddenimports=[*collect_submodules("backpost"), "subtr_actor.subtr_actor"],
    datas=[
        *collect_data_files("backpost"),  # with the .pyi files, which lazy-loader reads
        *collect_data_files("pygal"),
        *copy_metadata("pygal"),
        *copy_metadata("subtr-actor-py"),
    ],
    excludes=LEFT_OUT,
    # The LGPL asks that users can replace pygal, so it stays as source outside the program.
    module_collection_mode={"pygal": "py"},
)
binaries = [entry for entry in analysis.binaries if not entry[0].startswith(SYSTEM_LIBRARIES)]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="backpost")
COLLECT(program, binaries, analysis.datas, name="backpost")

# licences.py finds the owner of each of these files.
sources = [Path(source) for _, source, _ in (*analysis.pure, *binaries, *analysis.datas)]
installed = [
    source.relative_to(sys.prefix).as_posix() if source.is_relative_to(sys.prefix) else str(source)
    for source in sources
    # PyInstaller makes some files itself, and gives "-" for a package that has no file.
    if source.is_file() and not source.is_relative_to(workpath)
]
Path(DISTPATH, "sources.txt").write_text("\n".join(installed), "utf-8")
