# Each target sets up what it needs. It takes Python 3.11 or later and make: no Docker and no AWS account.

PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
INSTALL := $(UV) pip install --quiet --compile-bytecode
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadgroup

SAM_CLI := aws-sam-cli==1.170.0
MINISTACK := ministack==1.5.33 aws-sam-translator==1.115.0
RUNTIME := awslambdaric==4.2.3
ASL_VALIDATOR := asl-validator@4.0.0

.PHONY: help demo stack soak test test-full lint bench install tools

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' Makefile | awk -F: '{printf "  make %-10s %s\n", $$1, $$2}'

demo: install tools ## Take FILES, or the samples, through a local stack and leave the results in out/
	@$(BIN)/python -m tools.localstack.demo $(FILES)

stack: install tools ## Keep a local stack up, and say how to reach it
	@$(BIN)/python -m tools.localstack.serve

soak: install tools ## Send COUNT files, or 1,000, through a local stack in which everything goes wrong
	@$(BIN)/python -m tools.soak $(COUNT)

test: lint tools .tools/node.done ## Lint, check types, and run all tests but the slow ones
	$(PYTEST) -m "not slow"

test-full: lint tools .tools/node.done .venv/full.done ## Also install the extras, and run the slow tests
	$(PYTEST)

lint: install ## Only lint and check types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@$(BIN)/python -m compileall -q layers/core/docsluice  # now, and not while a test's `sam build` copies the folder

bench: tools .venv/full.done .tools/peers.done ## Measure quality, time and memory beside other parsers
	$(BIN)/python -m tools.benchmarks $(ONLY)

install: .venv/dev.done ## Only install docsluice and its tools into .venv

$(UV):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv==0.14.0

.venv/dev.done: pyproject.toml requirements-dev.txt layers/core/requirements.txt | $(UV)
	$(INSTALL) --python $(BIN)/python --requirement requirements-dev.txt --editable .
	@touch $@

.venv/full.done: requirements-full.txt .venv/dev.done
	$(INSTALL) --python $(BIN)/python --requirement requirements-full.txt
	@touch $@

# SAM CLI and ministack each pin their own botocore, so each has an environment to itself.
tools: .tools/done

.tools/done: Makefile | $(UV)
	$(UV) venv --quiet --allow-existing --python $(BIN)/python .tools/sam
	$(INSTALL) --python .tools/sam/bin/python $(SAM_CLI)
	$(UV) venv --quiet --allow-existing --python $(BIN)/python .tools/ministack
	$(INSTALL) --python .tools/ministack/bin/python $(MINISTACK)
	$(INSTALL) --python $(BIN)/python --target .tools/runtime $(RUNTIME)
	@touch $@

# Without Node, the one test that lints the state machine skips.
.tools/node.done: .tools/done
	-! command -v npm >/dev/null || npm install --silent --no-audit --ignore-scripts --prefix .tools/node $(ASL_VALIDATOR)
	@touch $@

.tools/peers.done: tools/benchmarks/requirements-peers.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(BIN)/python .tools/peers
	$(INSTALL) --python .tools/peers/bin/python --requirement $<
	@touch $@
