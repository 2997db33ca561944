# Needs only Python 3.11+ and make. With Rust installed, the quicker native decoder is built too.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
NATIVE := native/Cargo.toml $(wildcard native/src/*.rs)

.PHONY: demo test snapshots lint bench fuzz packages constraints setup clean

demo: $(VENV)/installed
	@$(BIN)/backpost demo

test: setup
	$(BIN)/python -m pytest --numprocesses auto $(ARGS)

snapshots: setup
	$(BIN)/python -m tests.snapshots.figures

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	cargo fmt --manifest-path native/Cargo.toml --check
	PYO3_PYTHON=$(abspath $(BIN)/python) \
		cargo clippy --quiet --manifest-path native/Cargo.toml -- --deny warnings

bench: setup
	@$(BIN)/python -m compileall -q src
	$(BIN)/python -m tools.bench $(ARGS)

fuzz: setup
	$(INSTALL) atheris
	$(BIN)/python -m tools.fuzz $(ARGS)

packages: setup
	$(BIN)/python -m tools.check_packages $(ARGS)

constraints: setup
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --upgrade \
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
