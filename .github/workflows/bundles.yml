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
      - uses: Swatinem/rust-cache@v2
      - run: ./dev test

  test-elsewhere:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2022]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - uses: Swatinem/rust-cache@v2
      # The core and the command line. The window's tests need X11.
      - run: cargo build --locked --all-targets && cargo test --locked --no-fail-fast

  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, bundle: deb }
          - { os: macos-15, bundle: dmg }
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
      - uses: Swatinem/rust-cache@v2
      - run: pipx run maturin build --release
      - if: matrix.bundle == 'deb'
        run: ./dev package
      - if: matrix.bundle == 'dmg'
        run: |
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          cargo build --locked --release --package chatsift --target aarch64-apple-darwin --target x86_64-apple-darwin
          mkdir -p target/release
          lipo -create target/{aarch64,x86_64}-apple-darwin/release/chatsift -output target/release/chatsift
          npm --prefix ui ci
          cd src-tauri && ../ui/node_modules/.bin/tauri build --bundles dmg --target universal-apple-darwin -- --locked
      - if: matrix.bundle == 'nsis'
        run: |
          cargo build --locked --release --package chatsift
          npm --prefix ui ci
          cd src-tauri && ../ui/node_modules/.bin/tauri build --bundles nsis -- --locked
      - uses: actions/upload-artifact@v4
        with:
          name: chatsift-${{ matrix.os }}
          if-no-files-found: error
          path: |
            target/release/bundle/deb/*.deb
            target/universal-apple-darwin/release/bundle/dmg/*.dmg
            target/release/bundle/nsis/*.exe
            target/wheels/*.whl
            target/release/chatsift
            target/release/chatsift.exe
