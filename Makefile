PYTHON ?= python3
# Only from the command line or the environment's PORT: some shells set HOST to the machine's name.
HOST = 127.0.0.1
PORT ?= 8000
# The release that the figures in docs/systems.md were measured with.
TORCH ?= torch==2.13.0

BIN := .venv/bin
# Most modules are never imported, so bytecode is left to Python, unless it is told to write none.
BYTECODE := $(if $(PYTHONDONTWRITEBYTECODE),,--no-compile)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check $(BYTECODE) --editable
# pip would take a newer release that has no wheel yet, and compile it.
WHEELS_ONLY := PIP_ONLY_BINARY=:all:
# The tests need mwparserfromhell even where it has no wheel, and it can do without its C.
WHEELS_FIRST := PIP_PREFER_BINARY=1 WITH_EXTENSION=0
MACHINE = $$($(BIN)/python --version) on $$(uname -sm)

.PHONY: run install models test test-models faults lint

run: install
	@exec $(BIN)/causalweb serve --host $(HOST) --port $(PORT)

install: .venv/installed

models: .venv/installed-models

# In their own order the slow files come early, so that no worker is left with one at the end.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder \
		--ignore tests/models $(ARGS)

# Its tests also call a real chat server, which is transformers' own.
test-models: .venv/installed-dev
	$(WHEELS_ONLY) $(INSTALL) '.[models]' '$(TORCH)' 'transformers[serving]'
	$(BIN)/pytest tests/models $(ARGS)

faults: install
	$(BIN)/python benchmarks/faults/kills.py $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/created:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else \
		"causalweb needs Python 3.11 or newer, and $(PYTHON) is %d.%d. " % sys.version_info[:2] + \
		"Name a newer one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	@touch $@

.venv/installed: .venv/created pyproject.toml requirements.txt
	@echo "Installing causalweb into .venv. The first time takes a minute or two."
	@$(WHEELS_ONLY) $(INSTALL) . || { echo >&2 \
		"causalweb could not be installed; pip's reason is above. It needs PyPI in reach, Python" \
		"3.11 to 3.14, and Linux with glibc 2.28 or later or macOS 13 or later. This is $(MACHINE)."; \
		exit 1; }
	@touch $@

.venv/installed-dev: .venv/created pyproject.toml requirements.txt
	@echo "Installing causalweb and its test tools into .venv. The first time takes a few minutes."
	$(WHEELS_FIRST) $(INSTALL) '.[dev]'
	@touch .venv/installed $@

.venv/installed-models: .venv/installed
	@$(BIN)/python -c 'import sys; from causalweb.core.pretrained import unfit_machine; \
		sys.exit(unfit_machine() or None)'
	@echo "Installing PyTorch and transformers into .venv."
	@$(WHEELS_ONLY) $(INSTALL) '.[models]' '$(TORCH)' || { echo >&2 \
		"The models could not be installed; pip's reason is above. If it found no version, either" \
		"PyPI is out of reach, or $(TORCH) is not built for $(MACHINE): then try any release" \
		"that is, with: make models TORCH=torch. The rest of causalweb works without them."; \
		exit 1; }
	@touch $@
