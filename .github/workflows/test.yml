name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  command:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo test --locked --lib
      - run: cargo build --locked --release
      - run: target/release/sprague judge examples/block-turning.game examples/zjoi2009.in
      - uses: actions/upload-artifact@v4
        with:
          name: sprague-${{ matrix.os }}
          path: |
            target/release/sprague
            target/release/sprague.exe

  everything:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup update stable --no-self-update
      - run: .ci/run
