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
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.os }}
    env:
      PYTHON: python
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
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
        if: matrix.os != 'ubuntu-22.04'
        run: rm dist/sdkdrift-[0-9]*.tgz
      - uses: actions/upload-artifact@v4
        with: { name: "${{ matrix.os }}", path: dist }

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with: { path: dist, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - run: mkdir wheels && cp dist/*.whl wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with: { packages-dir: wheels }
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - name: Publish the platforms' packages, and then the one that needs them
        run: for package in ./dist/sdkdrift-[a-z]*.tgz ./dist/sdkdrift-[0-9]*.tgz; do npm publish "$package"; done
