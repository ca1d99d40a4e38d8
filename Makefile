PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable
IN_PARALLEL := --numprocesses 2 --dist loadfile
FILE_TESTS := drawing formats fuzzing replay_files saved_text shaped_files typed_grids

.PHONY: run stack test test-system lint test-bounds test-installs test-platforms test-deploy bench bias sweep fuzz misreadings win-rates types loadtest rates floods starts soak study percentiles

run: .venv/.run  ## Serve on http://127.0.0.1:8000, with no Redis
	@$(BIN)/python -m minewright_build
	$(BIN)/minewright serve

stack: .venv/.test  ## Serve with a real Redis and a worker, until Ctrl-C
	exec $(BIN)/python -m tests.servers.stack

test: .venv/.test
	$(BIN)/pytest $(IN_PARALLEL) tests/engine tests/service

# These mostly wait, so three processes share two cores. The longest test is in tests/system, which therefore goes first.
test-system: .venv/.dev  ## The slow ones: a browser, killed processes, upgrades and other people's clients
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder tests/system tests/browser

test-bounds: .venv/.test  ## The engine again, with every index checked. The tests of files hardly reach a kernel
	KERNEL_BOUNDS=1 $(BIN)/pytest -q $(IN_PARALLEL) tests/engine $(FILE_TESTS:%=--ignore tests/engine/test_%.py)

test-installs: .venv/.dev  ## The builder, and a first board from each way of installing
	$(BIN)/pytest $(IN_PARALLEL) tests/installs

test-platforms: .venv/.dev  ## Other systems, processors and Pythons. It needs the Debian packages in docs/internals/kernels.md
	$(BIN)/pytest $(IN_PARALLEL) tests/platforms

test-deploy: .venv/.test  ## Build and run the image with buildah, and apply the manifests to an API server. Needs root
	SKIP_NOTHING=1 $(BIN)/pytest tests/deploy

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	"$$($(BIN)/python -m tests.servers.programs biome)" lint --error-on-warnings

bench: .venv/.test  ## Race the peers
	$(BIN)/python -m benchmarks.bench

bias: .venv/.test  ## Measure how far repaired and climbed boards are from a fair deal
	$(BIN)/python -m benchmarks.bias docs/images/dense-boards.png
	$(BIN)/python -m benchmarks.bias_rating docs/images/rated-boards.png

sweep: .venv/.test  ## Check a million boards of every odd kind
	$(BIN)/python -m benchmarks.sweep

fuzz: .venv/.test  ## Fuzz the file readers for three minutes
	$(BIN)/python -m benchmarks.fuzz

misreadings: .venv/.test  ## Read 100,000 typed grids, some with a damaged cell
	$(BIN)/python -m benchmarks.misreading

loadtest: .venv/.dev  ## Locust users against a stack of its own, or another server: OPTIONS=--help says how
	$(BIN)/python -m loadtests.load $(OPTIONS)

rates: .venv/.test  ## Request rates under wrk
	$(BIN)/python -m benchmarks.rates

soak: .venv/.test  ## The same, then ten minutes of load while watching memory
	$(BIN)/python -m benchmarks.rates --soak 600

win-rates: .venv/.test  ## Play 400,000 games a setting; it resumes if stopped
	mkdir -p build
	$(BIN)/python -m benchmarks.win_rates build/win-rates.jsonl

floods: .venv/.test  ## What a player waits for while another client floods the server
	$(BIN)/python -m benchmarks.bench_floods

starts: .venv/.test  ## From a fresh clone to every route, a later start and resting memory, against the last release
	$(BIN)/python -m benchmarks.bench_start

study: .venv/.test
	$(BIN)/minewright study --out build/study

types: .venv/.test  ## Regenerate web/api.d.ts, and the schema's example answers
	$(BIN)/python -m tests.browser.client_types
	$(BIN)/python -m tests.schema_examples

percentiles: .venv/.run  ## Regenerate the shipped 3BV histograms
	$(BIN)/python -m minewright.study.percentiles

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/.test: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[test]'
	touch .venv/.run $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	touch .venv/.run .venv/.test $@
