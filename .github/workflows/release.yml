name: Release
on:
  push:
    tags: ["v*"]
  # By hand, it builds and tests without publishing.
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs the C library that it was built with or a newer one, so Linux builds in an older image.
          - { os: ubuntu-24.04, container: "buildpack-deps:jammy" }
          - { os: ubuntu-24.04-arm, container: "buildpack-deps:jammy" }
          - { os: macos-15 }
          - { os: macos-15-intel }
          - { os: windows-2022 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      PYTHON: python
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - if: matrix.container
        run: |
          apt-get update && apt-get install --yes python3-pip python3-venv python-is-python3
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v5
        with: { python-version: "3.13" }
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: rustup update stable
      - run: packaging/wheel/build dist && packaging/npm/build dist
      - run: packaging/test dist
      - name: Pack the bare binary
        run: |
          mkdir bare
          tar -xzf dist/sdkdrift-*-*-*.tgz -C bare --strip-components=1 --exclude package.json
          [[ $GITHUB_REF_TYPE != tag || $(bare/sdkdrift --version) == "sdkdrift ${GITHUB_REF_NAME#v}" ]]
          tar -czf "dist/sdkdrift-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C bare .
      - name: Keep one copy of the package that all platforms share
        if: matrix.os != 'ubuntu-24.04'
        run: rm dist/sdkdrift-[0-9]*.tgz
      - uses: actions/upload-artifact@v4
        with: { name: "${{ matrix.os }}", path: dist, overwrite: true }

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
    # Each step passes over what an earlier run has published.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { path: dist, merge-multiple: true }
      - run: |
          if [[ $GITHUB_REF_NAME == *-* ]]; then prerelease=true; else prerelease=false; fi
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes --prerelease="$prerelease"
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
        env:
          GH_TOKEN: ${{ github.token }}
      - run: mkdir wheels && cp dist/*.whl wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with: { packages-dir: wheels, skip-existing: true }
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - run: packaging/npm/publish dist
