# Drafts a release from a tag. This workflow has been linted, and has never been run.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  platforms:
    strategy:
      matrix:
        include:
          # An old Ubuntu, so that the libraries load on old systems too.
          - { os: ubuntu-22.04, parts: linux }
          - { os: ubuntu-24.04, parts: windows }
          - { os: ubuntu-24.04, parts: android }
          - { os: macos-15, parts: macos }
          - { os: macos-15, parts: ios }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.100
      - run: scripts/package ${{ matrix.parts }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.parts }}
          path: dist

  release:
    needs: platforms
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.100
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: scripts/package engines npm_package
      - run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md dist/*.*
        env:
          GH_TOKEN: ${{ github.token }}
