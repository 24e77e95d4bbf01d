PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.txt
# With no cached bytecode, each of the many processes that the tests start would compile the source again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 2 --dist worksteal

.PHONY: run test test-slow test-benchmarks lint messages pins

# Options go in ARGS: make run ARGS="--port 9000"
run: $(VENV)/installed
	@exec $(BIN)/duelctl serve $(ARGS)

# A path, -k or -m in ARGS chooses from the slow tests too.
test: $(VENV)/installed-dev
	$(PYTEST) --quick $(ARGS)

test-slow: $(VENV)/installed-dev
	$(PYTEST) -m "slow and not (benchmark or install)" $(ARGS)

test-benchmarks: $(VENV)/installed-dev
	$(PYTEST) -m benchmark $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	DUELS_DATA_DIR=.mypy_cache/data $(BIN)/mypy
	$(BIN)/lint-imports

# Needs GNU gettext. The compiled catalogs are committed, so that running needs no such tool.
MESSAGES := DUELS_DATA_DIR=$(CURDIR)/.mypy_cache/data $(abspath $(BIN))/duelctl
messages: $(VENV)/installed
	cd duels && $(MESSAGES) makemessages --locale it --no-location --no-obsolete --domain djangojs
	for app in duels tournaments; do \
		(cd $$app && $(MESSAGES) makemessages --locale it --no-location --no-obsolete && $(MESSAGES) compilemessages); \
	done

# Needs uv. Keeps the present pins where it can; ARGS=--upgrade moves them.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-annotate \
		--custom-compile-command "make pins" --output-file requirements.txt pyproject.toml $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing into $(VENV) ..."
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing into $(VENV), with the development tools ..."
	@$(INSTALL) --editable ".[dev]"
	@touch $@ $(VENV)/installed
