PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Extra options for JupyterLab, such as --no-browser.
LAB_OPTIONS ?=
PORT ?= 8000
NODE_MODULES := web/node_modules/.package-lock.json

FRAMEWORK_LESSONS := notebooks/11_frameworks.ipynb notebooks/12_in_real_networks.ipynb \
	notebooks/14_your_own_model.ipynb
OFFLINE_LESSONS := $(filter-out $(FRAMEWORK_LESSONS),$(sort $(wildcard notebooks/*.ipynb)))
EDITIONS := $(wildcard notebooks/*/*.ipynb)
LESSONS ?= $(OFFLINE_LESSONS) $(FRAMEWORK_LESSONS)
PYTEST := $(BIN)/python -m pytest --nbval --nbval-current-env -n auto
CPU_TORCH := $(BIN)/python -m pip install torch --no-deps --retries 1 \
	--index-url https://download.pytorch.org/whl/cpu
TESTED := tests/frameworks/versions.txt

# pip installs a copy of the package. These commands run the working tree.
export PYTHONPATH := $(CURDIR)/src

.PHONY: lab edit test test-all test-oldest lint torch frameworks notebooks translations trials bench site site-light serve

# After a pull, the installed copy follows, for whoever opens the lessons in another way.
# That needs the network. Without it, the lessons open all the same.
lab: $(VENV)/installed-course
	-@test -z "$$(find src notebooks web/lab -type f ! -name '*.pyc' -newer $<)" || \
		{ $(BIN)/python -m pip install --quiet --no-deps --retries 0 . && touch $<; }
	$(BIN)/python -m bnlab lab bnlab-course $(LAB_OPTIONS)

edit: $(VENV)/installed-course
	$(BIN)/python -m bnlab lab notebooks $(LAB_OPTIONS)

test: $(VENV)/installed-course
	$(PYTEST) tests $(OFFLINE_LESSONS)

# The slowest come first, so that no core is left waiting at the end.
test-all: site test
	$(PYTEST) $(FRAMEWORK_LESSONS) $(EDITIONS) tests/install tests/released tests/browser tests/rerun \
		tests/site tests/marking tests/wording tests/builder tests/frameworks

test-oldest:
	$(PYTHON) -m venv .venv-oldest
	$(PYTHON) tools/oldest_versions.py > .venv-oldest/constraints.txt
	.venv-oldest/bin/python -m pip install -c .venv-oldest/constraints.txt -r requirements.txt
	$(MAKE) test VENV=.venv-oldest

# mypy reads PyTorch's types, for the clinic.
lint: $(VENV)/installed-pinned $(NODE_MODULES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm --prefix web run --silent lint

torch: $(VENV)/installed-torch

frameworks: $(VENV)/installed-frameworks

notebooks: $(VENV)/installed-course $(if $(filter $(FRAMEWORK_LESSONS),$(LESSONS)),$(VENV)/installed-pinned)
	$(BIN)/python tools/refresh_notebooks.py $(LESSONS)

translations: $(VENV)/installed-course
	PYTHONPATH=src:tools $(BIN)/python -m translations $(NEW)

trials: $(VENV)/installed-course
	PYTHONPATH=src:tools $(BIN)/python -m website.saved_trials

site: $(VENV)/installed-pinned $(NODE_MODULES)
	PYTHONPATH=src:tools $(BIN)/python -m website $(SITE_OPTIONS)

site-light: $(VENV)/installed-site $(NODE_MODULES)
	PYTHONPATH=src:tools $(BIN)/python -m website --light $(SITE_OPTIONS)

serve:
	@test -f site/index.html || { echo "There is no site yet. Build it with: make site"; exit 1; }
	$(PYTHON) -m http.server --bind 127.0.0.1 --directory site $(PORT)

# OPENBLAS_CORETYPE can force an old kernel on NumPy alone, which would skew the ratios.
bench: $(VENV)/installed-pinned $(NODE_MODULES)
	env -u OPENBLAS_CORETYPE PYTHONPATH="$(CURDIR)/src:$(CURDIR)/tools" $(BIN)/python -m bench $(SECTIONS)

$(NODE_MODULES): web/package-lock.json
	npm --prefix web ci --ignore-scripts

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "bnlab needs Python 3.11 or later. Name one, as in: make lab PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed-course: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

$(VENV)/installed-site: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install ".[site]"
	touch $@

# On Linux, PyPI's PyTorch brings 3 GB of GPU libraries. Elsewhere it is the CPU build already.
$(VENV)/installed-pinned: pyproject.toml $(TESTED) | $(VENV)/installed-course
	test "$$(uname)" != Linux || $(CPU_TORCH) -c $(TESTED)
	$(BIN)/python -m pip install ".[dev,frameworks,mark,site]" -r $(TESTED)
	$(BIN)/python -m pip install --no-deps --upgrade --target $(VENV)/timm "timm~=1.0.32"
	touch $@

# A PyTorch that is there stays. Otherwise it is the tested one, if this Python can have that.
$(VENV)/installed-%: pyproject.toml | $(VENV)/installed-course
	test "$$(uname)" != Linux || $(BIN)/python -m pip show -qq torch || \
		$(CPU_TORCH) -c $(TESTED) || $(CPU_TORCH)
	$(BIN)/python -m pip install ".[$*]"
	touch $@
