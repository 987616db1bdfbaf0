#!/usr/bin/env bash
# Tests the C# engine and the package on .NET and on Mono. It needs `dotnet` and `mono`.
#   unity/test.sh              the tests, the comparison with the Rust engine, and the listing of the API
#   unity/test.sh --update     rewrites that listing, and the package's derived files
#   unity/test.sh --benchmark  what a frame and a new machine cost
set -euo pipefail
cd "$(dirname "$0")/.."
source unity/tools.sh
out=$built/csharp/test
rm -rf "$out"
mkdir -p "$out"/{alone,cases}
package=unity/package

# What a game gets from the package's URL: no native library, and here no Unity either.
compile -target:library -out:"$out/alone/Demeanor.dll" -recurse:"$package/*.cs"

# `cargo build` would compile everything a second time beside `cargo test`.
cargo test --locked --no-run --quiet
export DEMEANOR=$built/debug/demeanor
copy_library "$built/debug/deps" "$out"

analyzers=$sdk/Sdks/Microsoft.NET.Sdk/analyzers
lint=(-analyzer:"$analyzers/Microsoft.CodeAnalysis.NetAnalyzers.dll" -analyzer:"$analyzers/Microsoft.CodeAnalysis.CSharp.NetAnalyzers.dll")
compile_program "$out/alone/Benchmark.exe" -reference:"$out/alone/Demeanor.dll" "${lint[@]}" unity/benchmark/*.cs
if [ "${1:-}" = --benchmark ]; then
  for chart in lambdas params; do "$DEMEANOR" bake "unity/benchmark/$chart.yaml" -o "$out/$chart.demeanor"; done
  for runtime in mono dotnet; do echo "On $runtime:" && $runtime "$out/alone/Benchmark.exe" "$out"/{lambdas,params}.demeanor; done
  exit
fi

uses=("-define:UNITY_5_3_OR_NEWER;UNITY_EDITOR" -lib:"$out")
library() {
  compile -target:library -out:"$out/$1.dll" "${uses[@]}" "${@:2}"
  uses+=(-reference:"$1.dll")
}
# Without the editor, the layer that touches Unity runs on stand-ins for its classes.
library Unity unity/tests/stand-ins/*.cs
library Demeanor "${lint[@]}" -recurse:"$package/Runtime/*.cs"
library Demeanor.Editor "${lint[@]}" $package/Editor/*.cs
library Demeanor.Run "${lint[@]}" unity/run/*.cs
compile -target:library -out:"$out/OldInput.dll" "${uses[@]}" "${lint[@]}" -define:ENABLE_LEGACY_INPUT_MANAGER $package/Samples~/Character/*.cs
"$DEMEANOR" bake charts/guard.yaml --enums "$out/GuardNames.cs"
compile_program "$out/Tests.exe" "${uses[@]}" "${lint[@]}" unity/tests/*.cs unity/benchmark/Allocations.cs $package/Samples~/Character/*.cs "$out/GuardNames.cs"

if [ "${1:-}" = --update ]; then
  dotnet "$out/Tests.exe" --api >api/csharp.txt
  exec bash unity/package.sh
fi
bash unity/package.sh --check
if ! dotnet "$out/Tests.exe" --api | diff -u api/csharp.txt -; then
  echo "The public API has changed. If only by additions, run unity/test.sh --update." >&2
  exit 1
fi

# Prints a page's first so many blocks of code as a program with one more statement. C# wants the statements before the types.
program_of() {
  awk -v most="$2" -v last="$3" '/^```csharp/ { inside = ++block <= most; is_first = 1; next } /^```/ { inside = 0 }
    inside && /^using [A-Za-z.]+;/ { usings[$0]; next }
    inside && is_first && NF { is_first = 0; is_type = /^(enum|class)/ }
    inside { if (is_type) types = types "\n" $0; else statements = statements "\n" $0 }
    END { for (line in usings) print line; print statements "\n" last types }' "$1"
}
"$DEMEANOR" bake charts/enemy.yaml -o "$out/alone/enemy.demeanor"
program_of docs/unity.md 2 'Alone.Check();' >"$out/First.cs"
program_of docs/unity.md 99 'first.Tick(3); wolf.Tick(3);' >"$out/Manual.cs"
compile_program "$out/alone/First.exe" -reference:"$out/alone/Demeanor.dll" "$out/First.cs" unity/tests/alone/*.cs
compile_program "$out/Manual.exe" "${uses[@]}" "$out/Manual.cs"
cp "$out/alone/enemy.demeanor" "$out"

# Writes each block of a page to a file of its own in a folder, such as csharp-2.
split_blocks() {
  mkdir "$2"
  awk -v to="$2" '/^```./ { language = substr($0, 4); file = to "/" language "-" ++count[language]; next } /^```/ { file = "" } file { print >file }' "$1"
}
split_blocks docs/unity-tutorial.md "$out/tutorial"
split_blocks docs/unity-tutorial.zh-CN.md "$out/tutorial-zh"
diff -r "$out/tutorial" "$out/tutorial-zh"
# Its arguments are the step, the blocks that are guard.yaml and archer.yaml, and those of its code.
tutorial_step() (
  cd "$out/tutorial" && mkdir "../step$1" && cp "$2" "../step$1/guard.yaml" && cp "$3" "../step$1/archer.yaml"
  for chart in guard archer; do "$DEMEANOR" bake "../step$1/$chart.yaml" -o "../step$1/$chart.demeanor"; done
  cat "${@:4}" >"../step$1/Guard.cs"
  compile_program "../Step$1.exe" "${uses[@]}" -define:"$(seq -s ';' -f 'STEP%g' "$1")" "../step$1/Guard.cs" "$OLDPWD/unity/tests/tutorial/Steps.cs"
)
tutorial_step 1 yaml-{1,3} csharp-1
tutorial_step 2 yaml-{1,3} csharp-2
tutorial_step 3 yaml-{1,3} csharp-3
tutorial_step 4 yaml-{2,3} csharp-{3,4}
tutorial_step 8 yaml-{4,3} csharp-{3,4,5}

DEMEANOR_CASES=$out/cases cargo test --locked --quiet --test engine -- --ignored write_cases >/dev/null

# Unity's Mono computes floats in doubles, as this option has Mono do.
for runtime in dotnet "mono -O=-float32"; do
  echo "On $runtime:"
  (cd "$out/alone" && LD_LIBRARY_PATH='' $runtime First.exe && cd .. && $runtime Manual.exe) >/dev/null
  for step in 1 2 3 4 8; do (cd "$out/step$step" && $runtime "../Step$step.exe"); done
  $runtime "$out/Tests.exe"
  $runtime "$out/Tests.exe" --agreement "$out/cases"
done
