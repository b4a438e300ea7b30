PYTHON ?= python3
BIN := .venv/bin

.PHONY: test lint demo environment

test: environment
	$(BIN)/python -m pytest -n 3

lint: environment
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports

environment:
	@$(PYTHON) bin/environment.py
