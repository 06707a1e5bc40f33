PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
OLD_CLIENT := $(VENV)/duckdb-1.4

.PHONY: demo test test-integration bench docs picture lint clean

demo: $(VENV)/.installed
	@$(BIN)/evidence-store demo

test: $(VENV)/.installed-dev $(OLD_CLIENT)
	$(BIN)/pytest -n auto --dist loadgroup --ignore tests/integration

# Needs the programs that .ci/run installs.
test-integration: $(VENV)/.installed-integration
	$(BIN)/pytest tests/integration

# The first run generates the big stores, which takes about half an hour.
bench: $(VENV)/.installed $(VENV)/peers/.installed
	$(BIN)/python -m benchmarks.speed
	for part in reading dates passages claims; do $(BIN)/python -m benchmarks.$$part || exit; done

# Writes the references and the JSON Schemas again, from the code.
docs: $(VENV)/.installed
	$(BIN)/python -m docs.interface
	$(BIN)/python docs/schema.py

# Draws docs/report.png again. Needs Chromium.
picture: $(VENV)/.installed-integration
	$(BIN)/python docs/report.py

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	PYTHONPATH=. $(BIN)/lint-imports --no-cache --no-logo

clean:
	rm -rf $(VENV) build *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev,sdks]'
	@touch $@ $(VENV)/.installed

$(VENV)/.installed-integration: $(VENV)/.installed-dev
	$(BIN)/python -m pip install --quiet --editable '.[integration]'
	@touch $@

# The programs that the speed benchmarks measure against, apart from our own dependencies.
$(VENV)/peers/.installed: benchmarks/speed/peers.txt | $(BIN)/python
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --requirement $<
	@touch $@

# The oldest stock client that must be able to read a store.
$(OLD_CLIENT): | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-warn-conflicts --target $@ duckdb==1.4.5 pytz
