PYTHON ?= python3
# PyPI's torch for Linux is the CUDA build, of about 5 GB. Set this to nothing to take that one without asking here.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
INSTALL = .venv/bin/python -m pip install --disable-pip-version-check --constraint constraints.txt

.PHONY: story test lint

story: .venv/installed
	@.venv/bin/talegraph tell love cat beer nap --seed 1 --explain

test: .venv/installed-dev
	.venv/bin/pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed-dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	@echo "Installing Talegraph into .venv" >&2
	@$(PYTHON) -m venv .venv
	@if [ -n "$(TORCH_INDEX)" ] && [ "$$(uname)" = Linux ] && ! nvidia-smi -L >/dev/null 2>&1; then \
	  $(INSTALL) --no-deps --retries 1 --timeout 15 --index-url "$(TORCH_INDEX)" torch >/dev/null 2>&1 \
	  || echo "The CPU build of torch is out of reach: taking the standard one, which runs on a CPU too."; \
	fi >&2
	@$(INSTALL) --editable '.[serve]' >&2
	@touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --quiet --editable '.[dev]'
	@touch $@
