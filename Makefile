PYTHON ?= python3
CORES ?= all
BIN := .venv/bin

.PHONY: run test lint format docs

run: .venv/installed
	$(BIN)/snakemake --cores $(CORES) all --quiet rules $(if $(CONFIG),--configfile "$(CONFIG)")

test: .venv/installed
	$(BIN)/pytest --numprocesses auto --dist loadscope

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
	$(BIN)/mypy

format: .venv/installed
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(BIN)/snakefmt Snakefile workflow

docs: .venv/installed
	$(BIN)/python -m extsum.config.reference > docs/config.md

.venv/installed: pyproject.toml envs/constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint envs/constraints.txt --editable '.[dev]'
	touch $@
