# Each target makes .venv and installs the versions in constraints.txt by itself.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: report test lint floors baseline proofs bench

report: .venv/installed
	$(BIN)/relucheck run $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The tests against the oldest version of each library that pyproject.toml allows. Linters and benchmarks are left out.
floors:
	$(PYTHON) -m venv --clear build/floors
	grep -v -e ^requires -e ^bench -e lint -e mypy -e ruff pyproject.toml | grep -oE '[a-z0-9-]+>=[0-9.]+' \
		| sed 's/>=/==/' > build/floors/pins.txt
	build/floors/bin/python -m pip install --quiet --requirement build/floors/pins.txt --editable .
	build/floors/bin/pytest --numprocesses auto --dist worksteal $(ARGS)

baseline: .venv/installed
	$(BIN)/relucheck run overall-error classification constructions --baseline reports/baseline.json --update-baseline
	$(BIN)/python docs/results_table.py

# Searches again for those proofs of the built-in papers whose stored form is missing or out of date.
proofs: .venv/installed
	for name in overall_error classification constructions; do \
		$(BIN)/python -c "from relucheck.papers.$$name import paper; assert paper.store_proofs()" || exit; \
	done

bench: .venv/installed-bench
	$(BIN)/python benchmarks/$(or $(NAME),constructions).py $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: set PYTHON=")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	touch $@ .venv/installed
