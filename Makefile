PYTHON ?= python3
BIN := .venv/bin
KILLS ?= 200
OTHER_PYTHONS ?= 3.12 3.13

.PHONY: test lint demo soak bench picture install-check compatibility lowest environment

test: environment
	$(BIN)/python -m pytest -n 3

lint: environment
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports

# Watch bots play, on loopback. Press q to stop.
demo:
	@$(PYTHON) bin/demo

soak: environment
	$(BIN)/python -m tests.simulation.soak --steps 1000000 --seed 1
	$(BIN)/python -m tests.simulation.edge --rounds 12000000
	$(BIN)/python -m tests.end_to_end.kills --kills $(KILLS)

bench: environment
	$(BIN)/python -m benchmarks

picture: environment
	$(BIN)/python -m tests.picture docs/table.svg

# The wheel, with pip. INSTALLS=--all adds the sdist, a git URL and pipx.
install-check: environment
	$(BIN)/python -m tests.end_to_end.installs $(INSTALLS)

# The tests on the other Pythons, and with the oldest dependencies that pyproject.toml allows.
compatibility: $(addprefix python-,$(OTHER_PYTHONS)) lowest

python-%: environment
	PYENV_VERSION=$* $(BIN)/uv venv --quiet --clear --python $* build/$@
	$(BIN)/uv pip install --quiet --python build/$@ -c constraints.txt -e ".[dev]"
	build/$@/bin/python -m pytest -n 3

lowest: environment
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/$@
	$(BIN)/uv pip install --quiet --python build/$@ --resolution lowest-direct -e ".[dev]"
	build/$@/bin/python -m pytest -n 3

environment:
	@$(PYTHON) bin/environment.py
