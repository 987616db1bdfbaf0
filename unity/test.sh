#!/usr/bin/env bash
# Runs the C# tests against the real library, on .NET and on Mono. It needs `dotnet` and `mono`.
#   unity/test.sh              the tests
#   unity/test.sh --benchmark  what a frame costs, with an optimised library
set -euo pipefail
cd "$(dirname "$0")/.."
built=$(realpath -m "${CARGO_TARGET_DIR:-target}")
out=$built/csharp

if [ "${1:-}" = --benchmark ]; then
  cargo build --locked --release --package demeanor-ffi
  library=$built/release
else
  # `cargo build` would compile everything a second time beside `cargo test`.
  cargo test --locked --no-run --quiet
  library=$built/debug/deps
fi
mkdir -p "$out"
cp "$library"/libdemeanor_ffi.{so,dylib} "$out" 2>/dev/null || true

sdk=$(dotnet --list-sdks | tail -n 1 | sed -E 's/(.*) \[(.*)\]/\2\/\1/')
analyzers=$sdk/Sdks/Microsoft.NET.Sdk/analyzers
compile() {
  dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -nostdlib -langversion:9 -unsafe -optimize -warn:9999 -warnaserror \
    -reference:"$sdk/ref/netstandard.dll" \
    -analyzer:"$analyzers/Microsoft.CodeAnalysis.NetAnalyzers.dll" \
    -analyzer:"$analyzers/Microsoft.CodeAnalysis.CSharp.NetAnalyzers.dll" "$@"
}
runtime=unity/package/Runtime
compile -target:library -out:"$out/Demeanor.dll" $runtime/*.cs $runtime/Core/*.cs
# Without the editor, the layer that touches Unity runs on stand-ins for its classes.
compile -out:"$out/Tests.exe" -reference:"$out/Demeanor.dll" \
  unity/tests/*.cs $runtime/Unity/*.cs unity/package/Samples~/Character/*.cs
# The manual's first block declares types, which C# wants after the statements of the others.
awk '/^```csharp/ { block++; inside = 1; next } /^```/ { inside = 0 }
  BEGIN { print "using System.Collections.Generic;" }
  inside && block == 1 && !/^using/ { types = types "\n" $0; next }
  inside { print }
  END { print "enemy.Brain.Tick(3);" types }' docs/unity.md >"$out/Manual.cs"
compile -out:"$out/Manual.exe" -reference:"$out/Demeanor.dll" "$out/Manual.cs"
echo '{"runtimeOptions": {"rollForward": "Major", "framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}}' |
  tee "$out/Manual.runtimeconfig.json" >"$out/Tests.runtimeconfig.json"

for host in dotnet mono; do
  echo "On $host:"
  $host "$out/Manual.exe" >/dev/null
  DEMEANOR=$built/debug/demeanor $host "$out/Tests.exe" "$@"
done
