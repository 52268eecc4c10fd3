name: Bundles

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable && rustup default stable
      - run: ./dev test

  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, bundle: deb }
          - { os: macos-14, bundle: dmg }
          - { os: windows-2022, bundle: nsis }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable && rustup default stable
      - if: matrix.bundle == 'deb'
        run: ./dev package
      - if: matrix.bundle != 'deb'
        run: |
          cargo build --locked --release --package chatsift
          cd ui && npm ci
          cd ../src-tauri && ../ui/node_modules/.bin/tauri build --bundles ${{ matrix.bundle }} -- --locked
      - uses: actions/upload-artifact@v4
        with:
          name: chatsift-${{ matrix.os }}
          if-no-files-found: error
          path: |
            target/release/bundle/deb/*.deb
            target/release/bundle/dmg/*.dmg
            target/release/bundle/nsis/*.exe
            target/release/chatsift
            target/release/chatsift.exe
