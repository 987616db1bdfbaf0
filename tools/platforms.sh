#!/usr/bin/env bash
# Compares long seeded runs on wasm32 and aarch64 with those on this computer, and checks that the
# engine and the C interface compile for other systems. It needs x86-64 Debian or Ubuntu, and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/target/platforms
mkdir -p "$work"

need() {
  command -v "$1" >/dev/null || (apt-get update -qq && apt-get install -y -qq --no-install-recommends "${@:2}")
}
need node nodejs
need qemu-aarch64 qemu-user
need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross

# The examples that need no other file, and the random charts of the property tests.
rm -rf "$work/cases" && mkdir "$work/cases"
DEMEANOR_CASES=$work/cases cargo test --quiet --locked --test engine -- --ignored write_cases
grep -L '^extends:' charts/*.yaml "$work"/cases/*.yaml | while read -r chart; do
  cat "$chart"
  printf '\n---\n'
done >"$work/charts.yaml"

# Not every target's standard library is to be had for this compiler, so each is built from its source.
[ -d "$work/rust" ] || micromamba create -q -y -p "$work/rust" -c conda-forge rust=1.95.0 rust-src=1.95.0
export PATH=$work/rust/bin:$PATH CARGO_TARGET_DIR=$work RUSTC_BOOTSTRAP=1
export CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
build() { cargo build --quiet --locked --release -p demeanor-platforms "$@"; }

build
"$work/release/demeanor-platforms" <"$work/charts.yaml" >"$work/expected.txt"

compare() {
  "${@:2}" <"$work/charts.yaml" | diff "$work/expected.txt" -
  echo "$1: all $(wc -l <"$work/expected.txt") charts agree with $(uname -m)"
}

for simd in - +; do
  RUSTFLAGS="-Ctarget-feature=${simd}simd128" build -Zbuild-std=std,panic_abort --target wasm32-unknown-unknown
  compare "wasm32 ${simd}simd128" node tools/platforms/run.js "$work/wasm32-unknown-unknown/release/demeanor-platforms.wasm"
done

build -Zbuild-std --target aarch64-unknown-linux-gnu
compare aarch64 qemu-aarch64 -L /usr/aarch64-linux-gnu "$work/aarch64-unknown-linux-gnu/release/demeanor-platforms"

for target in x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-linux-android aarch64-apple-ios; do
  cargo check --quiet --locked -Zbuild-std -p demeanor -p demeanor-ffi --target "$target"
  echo "$target: compiles"
done
