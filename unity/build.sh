#!/usr/bin/env bash
# Builds the native library for this computer, and lays the package out for installing from disk.
#   unity/build.sh [FOLDER] [OPTIONS FOR CARGO]
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
built=${CARGO_TARGET_DIR:-$repository/target}
package=${1:-$built/unity}/org.demeanor.engine
profile=${PROFILE:-release}

cargo build --locked --manifest-path "$repository/Cargo.toml" --target-dir "$built" \
  --package demeanor-ffi --profile "$profile" "${@:2}"

mkdir -p "$package/Plugins"
cp -R "$repository/unity/package/." "$repository"/LICENSE-* "$package"
cp "$repository/charts/character.yaml" "$package/Samples~/Character"
for library in libdemeanor_ffi.so libdemeanor_ffi.dylib demeanor_ffi.dll; do
  file=$built/${profile/#dev/debug}/$library
  if [ -f "$file" ]; then
    # An editor may have the old one loaded, so it is replaced and not written over.
    cp "$file" "$package/Plugins/$library.new"
    mv "$package/Plugins/$library.new" "$package/Plugins/$library"
  fi
done
echo "In Unity's Package Manager, install from disk: $package/package.json"
