# A tag such as v0.2.0 makes a release with a binary for each system, each tested on its own kind of machine, and publishes the site.
# The repository's Pages source must be "GitHub Actions", and its `github-pages` environment must allow tags.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: respite${{ matrix.suffix }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo test --locked --lib --target "$TARGET"
      - run: cargo build --release --locked --target "$TARGET"
      - name: Run the main job, and hold every scenario to its baseline
        run: |
          "target/$TARGET/release/$PROGRAM" run scenarios/lifestyles.yaml --out "$RUNNER_TEMP/report"
          "target/$TARGET/release/$PROGRAM" check scenarios
      - name: Pack
        run: |
          mkdir pack dist
          cp -R "target/$TARGET/release/$PROGRAM" README.md LICENSE* docs scenarios pack
          cd pack
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "../dist/respite-$TARGET.zip" .
          else
            tar czf "../dist/respite-$TARGET.tar.gz" .
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: respite-${{ matrix.target }}
          path: dist

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default --target wasm32-unknown-unknown
      - uses: mamba-org/setup-micromamba@v2
      - run: CHROMIUM=$(command -v google-chrome) .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: target/site

  publish:
    needs: [binary, site]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: respite-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - id: pages
        uses: actions/deploy-pages@v5
