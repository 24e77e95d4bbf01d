PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.txt

.PHONY: run test lint messages pins

# Options go in ARGS: make run ARGS="--port 9000"
run: .venv/installed
	@exec $(BIN)/duelctl serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	DUELS_DATA_DIR=.mypy_cache/data $(BIN)/mypy
	$(BIN)/lint-imports

# Needs GNU gettext. The compiled catalogs are committed, so that running needs no such tool.
MESSAGES := DUELS_DATA_DIR=$(CURDIR)/.mypy_cache/data $(CURDIR)/$(BIN)/duelctl
messages: .venv/installed
	cd duels && $(MESSAGES) makemessages --locale it --no-location --no-obsolete --domain djangojs
	for app in duels tournaments; do \
		(cd $$app && $(MESSAGES) makemessages --locale it --no-location --no-obsolete && $(MESSAGES) compilemessages); \
	done

# Needs uv. Keeps the present pins where it can; ARGS=--upgrade moves them.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-annotate \
		--custom-compile-command "make pins" --output-file requirements.txt pyproject.toml $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing into .venv ..."
	@$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing into .venv, with the development tools ..."
	@$(INSTALL) --editable ".[dev]"
	@touch $@ .venv/installed
