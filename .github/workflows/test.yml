name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # Debian has Chromium and Firefox as plain packages.
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  laptops:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      CI: "" # Tests that need a program which is not there are then skipped.
      OMP_NUM_THREADS: 1
      PYTHONUTF8: 1
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: python -m pip install -r requirements.txt -e ".[dev]"
      - run: python -m pytest -n 2 -k "not postgresql and not ray_"
