# Each target sets up what it needs. Choose another Python with: make test PYTHON=python3.13
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
# Or every process that the tests start would compile all the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run notebooks test lint bench clean

run: $(VENV)/installed
	$(BIN)/definitive serve $(ARGS)

# Like `run`, this works as root, as in a container, and asks nothing of any other host.
notebooks: $(VENV)/installed-notebooks
	$(BIN)/jupyter-lab --notebook-dir=notebooks --LabApp.default_url=/lab/tree/1-wordgame.ipynb \
		--allow-root --LabApp.news_url=None --LabApp.extension_manager=readonly \
		--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest -n auto $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/installed-bench
	for benchmark in tests/benchmarks/bench_*.py; do $(BIN)/python $$benchmark || exit; done

clean:
	rm -rf $(VENV)

$(VENV)/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Definitive needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	@echo "Installing into $(VENV). The first time takes a minute."
	$(PYTHON) -m venv $(VENV)
	$(PIP) install --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(PIP) install --editable '.[dev]'
	touch $@

$(VENV)/installed-bench: $(VENV)/installed-dev
	$(PIP) install --editable '.[bench]'
	touch $@

$(VENV)/installed-notebooks: $(VENV)/installed
	@echo "Installing JupyterLab into $(VENV)."
	$(PIP) install --editable '.[notebooks]'
	touch $@
