PYTHON ?= python3
VENV ?= .venv
PEERS ?= .venv-peers
BIN = $(VENV)/bin

.PHONY: demo test lint bench bench-all

DEMO ?= build/demo
DEMO_EXAMPLES = all_right.py half_finished.ipynb patches_allclose.py \
    priors_left_out.zip same_oddity_notebook.ipynb two_slips variance_for_sigma.py

# One submission is held on purpose, and held work makes the grader exit with 1.
demo: $(VENV)/installed
	@mkdir -p $(DEMO)-class
	@cp -R assignments/parzen/demo/*.py $(DEMO_EXAMPLES:%=assignments/parzen/examples/%) $(DEMO)-class
	@$(BIN)/grader grade parzen $(DEMO)-class --out $(DEMO) || test $$? = 1
	@printf '\nOpen $(DEMO)/index.html. Then settle the held work and mark the shared mistake:\n'
	@printf '    $(BIN)/grader mark $(DEMO)\n'

test: $(VENV)/installed-dev
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder

lint: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/installed-dev $(PEERS)/installed
	$(BIN)/python -m tests.benchmarks.peers $(PEERS)/bin
	$(if $(REAL),$(BIN)/python -m tests.benchmarks.real_programs $(REAL) --peers $(PEERS)/bin)

bench-all: bench
	for name in desk cold_runs interfaces self_check matlab scale reference_speed hints service similarity_cost; do \
	    $(BIN)/python -m tests.benchmarks.$$name || exit; \
	done

# The same numerical libraries as ours, since every submission imports them.
$(PEERS)/installed: $(VENV)/installed
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet nbgrader otter-grader pytest ipykernel \
	    $$($(BIN)/pip freeze | grep -E '^(numpy|scipy|matplotlib)==')
	touch $@

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
