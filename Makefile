PYTHON ?= python3
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile
MAPPED := dashboard importers migrations sample_histories

.PHONY: demo quick test lint types bench samples

demo: .venv/.product
	$(BIN)/theread demo

quick: .venv/.quick
	$(PYTEST) -m "not slow"

test: lint types
	$(PYTEST)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy cannot see setuptools' package-dir mapping, so it checks a tree of links laid out like the wheel.
types: .venv/.dev
	@mkdir -p build/types/theread
	@find build/types/theread -maxdepth 1 -type l ! -exec test -e {} \; -delete
	@for part in theread/* $(MAPPED); do ln -sfn "$(CURDIR)/$$part" "build/types/theread/$$(basename $$part)"; done
	cd build/types && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p theread

bench: .venv/.bench
	$(BIN)/python -m benchmarks

samples: .venv/.product
	$(BIN)/python -m theread.simulator sample_histories
	$(BIN)/python -m theread.train.make_answers sample_histories

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "The Read needs Python 3.11 or later, and $(PYTHON) is " + sys.version.split()[0] + ". Name a newer one, as in: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	@touch $@

.venv/.quick: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e ".[dev]"
	@touch $@

# Compiling every module of every library takes longer than installing them, and the tests load few of them.
.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile -e ".[dev,postgres,cluster,learn]" torch==2.13.0
	@touch $@ .venv/.quick

.venv/.bench: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e ".[bench]"
	@touch $@
