# Every target sets up what it needs, inside this folder and from the versions in constraints.txt.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALL := "$(BIN)/python" -m pip install --quiet --no-compile --constraint constraints.txt --editable
TOO_OLD := Python 3.11 or later is needed, and $(PYTHON) is %d.%d. Name a newer one: make $(MAKECMDGOALS) PYTHON=python3.12
QUARTO_VERSION := 1.9.38
# With Quarto already installed: make docs QUARTO=quarto
QUARTO ?= micromamba run --prefix "$(CURDIR)/.tools/quarto" quarto
TOOLS := $(if $(findstring micromamba,$(QUARTO)),.tools/quarto)
STUDIES := paper calibration lookalikes robustness awkward shuffles questions routes draws benchmark
export PATH := $(BIN):$(PATH)
# Python compiles and keeps only the modules that are used, which is quicker than pip doing all.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test synced lint golden pytest notebooks ci
.PHONY: lab export outputs docs current-docs serve handouts $(STUDIES)

demo: .venv/core
	"$(BIN)/python" -m ggm_uniform

# With -j2 the checks overlap. They wait for `synced`, which rewrites the files that they read.
test: pytest lint notebooks

synced: .venv/full
	"$(BIN)/python" tools/unchanged.py ggm_uniform nbs -- $(MAKE) --no-print-directory export

lint: synced
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"

# These tests compile nearly every kernel, which each process would otherwise do for itself.
golden: synced
	"$(BIN)/pytest" --quiet tests/test_golden.py

pytest: golden
	"$(BIN)/pytest" --quiet --numprocesses 2 --dist load --maxschedchunk 1 --ignore tests/test_golden.py

# tests/test_handouts.py runs the chapters and tutorials.
notebooks: golden
	"$(BIN)/nbdev-test" --skip-folder-re '^([_.]|method$$|tutorials$$)'

ci: $(TOOLS) current-docs test

lab: .venv/full
	$(INSTALL) ".[jupyter]"
	"$(BIN)/jupyter" lab nbs

# Kernels that were compiled from earlier source are never used again, and only take up room.
export: .venv/full
	"$(BIN)/nbdev-export"
	"$(BIN)/nbdev-clean"
	find ggm_uniform -name '*.nb[ic]' -delete

outputs: export
	"$(BIN)/nbdev-test" --save
	"$(BIN)/nbdev-clean"

docs: .venv/full $(TOOLS)
	"$(BIN)/python" tools/build_docs.py $(QUARTO)

current-docs: synced $(TOOLS)
	"$(BIN)/python" tools/unchanged.py README.md docs -- "$(BIN)/python" tools/manual.py $(QUARTO)

serve:
	$(PYTHON) -m http.server --bind 127.0.0.1 --directory _docs

handouts: .venv/full
	"$(BIN)/python" tools/handouts.py

$(STUDIES): .venv/full
	"$(BIN)/python" nbs/studies/$@.py

.venv/empty: settings.ini constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "$(TOO_OLD)" % sys.version_info[:2])'
	$(PYTHON) -m venv --clear .venv
	touch $@

.venv/core: .venv/empty
	$(INSTALL) .
	touch $@

.venv/full: .venv/empty
	$(INSTALL) ".[dev,dask]"
	touch $@

.tools/quarto:
	micromamba create --yes --quiet --prefix "$(CURDIR)/$@" --channel conda-forge quarto=$(QUARTO_VERSION)
