PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test quick lint bench

demo: $(VENV)/.installed
	$(BIN)/maritime-sql demo --out demo-output

test: $(VENV)/.has-all $(VENV)/.has-test .venv-duckdb1/.installed .venv-dbt/.installed
	$(BIN)/python -m pytest --numprocesses auto --dist loadfile

quick: $(VENV)/.has-all $(VENV)/.has-test
	$(BIN)/python -m pytest -m "not slow" --numprocesses auto

lint: $(VENV)/.has-all $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint --processes 0 sql

bench: $(VENV)/.has-all $(VENV)/.has-bench
	$(BIN)/python -m benchmarks

$(VENV)/.installed: pyproject.toml setup.py
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q maritime_sql
	touch $@

$(VENV)/.has-%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

# The tests open our database in a DuckDB 1.x client and run the dbt example. Neither can share our DuckDB.
.venv-duckdb1/.installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet duckdb==1.2.2
	touch $@

.venv-dbt/.installed: examples/dbt/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet -r $<
	touch $@
