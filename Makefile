# Every target sets up what it needs, in .venv and .tools.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
BUILD_INPUTS := pyproject.toml CMakeLists.txt $(wildcard sycl_src/bindings/* sycl_src/include/pyjm/rules/*)
CXX_FILES = $(shell find sycl_src conformance examples tests -name '*.hpp' -o -name '*.cpp')

.PHONY: conform conform-full test test-slow tools lint mutation benchmark clean

conform: $(VENV)/.installed
	$(BIN)/pyjm conform

conform-full: $(VENV)/.installed
	$(BIN)/pyjm conform --level full

test: $(VENV)/.with-test tools
	$(BIN)/pytest -n auto --maxprocesses 8 --dist loadfile -m "not slow"

test-slow: $(VENV)/.with-test tools
	$(BIN)/pytest -m slow

tools: $(VENV)/.installed
	tools/fetch-tools

lint: $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)
	$(BIN)/python tools/tidy.py

mutation: $(VENV)/.installed
	$(BIN)/python tools/mutation.py

benchmark: $(VENV)/.with-benchmark
	$(BIN)/python benchmarks/run.py --chart docs/performance.svg

clean:
	rm -rf $(VENV) .tools build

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
