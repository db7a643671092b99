name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch: # builds the installers and publishes nothing

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: .ci/run --without-torch
      - name: Install PyTorch where its wheel holds no CUDA
        if: runner.os == 'macOS'
        run: |
          "$(scripts/setup dev)/python" -m pip install --quiet --constraint constraints.txt torch
        env:
          PYTHON: python
      - if: runner.os != 'Linux'
        run: scripts/test
        env:
          PYTHON: python

  installers:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15, macos-15-intel]
        include:
          # A Linux bundle may need a glibc as new as its builder's, so it is built in Debian 12.
          - os: ubuntu-24.04
            container: python:3.11-bookworm
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: .ci/install
      - if: runner.os == 'Windows'
        shell: pwsh
        run: |
          choco install nsis --no-progress --yes
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"
      - run: scripts/package
        env:
          PYTHON: python
      - name: Install the .deb and self-check it
        if: runner.os == 'Linux'
        run: |
          apt-get install --yes ./dist/*.deb
          xvfb-run --auto-servernum --server-args="-screen 0 1400x900x24" linviz --self-check
      - name: Run the installer, self-check and uninstall
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist\*-setup.exe) /S -Wait
          $folder = "$env:LOCALAPPDATA\Programs\linviz"
          & "$folder\linviz.com" --self-check
          if ($LASTEXITCODE) { exit 1 }
          Start-Process "$folder\uninstall.exe" /S -Wait
          if (Test-Path $folder) { exit 1 }
      - name: Self-check the app in the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          "$RUNNER_TEMP/image/linviz.app/Contents/MacOS/linviz" --self-check
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.os }}
          path: dist/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag' && github.event_name == 'push'
    needs: installers
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - name: Attach the installers to a draft release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          # This fails if the tag is not the version that was built.
          ls "linviz_${GITHUB_REF_NAME#v}_amd64.deb"
          cat SHA256SUMS-*.txt >SHA256SUMS.txt
          rm SHA256SUMS-*.txt
          sha256sum --check SHA256SUMS.txt
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
