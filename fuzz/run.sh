#!/usr/bin/env bash
# Fuzzes the readers, and the editor's changes to a text. It needs `cargo install cargo-fuzz` and a C++ compiler.
#   fuzz/run.sh [SECONDS FOR EACH] [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-60}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || mapfile -t targets < <(cargo fuzz list)

mkdir -p fuzz/corpus/{chart,draft,script,table}
cp -R fuzz/seeds/. fuzz/corpus
# Files in several folders have the same name.
for file in charts/*.{yaml,script} crates/demeanor-cli/tests/cli/*/*.{yaml,script}; do
  case $file in
    *.script) cp "$file" "fuzz/corpus/script/${file//\//-}" ;;
    *) tee fuzz/corpus/{chart,draft}/"${file//\//-}" <"$file" >/dev/null ;;
  esac
done
for name in boss enemy player villager; do
  cargo run --quiet -- convert charts/$name.yaml -o fuzz/corpus/table/$name.csv 2>/dev/null
done

# The readers have no `unsafe` code, so they need no sanitizer, and stable Rust will do.
export CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_OPT_LEVEL=1
for target in "${targets[@]}"; do
  cargo fuzz run --sanitizer none --codegen-units 16 "$target" -- \
    -max_total_time="$seconds" -max_len=16384 -timeout=20 -rss_limit_mb=1024
done
