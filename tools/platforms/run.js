// Runs the program that is built for wasm32, with standard input and output as the others have.

const assert = require("node:assert");
const { readFileSync } = require("node:fs");

const module_ = new WebAssembly.Module(readFileSync(process.argv[2]));
// The workbook reader links to wasm-bindgen, which it never calls.
const imports = {};
for (const { module, name } of WebAssembly.Module.imports(module_)) {
  imports[module] = { ...imports[module], [name]: () => assert.fail(`${name} was called`) };
}
const { put, run, take } = new WebAssembly.Instance(module_, imports).exports;
for (const letter of readFileSync(0, "utf8")) put(letter.codePointAt(0));
run();
let report = "";
for (let letter = take(); letter !== 0; letter = take()) report += String.fromCodePoint(letter);
process.stdout.write(report);
