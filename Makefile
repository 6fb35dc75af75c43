PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
GRAMMAR ?= core

.PHONY: run test lint check-generated benchmark

run: $(VENV)/.installed
	$(BIN)/cdpc compile
	$(BIN)/cdpc train
	$(BIN)/cdpc parse -g $(GRAMMAR) -t "John should have scheduled the meeting."

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# Compiles afresh, compares byte for byte, and proves the committed nets. It never trains.
check-generated: $(VENV)/.installed
	bash .ci/check-generated $(BIN)

benchmark: $(VENV)/.installed-benchmarks
	$(BIN)/python -c "import en_core_web_sm" 2>/dev/null || $(BIN)/python -m spacy download en_core_web_sm
	$(BIN)/python tests/benchmarks/deterministic.py -g $(GRAMMAR)

$(BIN)/python:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('cdpc needs Python 3.11 or later; try make PYTHON=python3.11')"
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@ $(VENV)/.installed
