PYTHON ?= python3
BIN := .venv/bin

# A real game, which the tests of the installed product score besides a rendered video.
export PHOTOS ?= $(abspath $(wildcard ../shared/photos/real-game))
export RECORD ?= $(abspath $(wildcard ../shared/games/real-game.txt))

.PHONY: demo check test lint lint-here train train-short translations constraints test-package test-versions test-arm64 test-windows test-boot drawings

demo: .venv/.run
	$(BIN)/dominoscope demo $(ARGS)

# Each worker has one core. Many tests start the product, which must not be compiled afresh each time.
test: export OPENCV_FOR_THREADS_NUM = 1
test: export OMP_NUM_THREADS = 1
test: export PYTHONDONTWRITEBYTECODE =
test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

# The tests that need no picture, browser or second process.
QUICK_TESTS := tests/scoring tests/firmware/table tests/firmware/config tests/firmware/translations

check: lint-here
	$(MAKE) test ARGS="$(QUICK_TESTS)"

# PyTorch is installed here only so that mypy can check the training code.
lint-here: .venv/.dev .venv/.train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

lint: lint-here
	printf '%s\n' win32 darwin | xargs -P 2 -I {} $(BIN)/mypy --platform {} --cache-dir .mypy_cache/{} -p firmware -p hardware

train: .venv/.train
	$(BIN)/python -m vision.training $(ARGS)

# Every step of training, in a few minutes. Its models read little, and are not shipped.
train-short: .venv/.train
	$(BIN)/python -m vision.training --stages 2 --scenes 200 --photos 100 --models build/short-models \
		--classifier-steps 150 --detector-steps 150 --station-steps 30

translations: .venv/.dev
	$(BIN)/python -m tests.firmware.translations.catalogues $(ARGS)

# Keeps the pins that still fit. ARGS=--upgrade takes the newest of everything.
constraints: .venv/.deploy
	$(BIN)/uv pip compile --quiet --system-certs --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --output-file deploy/constraints.txt $(ARGS)

test-package: .venv/.deploy
	deploy/test-package.sh $(BIN) $(PYTHON)

test-versions: .venv/.deploy
	deploy/test-versions.sh $(BIN)

test-arm64: .venv/.deploy
	deploy/test-arm64.sh $(BIN)

# Needs Debian's wine64 and binutils, and micromamba.
test-windows: .venv/.deploy
	deploy/test-windows.sh $(BIN) $(ARGS)

# docs/boot-test.md lists the Debian packages that it needs.
test-boot: .venv/.deploy
	$(BIN)/python deploy/boot/run.py $(BIN) $(ARGS)

# Needs Debian's graphviz, openscad and xvfb.
drawings: .venv/.drawings
	hardware/drawings/draw.sh $(BIN)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

# All that CI needs, in one run of pip.
.venv/.ci: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev,deploy,train]'
	touch $@ .venv/.dev .venv/.deploy .venv/.train

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
