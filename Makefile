PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# The tests start many processes, and without bytecode each would compile its imports anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help install demo test lint bench services check-deploy constraints

help:  ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-13s %s\n", $$1, $$2 }' Makefile

install: .venv/has-demo  ## Build .venv, with the chatsieve command in .venv/bin

demo: install  ## Run sample chat through the worker, on an embedded broker
	@$(BIN)/chatsieve demo

test: lint  ## Linter, type checker and tests, on real Kafka, Redis and Chromium
	@tests/servers/require.sh java maven redis chromium
	@$(BIN)/python -c 'from tests.servers.kafka import class_path; class_path()'
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/has-test .venv/has-train  ## Only the linter and the type checker
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: .venv/has-test .venv/has-train .venv/has-bench  ## Time chatsieve against its peers, in about 11 minutes
	@tests/servers/require.sh java maven redis
	$(BIN)/python -m benchmarks.speed $(ARGS)

services: .venv/has-test  ## Run Kafka and Redis on loopback until interrupted
	@tests/servers/require.sh java maven redis
	@exec $(BIN)/python -m tests.servers

check-deploy: .venv/has-test  ## Check the deployment files; needs docker compose, kubectl and promtool
	@PATH="$(CURDIR)/$(BIN):$$PATH" deploy/check.sh

constraints: | $(BIN)/uv  ## Pin every dependency anew
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--no-annotate --custom-compile-command "make constraints" --quiet -o constraints.txt

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "chatsieve needs Python 3.11 or later: make PYTHON=python3.12 ..."; exit 1; }
	@$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

.venv/has-demo: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	@echo "Installing chatsieve into .venv..." >&2
	@$(PIP) --editable ".[demo]"
	@touch $@

# One marker for each extra, so that only `make test` and `make lint` fetch torch. On Linux it
# brings 4 GB of libraries, which uv installs in a quarter of pip's time.
.venv/has-%: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing chatsieve[$*] into .venv..." >&2
	@UV_HTTP_TIMEOUT=180 $(BIN)/uv pip install --quiet --python $(BIN)/python \
		--constraint constraints.txt --editable ".[$*]"
	@touch $@

$(BIN)/uv: | .venv/pyvenv.cfg
	@$(PIP) uv
