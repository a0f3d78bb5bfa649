PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# The tests and benchmarks start many processes, each of which would otherwise compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test pytest test-arm test-windows lint bench docs fuzz

PUZZLES := word_ladder maze sliding queens sudoku crossword nonogram job_shop knapsack intervals triangle monopoly \
	poker tsp tic_tac_toe connect_four

demo: $(VENV)/.base
	@for puzzle in $(PUZZLES); do \
		echo "== $$puzzle"; $(BIN)/searchcore solve $$puzzle || exit 1; echo; done
	$(BIN)/searchcore bench

# The static checks use one core, so they run beside the tests.
test: $(VENV)/.dev
	$(MAKE) --no-print-directory -j 2 lint pytest

pytest: $(VENV)/.dev
	$(BIN)/pytest -q -n auto --dist worksteal $(ARGS)

test-arm test-windows:
	tools/cross-test $(@:test-%=%) $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.peers
	mkdir -p .benchmarks
	$(BIN)/pytest benchmarks --benchmark-json=.benchmarks/latest.json $(ARGS)

# Every warning is an error, so a broken link, anchor or picture fails the build.
docs: $(VENV)/.docs
	rm -rf build/site
	$(BIN)/sphinx-build --quiet --fail-on-warning --keep-going --conf-dir docs . build/site
	@echo "Open build/site/index.html"

FUNCTIONS ?= 2000
SEED ?= 0
JOBS ?= 1

fuzz: $(VENV)/.dev
	$(BIN)/python -m tests.compiler.generator --functions $(FUNCTIONS) --seed $(SEED) --jobs $(JOBS) $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --no-compile -e '.[dev]'
	touch $@

$(VENV)/.docs: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[docs]'
	touch $@

$(VENV)/.peers: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[dev,peers]'
	touch $@
