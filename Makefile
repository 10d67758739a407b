# h5py has no build for Python 3.15 yet, so .python-version names 3.14.
PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint dist wheel bench docs

demo: .venv/.run
	$(BIN)/subtui demo

test: .venv/.test
	$(BIN)/pytest -q -n 2

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dist: | $(BIN)/python
	rm -rf build dist
	$(BIN)/python -m pip wheel -q --no-deps -w dist .

wheel: dist
	rm -rf .venv-wheel
	$(PYTHON) -m venv .venv-wheel
	.venv-wheel/bin/python -m pip install -q dist/*.whl
	$(BIN)/python -m scripts.check_wheel .venv-wheel

docs: .venv/.run
	$(BIN)/python scripts/build_reference.py
	$(BIN)/python scripts/build_pictures.py

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(PARTS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[$*]"
	touch $@
