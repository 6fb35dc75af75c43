PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST = OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile
GRAMMAR ?= core
TORCH ?= torch==2.13.0
DATA ?= ../shared/data
BENCHMARKS = "deterministic.py -g core" "deterministic.py -g english" \
	"whole_path.py --data $(DATA)" "treebank.py $(DATA)/treebanks/mctb" \
	"streams.py $(DATA)/ud/en_ewt-ud-train.conllu" \
	"jobs.py -g treebank $(DATA)/ud/en_ewt-ud-dev.conllu" \
	"tokeniser.py $(DATA)/ud/en_ewt-ud-dev.conllu" earley.py large_grammars.py commands.py playground.py \
	"lint.py $(DATA)/text/news.txt.gz" "first_job.py $(DATA)/ud/en_ewt-ud-dev.conllu"

.PHONY: run test test-slow lint check-generated benchmark

run: $(VENV)/.installed
	$(BIN)/cdpc compile
	$(BIN)/cdpc train
	$(BIN)/cdpc parse -g $(GRAMMAR) -t "John should have scheduled the meeting."

test: $(VENV)/.installed-dev
	$(PYTEST) -m "not slow"

# Long training, installs and cross-compiling. CI runs these too.
test-slow: $(VENV)/.installed-dev
	$(PYTEST) -m slow

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/cdpc lint README.md CHANGELOG.md docs

# Compiles afresh, compares byte for byte, and proves the committed nets. It never trains.
check-generated: $(VENV)/.installed
	bash .ci/check-generated $(BIN)

# Every speed benchmark beside its peer. It runs them all, and fails if any misses a target.
benchmark: $(VENV)/.installed-benchmarks
	$(BIN)/python -c "import en_core_web_sm" 2>/dev/null || $(BIN)/python -m spacy download en_core_web_sm
	@status=0; for script in $(BENCHMARKS); do \
	  echo "== $$script"; $(BIN)/python tests/benchmarks/$$script || status=1; \
	done; exit $$status

$(BIN)/python:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('cdpc needs Python 3.11 or later; try make PYTHON=python3.11')"
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

# The tested torch goes in first, or pip would take the newest, which may be a CUDA build.
$(VENV)/.installed-dev $(VENV)/.installed-torch: $(VENV)/.pinned
$(VENV)/.pinned: Makefile | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check "$(TORCH)"
	touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@ $(VENV)/.installed
