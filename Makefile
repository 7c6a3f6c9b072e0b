# make           installs what is missing, builds, and leaves branchseed in .venv
# make demo      the same, then runs the example
# make test      the same, then runs the C++ and Python tests
# make lint      clang-format, ruff, mypy, Biome and clang-tidy
# make dist      a source archive, and a portable wheel for each of PYTHONS, in dist/
# make bench     runs every benchmark, for hours; options go in BENCH (see benchmarks/README.md)
# make test-all  adds the slow tests, Clang, sanitizers, current libraries and other Pythons
# make fuzz      runs each fuzz target for ten minutes; options go in FUZZ (see CONTRIBUTING.md)
# make bench-speed  measures indexing, requests and tracing

PYTHON ?= python3
VENV ?= .venv
BUILD ?= build/release
WERROR ?= OFF
PYTHONS ?= 3.10 3.15
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
PYTEST := BRANCHSEED_BUILD=$(abspath $(BUILD)) $(BIN)/python -m pytest -n $(JOBS) --dist worksteal
DOWNLOADS := $(abspath build/downloads)
CONFIGURE := cmake -S . -G Ninja --log-level=WARNING -DBRANCHSEED_TESTS=ON \
	-DBRANCHSEED_DOWNLOADS=$(DOWNLOADS) -DPython_EXECUTABLE=$(abspath $(BIN)/python)
CLANG = $(shell ls /usr/bin/clang++-[0-9]* | sort -V | tail -n 1)
CONFIGURE_CLANG = $(CONFIGURE) -DCMAKE_BUILD_TYPE=None -DBRANCHSEED_PCH=ON \
	-DCMAKE_C_COMPILER=$(subst ++,,$(CLANG)) -DCMAKE_CXX_COMPILER=$(CLANG)
SANITIZE := -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
	-D_GLIBCXX_ASSERTIONS
LIBRARIES := cli11 fmt libboost-headers libunistring msgpack-cxx nlohmann_json pcre2 \
	'spdlog>=1.17' tomlplusplus xxhash

BIOME := npx --yes @biomejs/biome@2.6.12
PAGE := features/inspection/report/page
CODE := value extractor cfg evaluator rules pools solver engine features cli python
# Folders are listed too, so that deleting a file counts as a change.
SOURCES := CMakeLists.txt $(shell find cmake $(CODE) -name __pycache__ -prune -o -print)
CXX_FILES = $(shell find $(CODE) tests -name '*.cc' -o -name '*.h')

export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)

.PHONY: all demo dist tests-built test bench bench-speed lint fuzz sanitized clean
.PHONY: test-all test-slow test-sanitized test-threads test-pythons test-ranges
.NOTPARALLEL:
# Make would otherwise try to build the folder evaluator/models from evaluator/models.cc.
.SUFFIXES:

all: $(VENV)/installed-$(WERROR)

$(VENV)/ready: pyproject.toml scripts/install-system-packages
	scripts/install-system-packages $(PYTHON)
	$(PYTHON) -m venv $(VENV)
	$(PIP) install --quiet pip==26.3.1
	$(PIP) install --quiet --group build --group test
	touch $@

$(VENV)/lint-ready: $(VENV)/ready
	scripts/install-system-packages $(PYTHON) --lint
	$(PIP) install --quiet --no-compile --group lint
	touch $@

$(VENV)/bench-ready: $(VENV)/ready
	$(PIP) install --quiet --no-compile --group bench
	touch $@

# Ubuntu has no Chromium among its packages, so there Playwright fetches its own.
$(VENV)/browser-ready: $(VENV)/ready
	scripts/install-system-packages $(PYTHON) --tests
	$(PIP) install --quiet --no-compile --group browser
	command -v chromium || command -v google-chrome || \
		$(BIN)/python -m playwright install --with-deps --only-shell chromium
	touch $@

# pip builds in $(BUILD), where the tests later link against the same objects.
$(VENV)/installed-$(WERROR): $(VENV)/ready $(SOURCES)
	rm -f $(VENV)/installed-*
	$(PIP) install --verbose --no-build-isolation --no-deps --force-reinstall . \
		-C build-dir=$(BUILD) -C build.targets=branchseed -C build.targets=_native \
		-C cmake.define.BRANCHSEED_TESTS=ON -C cmake.define.BRANCHSEED_WERROR=$(WERROR) \
		-C cmake.define.BRANCHSEED_DOWNLOADS=$(DOWNLOADS) -C cmake.define.BRANCHSEED_LAYERS=$(LAYERS)
	touch $@

