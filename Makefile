PORT ?= 8000
DATABASE ?= sqlite
PYTHON ?= python3
WORKERS ?= 3
UV := $(or $(shell command -v uv),.uv/bin/uv)
BIN := .venv/bin

.PHONY: demo setup test lint pins small-model replicas faults benchmarks

demo: setup
	$(BIN)/counterfoil demo --port $(PORT)

setup: .venv/installed

# Many tests start Python, which without bytecode takes twice as long.
test: setup
	OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n $(WORKERS) --dist worksteal --database $(DATABASE) $(PYTEST)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/extract_messages.py --check

benchmarks: setup
	$(UV) pip install --quiet --python .venv --constraint constraints.txt --group benchmarks
	benchmarks/run "$(DATA)"

replicas: setup
	$(BIN)/python -m scripts.cluster

faults: setup
	$(BIN)/python -m scripts.faults

small-model: setup
	$(UV) pip install --quiet --python .venv gguf
	$(BIN)/python -m benchmarks.models.small_model

# A constraints file and not uv.lock, which would record the registry's host.
pins: | $(UV)
	$(UV) pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

.venv/installed: pyproject.toml constraints.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .venv
	$(UV) pip install --quiet --python .venv --compile-bytecode --constraint constraints.txt \
		--requirement pyproject.toml --all-extras --group dev --editable .
	$(BIN)/python -m compileall -q src
	touch $@

# Some distributions ship Python with pip but without venv.
.uv/bin/uv:
	($(PYTHON) -m venv .uv && .uv/bin/pip install --quiet uv) || $(PYTHON) -m pip install --quiet --upgrade --target .uv uv
