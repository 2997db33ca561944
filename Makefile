# `make demo` and `make test` need only Python 3.11+ and make. With Rust installed, the quicker
# native decoder is built too. .ci/run runs the checks side by side, so after `setup` no two of them
# may write to one folder.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
NATIVE := native/Cargo.toml $(wildcard native/src/*.rs)
UV := $(BIN)/uv --quiet
NEWEST_PYTHON ?= $(BIN)/python
WHEEL := build/packages/dist/*.whl
QUICK_PYTEST := -m pytest --quiet -p no:cacheprovider -m "not real_data and not browser"

# Cargo would try to share make's job slots, which it is not given.
unexport MAKEFLAGS MFLAGS

.PHONY: demo test test-oldest test-newest snapshots lint docs pictures bench fuzz packages wheels \
	windows windows-download constraints setup clean

demo: $(VENV)/installed
	@$(BIN)/backpost demo

# The tests already use every core.
test test-oldest test-newest: export OPENBLAS_NUM_THREADS = 1

test: setup
	$(BIN)/python -m pytest --numprocesses auto $(ARGS)

# The wheel with the oldest version that pyproject.toml allows of each dependency, extras included.
test-oldest: packages
	$(UV) venv --clear --python $(BIN)/python build/oldest
	$(UV) pip install --python build/oldest --resolution lowest-direct --only-binary :all: \
		--requirement pyproject.toml --all-extras $(WHEEL) "pandas>=2.2.3"
	$(UV) pip install --python build/oldest --constraint constraints.txt \
		hypothesis psutil pytest pytest-xdist xlsxwriter
	$(BIN)/python -m tools.try_install build/oldest native
	build/oldest/bin/python $(QUICK_PYTEST) @.ci/oldest-tests.txt

# The wheel on NEWEST_PYTHON, for the parts that lean most on the interpreter.
test-newest: packages
	$(UV) venv --clear --python $(NEWEST_PYTHON) build/newest
	$(UV) pip install --python build/newest --constraint constraints.txt \
		--requirement requirements-dev.txt $(WHEEL)
	build/newest/bin/python $(QUICK_PYTEST) @.ci/newest-tests.txt

snapshots: setup
	$(BIN)/python -m tests.snapshots.figures

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	cargo fmt --manifest-path native/Cargo.toml --check
	PYO3_PYTHON=$(abspath $(BIN)/python) \
		cargo clippy --quiet --release --manifest-path native/Cargo.toml -- --deny warnings

docs: setup
	$(BIN)/python -m mkdocs build --strict

pictures: setup
	$(BIN)/python -m tools.manual.pictures $(ARGS)

bench: setup
	@$(BIN)/python -m compileall -q src
	$(BIN)/python -m tools.bench $(ARGS)

fuzz: setup
	$(INSTALL) atheris
	$(BIN)/python -m tools.fuzz $(ARGS)

# Installs in every way that users do, and leaves the wheel in build/packages/dist.
packages: setup
	$(BIN)/python -m tools.check_packages $(NEWEST_PYTHON)

# Checks that no dependency needs a compiler on the platforms that we name.
wheels: setup
	$(BIN)/python -m tools.check_wheels

windows: setup
	PATH="$(abspath $(BIN)):$$PATH" tools/windows/check.sh $(ARGS)

windows-download: setup
	PATH="$(abspath $(BIN)):$$PATH" tools/windows/download.sh

constraints: setup
	$(UV) pip compile --universal --python-version 3.11 --all-extras --upgrade \
		--no-header --no-annotate pyproject.toml requirements-dev.txt -o constraints.txt

setup: $(VENV)/installed-dev

clean:
	rm -rf $(VENV) build dist native/target src/*.egg-info src/backpost/_native.*so src/backpost/_native.*pyd

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

# The extension is optional, so a failed build would otherwise leave the old binary in use.
$(VENV)/installed: $(VENV)/pyvenv.cfg pyproject.toml constraints.txt $(NATIVE)
	@echo "Installing backpost into $(VENV); the first time takes a minute or two."
	@rm -f src/backpost/_native.*so src/backpost/_native.*pyd
	$(INSTALL) --editable .
	@$(BIN)/python -m compileall -q src
	@$(BIN)/backpost --version
	@touch $@

$(VENV)/installed-dev: $(VENV)/installed requirements-dev.txt
	$(INSTALL) --requirement requirements-dev.txt
	@touch $@
