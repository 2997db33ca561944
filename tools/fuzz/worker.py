"""One target under atheris, in a process of its own: `worker TARGET FINDS [LIBFUZZER_FLAG...]`."""

import resource
import sys
import traceback
import warnings
from pathlib import Path
from random import Random

import atheris

_ADDRESS_SPACE_BYTES = 4 * 2**30  # stops a runaway between libFuzzer's looks at memory


def main(name: str, finds: str, *flags: str) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE_BYTES, _ADDRESS_SPACE_BYTES))
    warnings.simplefilter("error", RuntimeWarning)
    with atheris.instrument_imports(include=["backpost", "zipfile"], enable_loader_override=False):
        import backpost.report.analyze
        from tools.fuzz.targets import TARGETS
        from tools.fuzz.texts import swap_token
    target = TARGETS[name]
    corpus = Path("corpus")
    corpus.mkdir()
    for number, seed in enumerate(target.seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)

    def attempt(data: bytes) -> None:
        try:
            target.run(data)
        except backpost.BackpostError:
            pass
        except Exception as error:  # kept, so that one fault does not hide the next
            _keep(Path(finds), name, error, data)

    def mutate(data: bytes, most_bytes: int, seed: int) -> bytes:
        if target.is_text and seed % 2:
            return swap_token(data, Random(seed))[:most_bytes]
        return bytes(atheris.Mutate(data, most_bytes))

    atheris.Setup([name, str(corpus), *flags], attempt, custom_mutator=mutate)
    atheris.Fuzz()


def _keep(finds: Path, target: str, error: Exception, data: bytes) -> None:
    """The shortest input for each kind of error at each line of ours."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "backpost" in Path(frame.filename).parts[-4:]] or frames
    place = f"{Path(ours[-1].filename).stem}-{ours[-1].lineno}"
    path = finds / f"{target}-{type(error).__name__}-{place}"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)


if __name__ == "__main__":
    main(*sys.argv[1:])
