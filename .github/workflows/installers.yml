# UNTESTED: this workflow has never run. Its Linux commands have been run on Debian 12;
# the Windows and macOS recipes have not been run anywhere.
name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest system that Qt's wheel runs on, since the result needs the builder's glibc.
          - {name: Linux, os: ubuntu-22.04}
          - {name: Windows (untested), os: windows-latest}
          - {name: macOS (untested), os: macos-latest}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: astral-sh/setup-uv@v6
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          xargs sudo apt-get install -y --no-install-recommends < installer/linux/build-packages.txt
      - if: runner.os == 'Windows'
        run: |
          choco install innosetup --no-progress
          echo 'C:\Program Files (x86)\Inno Setup 6' >> "$GITHUB_PATH"
      - run: uv run --no-project -m installer.build
      - if: runner.os == 'Linux'
        run: sudo "$(command -v python)" -m installer.smoke_test dist/*.deb dist/*.tar.gz
      - if: runner.os != 'Linux'
        run: build/installer/frozen/cpeditor/cpeditor generate example:triangle -c 3-way
      - uses: actions/upload-artifact@v4
        with:
          name: cpeditor-${{ runner.os }}
          path: dist/
          if-no-files-found: error
