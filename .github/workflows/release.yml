# Builds the sdist, the abi3 wheels and the Windows download for a version tag, and attaches them
# to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os != 'Linux'
        run: rustup default stable
      - run: python -m pip install "cibuildwheel>=3,<4"
      - run: python -m cibuildwheel --output-dir dist
        env:
          # One abi3 wheel serves every Python from 3.11.
          CIBW_BUILD: cp311-*
          CIBW_SKIP: "*-musllinux_* *-win32 *_i686"
          CIBW_BEFORE_ALL_LINUX: curl --proto =https -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          CIBW_ENVIRONMENT_LINUX: PATH=$HOME/.cargo/bin:$PATH
          CIBW_ENVIRONMENT_MACOS: MACOSX_DEPLOYMENT_TARGET=11.0
          # The extension is optional, so a failed compile shows only when it is asked for.
          CIBW_TEST_ENVIRONMENT: BACKPOST_DECODER=native
          CIBW_TEST_COMMAND: backpost --version && backpost demo
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.os }}
          path: dist/*.whl

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx run build --sdist
      - uses: actions/upload-artifact@v4
        with:
          name: dist-source
          path: dist/*.tar.gz

  download:
    needs: wheels
    runs-on: windows-latest
    defaults:
      run:
        shell: bash -leo pipefail {0} # A login shell activates the environment.
    steps:
      - uses: actions/checkout@v4
      # This is the Python that is tried under Wine, and its packages carry their licences.
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: download
          create-args: --channel conda-forge python=3.11 pip
      - uses: actions/download-artifact@v4
        with:
          name: dist-windows-latest
          path: wheel
      - run: rustup default stable
      - run: python -m pip install -c constraints.txt -r tools/windows/requirements.txt wheel/*.whl
      - run: python -m tools.windows.build dist
      - run: python -m tools.windows.try_download dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist-download
          path: dist/*.zip

  release:
    if: github.ref_type == 'tag'
    needs: [wheels, sdist, download]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
