# make           installs what is missing, builds, and leaves branchseed in .venv
# make demo      the same, then runs the example
# make test      the same, then runs the C++ and Python tests
# make lint      clang-format, ruff, mypy and clang-tidy
# make bench     runs every benchmark, for hours; options go in BENCH (see benchmarks/README.md)
# make test-all  adds the slow tests, sanitizers, and the other Pythons and compiler on PATH

PYTHON ?= python3
VENV ?= .venv
BUILD ?= build/release
WERROR ?= OFF
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
PYTEST := BRANCHSEED_BUILD=$(abspath $(BUILD)) $(BIN)/python -m pytest
DOWNLOADS := $(abspath build/downloads)
CONFIGURE := cmake -S . -G Ninja --log-level=WARNING -DBRANCHSEED_TESTS=ON \
	-DBRANCHSEED_DOWNLOADS=$(DOWNLOADS)
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS

CODE := extractor cfg pools engine python
# Folders are listed too, so that deleting a file counts as a change.
SOURCES := CMakeLists.txt $(shell find cmake $(CODE) -name __pycache__ -prune -o -print)
CXX_FILES = $(shell find $(CODE) tests -name '*.cc' -o -name '*.h')

export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)

.PHONY: all demo test bench lint test-all test-sanitized test-clang test-pythons clean
.NOTPARALLEL:

all: $(VENV)/installed-$(WERROR)

$(VENV)/ready: pyproject.toml scripts/install-system-packages
	scripts/install-system-packages $(PYTHON)
	$(PYTHON) -m venv $(VENV)
	$(PIP) install --quiet pip==26.3.1
	$(PIP) install --quiet --group build --group test
	touch $@

$(VENV)/lint-ready: $(VENV)/ready
	$(PIP) install --quiet --group lint
	touch $@

$(VENV)/bench-ready: $(VENV)/ready
	$(PIP) install --quiet --group bench
	touch $@

# Ubuntu has no Chromium among its packages, so there Playwright fetches its own.
$(VENV)/browser-ready: $(VENV)/ready
	scripts/install-system-packages $(PYTHON) --tests
	$(PIP) install --quiet --group browser
	command -v chromium || command -v google-chrome || \
		$(BIN)/python -m playwright install --with-deps --only-shell chromium
	touch $@

# pip builds in $(BUILD), where the tests later link against the same objects.
$(VENV)/installed-$(WERROR): $(VENV)/ready $(SOURCES)
	rm -f $(VENV)/installed-*
	$(PIP) install --verbose --no-build-isolation --no-deps --force-reinstall . \
		-C build-dir=$(BUILD) -C build.targets=branchseed -C build.targets=_native \
		-C cmake.define.BRANCHSEED_TESTS=ON -C cmake.define.BRANCHSEED_WERROR=$(WERROR) \
		-C cmake.define.BRANCHSEED_DOWNLOADS=$(DOWNLOADS)
	touch $@

demo: all
	$(BIN)/python examples/demo.py

test: all $(VENV)/bench-ready $(VENV)/browser-ready
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $(JOBS)
	$(PYTEST)

bench: all $(VENV)/bench-ready
	$(BIN)/python benchmarks/bench.py $(BENCH)

# clang-tidy cannot read GCC's precompiled headers, so it gets compile commands without them.
lint: $(VENV)/lint-ready
	@$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(CONFIGURE) -B build/lint -DCMAKE_BUILD_TYPE=None -DBRANCHSEED_PYTHON=ON \
		-DPython_EXECUTABLE=$(abspath $(BIN)/python)
	@echo clang-tidy
	@ls -S $(filter %.cc,$(CXX_FILES)) | xargs -n 1 -P $(JOBS) $(BIN)/clang-tidy -p build/lint --quiet

test-all: test test-sanitized test-clang test-pythons
	$(PYTEST) -m slow

test-sanitized: all
	$(CONFIGURE) -B build/sanitized -DCMAKE_BUILD_TYPE=None -DBRANCHSEED_PCH=ON \
		-DCMAKE_C_FLAGS="$(SANITIZE)" -DCMAKE_CXX_FLAGS="-g1 $(SANITIZE)"
	cmake --build build/sanitized
	ctest --test-dir build/sanitized --output-on-failure --no-tests=error --parallel $(JOBS)
	BRANCHSEED_BUILD=$(abspath build/sanitized) $(BIN)/python -m pytest tests/extractor/evaluator

test-clang: $(VENV)/ready
ifeq ($(shell command -v clang++),)
	@echo "Skipped: clang++ is not on PATH."
else
	$(CONFIGURE) -B build/clang -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_COMPILER=clang++
	cmake --build build/clang
	ctest --test-dir build/clang --output-on-failure --no-tests=error --parallel $(JOBS)
endif

test-pythons: $(VENV)/ready
	@for python in python3.10 python3.11 python3.12 python3.13 python3.14; do \
		if ! version=$$($$python --version 2> /dev/null); then \
			echo "Skipped: $$python is not on PATH."; \
		elif [ "$$version" != "$$($(BIN)/python --version)" ]; then \
			$(MAKE) test PYTHON=$$python VENV=build/$$python/venv BUILD=build/$$python/cmake || exit; \
		fi; \
	done

clean:
	rm -rf build $(VENV)
