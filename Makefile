# Each target sets up what it needs. PYTHON must be 3.11 to 3.14.
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin

.PHONY: run test test-all pytest lint types requirements wheels benchmark gpu

run: .venv/installed
	$(BIN)/claimscan

test: lint pytest

test-all: TESTS :=
test-all: test

TESTS := not slow
pytest: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal -m "$(TESTS)"

lint: .venv/installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent types -- --check || { echo "The scripts' types are stale. Run: make types"; exit 1; }
	npm run --silent check
	if command -v actionlint >/dev/null || [ -n "$$CI" ]; then actionlint .github/workflows/*.yml; fi

# The scripts' types, from the server's routes. npx fetches the generator, which needs an older TypeScript than ours.
types: .venv/installed-dev
	npm run --silent types

node_modules: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

# For every system. Which of NVIDIA's packages come with torch is left to its build, so that a CPU build takes none.
requirements: .venv/installed-dev
	$(BIN)/uv pip compile pyproject.toml --universal --extra ocr --extra speech --python-version 3.11 --no-annotate --quiet \
		--custom-compile-command 'make requirements' -o requirements.txt
	sed -i.old -E '/^(nvidia-|cuda-|triton=)/d' requirements.txt && rm requirements.txt.old

wheels: .venv/installed-dev
	.ci/wheels

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks.files
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.claims
	$(BIN)/python -m benchmarks.growth
	$(BIN)/python -m benchmarks.newsroom load

# With this Python's own torch, transformers and peft: a GPU server may have no network.
gpu:
	$(PYTHON) -m benchmarks.gpu

.venv/installed: EXTRAS := [ocr,speech]
.venv/installed-dev: EXTRAS := [dev]
.venv/installed .venv/installed-dev: requirements.txt pyproject.toml
	@test -n "$(PYTHON)" || { echo "ClaimScan needs Python 3.11 to 3.14. Install it from python.org."; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --no-compile -r requirements.txt -e '.$(EXTRAS)'
	touch $@
