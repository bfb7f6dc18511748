PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint train

demo: .venv/.run
	$(BIN)/dominoscope demo $(ARGS)

test: .venv/.dev
	$(BIN)/pytest $(ARGS)

# PyTorch is installed here only so that mypy can check the training code.
lint: .venv/.dev .venv/.train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

train: .venv/.train
	$(BIN)/python -m vision.training $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
