name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: All tests, in QGIS on Linux
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Free disk space for the 10 GB of environments
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - run: python3 dev.py lint
      - run: python3 dev.py test
        if: ${{ !cancelled() }}
      - name: Build the zip
        run: >-
          python3 dev.py package
          --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          --tracker "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/issues"
      - uses: actions/upload-artifact@v7
        with:
          name: semseg_plugin
          path: dist/semseg_plugin.zip

  engine:
    name: Engine tests on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    steps:
      - name: Keep the line endings of the repository
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: development/requirements.txt
      - run: python -m pip install --requirement development/requirements.txt
      - name: Name a share for the tests of UNC paths
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          New-SmbShare -Name semseg -Path $env:RUNNER_TEMP -FullAccess $env:USERNAME
          'SEMSEG_TEST_SHARE=\\localhost\semseg' >> $env:GITHUB_ENV
      - run: python -m pytest -ra