demo: all
	$(BIN)/python examples/demo.py

dist: $(VENV)/ready
	$(PIP) install --quiet --group dist
	scripts/build-distributions $(BIN) $(PYTHONS)

tests-built: all
	cmake --build $(BUILD)

test: tests-built $(VENV)/bench-ready $(VENV)/browser-ready
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $(JOBS)
	$(PYTEST)

bench: all $(VENV)/bench-ready
	$(BIN)/python benchmarks/bench.py $(BENCH)

bench-speed: all
	$(BIN)/python benchmarks/speed/serving.py
	$(BIN)/python benchmarks/speed/indexing.py
	$(BIN)/python benchmarks/speed/tracing.py

lint: $(VENV)/lint-ready
	@$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIOME) ci --error-on-warnings $(PAGE)
	@# The page's scripts share their names, so those are checked in the whole.
	mkdir -p build && cat $(PAGE)/*.js > build/page.js
	$(BIOME) lint --error-on-warnings --only=noUndeclaredVariables --only=noUnusedVariables build/page.js
	$(CONFIGURE) -B build/lint -DCMAKE_BUILD_TYPE=None -DBRANCHSEED_PYTHON=ON -DBRANCHSEED_LINT=ON
	@echo clang-tidy
	@ls -S $(filter %.cc,$(CXX_FILES)) | xargs -n 1 -P $(JOBS) $(BIN)/clang-tidy -p build/lint --quiet

test-all: test test-slow test-sanitized test-threads test-pythons test-ranges

test-slow: tests-built $(VENV)/bench-ready $(VENV)/browser-ready
	$(PYTEST) -m slow

build/clang-ready: scripts/install-system-packages
	scripts/install-system-packages $(PYTHON) --clang
	mkdir -p build && touch $@

# One build with Clang serves the sanitizers' tests and the fuzzers. The grammar's C declares a
# callback without a prototype, which is no fault of ours.
sanitized: $(VENV)/ready build/clang-ready
	$(CONFIGURE_CLANG) -B build/sanitized -DBRANCHSEED_FUZZ=ON \
		-DCMAKE_C_FLAGS="$(SANITIZE) -fno-sanitize=function" \
		-DCMAKE_CXX_FLAGS="-gline-tables-only $(SANITIZE)"
	cmake --build build/sanitized

test-sanitized: all sanitized
	ctest --test-dir build/sanitized --output-on-failure --no-tests=error --parallel $(JOBS)
	BRANCHSEED_BUILD=$(abspath build/sanitized) $(BIN)/python -m pytest tests/evaluator

fuzz: sanitized
	$(BIN)/python tests/fuzz/run.py build/sanitized $(FUZZ)

# This build also takes the current release of each library, where the others take the system's.
test-threads: $(VENV)/ready build/clang-ready
	scripts/conda-environment $(abspath build/libraries) $(LIBRARIES)
	$(CONFIGURE_CLANG) -B build/threads -DBRANCHSEED_TESTS=OFF \
		-DCMAKE_PREFIX_PATH=$(abspath build/libraries) \
		-DCMAKE_C_FLAGS=-fsanitize=thread -DCMAKE_CXX_FLAGS="-gline-tables-only -fsanitize=thread"
	cmake --build build/threads
	rm -rf build/threads/store
	for state in cold warm; do \
		build/threads/branchseed index --source python --store build/threads/store || exit; \
	done
	build/threads/branchseed report --source examples --store build/threads/store \
		-o build/threads/report.html

# Only the extension depends on the Python, so these builds reuse the layers of the first.
test-pythons: all
	for version in $(PYTHONS); do \
		folder=$(abspath build)/python$$version; \
		scripts/conda-environment $$folder/conda python=$$version && \
		$(MAKE) all PYTHON=$$folder/conda/bin/python VENV=$$folder/venv BUILD=$$folder/cmake \
			LAYERS=$(abspath $(BUILD)) && \
		BRANCHSEED_BUILD=$(abspath $(BUILD)) $$folder/venv/bin/python -m pytest -n $(JOBS) \
			tests/python || exit; \
	done

# The adapters, with each end of the ranges that the extras declare.
test-ranges: all
	for end in oldest newest; do \
		rm -rf build/$$end && $(PIP) install --quiet --target build/$$end --group $$end && \
		PYTHONPATH=$(abspath build)/$$end PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 \
			$(BIN)/python -m pytest \
			tests/python/hypothesis tests/python/test_pytest_plugin.py || exit; \
	done

clean:
	rm -rf build dist $(VENV)
