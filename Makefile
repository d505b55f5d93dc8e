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

.venv/installed: requirements.txt pyproject.toml | .venv/bin/pip
	.venv/bin/pip install --quiet --constraint requirements.txt --editable '.[dev]'
	touch $@

# CPU_TORCH=conda (or micromamba) spares the CUDA libraries that pip's torch brings on Linux.
.venv/bin/pip:
ifdef CPU_TORCH
	$(CPU_TORCH) create --yes --prefix "$(CURDIR)/.venv" --override-channels --channel conda-forge \
		'python>=3.11,<3.14' pip pytorch-cpu=$$(sed -n 's/^torch==//p' requirements.txt)
else
	$(PYTHON) -m venv .venv
endif
