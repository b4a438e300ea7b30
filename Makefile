PYTHON ?= python3
BIN := .venv/bin
WORKERS ?= 3
KILLS ?= 1000
OTHER_PYTHONS ?= 3.12 3.13 3.14 newest

# Or each worker would compile every test, and Hypothesis, for itself on every run.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: test lint demo soak bench picture environment
.PHONY: install-check wheel-check windows-check compatibility lowest

test: environment
	$(BIN)/python -m pytest -n $(WORKERS)

lint: environment node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports
	$(BIN)/python -m tests.browser.protocol_types
	npm run --silent lint

node_modules: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@

# Watch bots play, on loopback. Press q to stop.
demo:
	@$(PYTHON) bin/demo

soak: environment
	$(BIN)/python -m pytest -n $(WORKERS) -m hypothesis --hypothesis-profile soak --timeout 0
	$(BIN)/python -m tests.simulation.soak --steps 1000000 --seed 1
	$(BIN)/python -m tests.simulation.edge --rounds 12000000
	$(BIN)/python -m tests.simulation.edge --rounds 3000000 --rules all
	$(BIN)/python -m tests.client.lab.reference
	$(BIN)/python -m tests.end_to_end.kills --kills $(KILLS)

bench: environment
	$(BIN)/python -m benchmarks

picture: environment
	$(BIN)/python -m tests.picture docs/table.png
	pngquant --nofs --force --ext .png docs/table.png

# The wheel, with pip. INSTALLS=--all adds the sdist, a git URL and pipx.
install-check: environment
	$(BIN)/python -m tests.end_to_end.installs $(INSTALLS)

# Each pin has a wheel for every Python and system. This asks the package index.
wheel-check: environment
	$(BIN)/python -m tests.platforms.wheels

# A Windows Python under Wine. TESTS=tests/server runs only those tests.
windows-check: environment build/windows/ready
	$(BIN)/python -m tests.platforms.windows $(TESTS)

build/windows/ready: pyproject.toml constraints.txt tests/platforms/wine.py | environment
	$(BIN)/python -m tests.platforms.wine
	@touch $@

# The tests on conda-forge's other Pythons, and with the oldest dependencies that are allowed.
compatibility: $(addprefix python-,$(OTHER_PYTHONS)) lowest

python-%: environment
	$(BIN)/python -m tests.platforms.conda build/conda-$* $*
	$(BIN)/uv venv --quiet --clear --python build/conda-$*/bin/python build/$@
	$(BIN)/uv pip install --quiet --python build/$@ -c constraints.txt -e ".[dev]"
	build/$@/bin/python -m pytest -n $(WORKERS)

lowest: environment
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/$@
	$(BIN)/uv pip install --quiet --python build/$@ --resolution lowest-direct -e ".[dev]"
	build/$@/bin/python -m pytest -n $(WORKERS)

environment:
	@$(PYTHON) bin/environment.py
