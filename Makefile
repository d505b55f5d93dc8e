PYTHON ?= python3
CORES ?= 8

.PHONY: run test lint benchmark

run: .venv/installed
	.venv/bin/snakemake --cores $(CORES) $(ARGS)

test: .venv/installed
	.venv/bin/pytest -q -n 2 --dist worksteal $(ARGS)

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	PATH="$(CURDIR)/.venv/bin:$$PATH" snakefmt --check Snakefile rules

benchmark: .venv/installed
	.venv/bin/python benchmarks/run.py $(ARGS)

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint requirements.txt --editable '.[dev]'
	touch $@
