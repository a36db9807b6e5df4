# Every target sets up what it needs, in .venv and .tools.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
BUILD_INPUTS := pyproject.toml CMakeLists.txt $(wildcard sycl_src/bindings/* sycl_src/include/pyjm/rules/* sycl_src/include/pyjm/checks/*)
CXX_FILES = $(shell find sycl_src conformance examples tests -name '*.hpp' -o -name '*.cpp')
LEVEL ?= quick
# For test-virtual: native_quick leaves the few that CI has time for.
MARKS ?= native
# Where Debian's cannot be fetched, set PYJM_OCLOC.
FETCHED_OCLOC := $(if $(PYJM_OCLOC),,.tools/ocloc/bin/ocloc)
WITH_OCLOC := $(if $(FETCHED_OCLOC),PYJM_OCLOC=$(FETCHED_OCLOC))
SIMULATE := $(WITH_OCLOC) $(BIN)/pyjm simulate --

.PHONY: conform conform-full conform-virtual test test-slow test-virtual tools lint \
  check-dumps mutation mutation-generated mutation-simulator benchmark benchmark-virtual benchmark-jit clean

conform: $(VENV)/.installed
	$(BIN)/pyjm conform

conform-full: $(VENV)/.installed
	$(BIN)/pyjm conform --level full

conform-virtual: $(VENV)/.installed $(FETCHED_OCLOC)
	$(SIMULATE) $(BIN)/pyjm conform --backend native --arch pvc --level $(LEVEL) \
	  --expectations conformance/expectations/virtual-pvc.txt

test: $(VENV)/.with-test tools
	$(BIN)/pytest -n auto --maxprocesses 8 --dist loadfile -m "not slow"

test-slow: $(VENV)/.with-test tools
	$(BIN)/pytest -m slow

test-virtual: $(VENV)/.with-test $(FETCHED_OCLOC)
	$(SIMULATE) $(BIN)/pytest -n auto --maxprocesses 8 --dist loadfile --native -m "$(MARKS)"

tools: $(VENV)/.installed
	tools/fetch-tools

lint: $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)
	$(WITH_OCLOC) $(BIN)/python tools/tidy.py

check-dumps: $(VENV)/.installed tools
	$(WITH_OCLOC) PYJM_CXX=$${PYJM_CXX:-.tools/icpx/bin/icpx} $(BIN)/python tools/check_dumps.py

mutation: $(VENV)/.with-test $(FETCHED_OCLOC)
	$(WITH_OCLOC) $(BIN)/python tools/mutation.py
	$(BIN)/python tools/vector_mutation.py

mutation-generated: $(VENV)/.installed
	$(BIN)/python tools/mutation_generated.py

mutation-simulator: $(VENV)/.with-test $(FETCHED_OCLOC)
	$(WITH_OCLOC) $(BIN)/python tools/simulator_mutation.py

benchmark: $(VENV)/.with-benchmark
	$(BIN)/python benchmarks/run.py

benchmark-virtual: $(VENV)/.installed $(FETCHED_OCLOC)
	$(WITH_OCLOC) $(BIN)/python benchmarks/pvc_counts.py
	$(WITH_OCLOC) $(BIN)/python benchmarks/simulator.py

benchmark-jit: $(VENV)/.installed $(FETCHED_OCLOC)
	$(WITH_OCLOC) $(BIN)/python benchmarks/jit.py

clean:
	rm -rf $(VENV) .tools build

.tools/ocloc/bin/ocloc: | $(VENV)/.installed
	$(BIN)/pyjm fetch .tools/ocloc

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: $(BUILD_INPUTS) | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

# Asking pip for "pyjm[test]" here would build the extensions again.
.PRECIOUS: $(VENV)/.with-%
$(VENV)/.with-%: $(VENV)/.installed
	$(BIN)/python -c 'import tomllib; extras = tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]; print(*extras["$*"], sep="\n")' > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	touch $@
