PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
OLD_CLIENT := $(VENV)/duckdb-1.4
OLD_PACKAGES := duckdb==1.4.5 pytz
UV := $(VENV)/uv/bin/uv
TESTS ?= -n auto --dist loadgroup --ignore tests/integration
# By file, so that a file's stores are built once.
FAST := $(TESTS) --dist loadfile -m 'not (slow or data)'
# What needs no store, and the main paths through one.
QUICK := tests/anchoring tests/providers tests/web tests/test_times.py tests/test_urls.py \
	tests/reading tests/claims/test_false_citations.py tests/cli/test_declared.py \
	tests/answers/test_drafts.py tests/judging/test_findings.py tests/judging/test_rules.py

.PHONY: demo quick test test-slow test-newest test-lowest test-integration mcp-clients bench docs picture lint clean

# `make demo JUDGE=local` also checks an answer in its own words.
demo: $(VENV)/.installed$(if $(filter local local:%,$(JUDGE)),-judge)
	@$(BIN)/evidence-store demo $(if $(JUDGE),--judge '$(JUDGE)')

quick: $(VENV)/.installed-dev
	$(BIN)/pytest $(FAST) -q $(QUICK)

test: $(VENV)/.installed-dev $(OLD_CLIENT)
	$(BIN)/pytest $(FAST)

test-slow: $(VENV)/.installed-dev $(OLD_CLIENT)
	EVIDENCE_EXAMPLES=200 $(BIN)/pytest $(TESTS) -m 'slow or data'

# The same tests at both ends of what pyproject.toml allows. Needs Python 3.13 and 3.11.
test-newest test-lowest: test-%: $(VENV)/%/.installed
	$(VENV)/$*/bin/pytest $(TESTS) -m 'not data'

# Needs the programs that .ci/run installs.
test-integration: $(VENV)/.installed-integration $(VENV)/pywb/.installed mcp-clients
	$(BIN)/pytest tests/integration

# What tests/integration/test_mcp_clients.py runs the server in, and calls it from.
mcp-clients: $(addprefix $(VENV)/mcp-,plain/.installed adapters/.installed typescript/.installed)

# The first run generates the big stores, which takes about half an hour.
bench: $(VENV)/.installed-integration $(VENV)/peers/.installed $(VENV)/peers/.installed-torch
	$(BIN)/python -m compileall -q evidence_store cli schema # as installing does for the peers
	$(BIN)/python -m benchmarks.speed
	for part in reading formats pdfs rendering dates passages claims rules judging matrix growth; do \
		$(BIN)/python -m benchmarks.$$part || exit; \
	done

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

$(VENV)/.installed-judge: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[judge]'
	@touch $@ $(VENV)/.installed

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev,sdks]'
	@touch $@ $(VENV)/.installed $(VENV)/.installed-judge

$(VENV)/.installed-integration: $(VENV)/.installed-dev
	$(BIN)/python -m pip install --quiet --editable '.[integration]'
	@touch $@

$(UV): | $(BIN)/python
	$(BIN)/python -m pip install --quiet --target $(VENV)/uv uv

$(VENV)/newest/.installed: PYTHON_VERSION := 3.13
$(VENV)/newest/.installed: RESOLUTION := highest
$(VENV)/lowest/.installed: PYTHON_VERSION := 3.11
$(VENV)/lowest/.installed: RESOLUTION := lowest-direct
# pyenv hides a version until it is named. The test tools come second, so that they are current.
$(VENV)/newest/.installed $(VENV)/lowest/.installed: pyproject.toml | $(UV)
	PYENV_VERSION=$(PYTHON_VERSION) $(UV) venv --quiet --clear --seed --no-python-downloads \
		--python $(PYTHON_VERSION) $(@D)
	$(UV) pip install --quiet --python $(@D) --resolution $(RESOLUTION) --editable '.[sdks]'
	$(UV) pip install --quiet --python $(@D) --editable '.[test]'
	$(UV) pip install --quiet --python $(@D) --target $(@D)/duckdb-1.4 $(OLD_PACKAGES)
	@touch $@

# The programs that the speed benchmarks measure against, apart from our own dependencies.
$(VENV)/peers/.installed: benchmarks/speed/peers.txt | $(BIN)/python
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --requirement $<
	@touch $@

# For the bare model that the local judge is compared with. On Linux, the usual build of PyTorch
# brings gigabytes of GPU libraries, so set PIP_EXTRA_INDEX_URL to its makers' CPU builds first.
$(VENV)/peers/.installed-torch: $(VENV)/peers/.installed
	$(@D)/bin/python -m pip install --quiet torch==2.13.0
	$(@D)/bin/python -m pip install --quiet transformers==5.27.1
	@touch $@

# A real web archive. It pins old releases of libraries that we use, and needs pkg_resources.
$(VENV)/pywb/.installed: | $(BIN)/python
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet pywb==2.10.0 'setuptools<80'
	@touch $@

# The package alone, and beside the adapters, which bring the MCP SDK's 1.x.
$(VENV)/mcp-adapters/.installed: BESIDE := langchain-mcp-adapters==0.3.2 google-genai
$(VENV)/mcp-plain/.installed $(VENV)/mcp-adapters/.installed: pyproject.toml | $(UV)
	$(UV) venv --quiet --clear --python $(BIN)/python $(@D)
	$(UV) pip install --quiet --python $(@D) --editable . $(BESIDE)
	@touch $@

$(VENV)/mcp-typescript/.installed: | $(BIN)/python
	npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts --prefix $(@D) \
		@modelcontextprotocol/sdk@1
	@touch $@

# The oldest stock client that must be able to read a store.
$(OLD_CLIENT): | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-warn-conflicts --target $@ $(OLD_PACKAGES)
