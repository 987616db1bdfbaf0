// Runs the program that is built for wasm32, with standard input and output as the others have.

const { readFileSync } = require("node:fs");

const module_ = new WebAssembly.Module(readFileSync(process.argv[2]));
const { put, run, take } = new WebAssembly.Instance(module_).exports;
for (const letter of readFileSync(0, "utf8")) put(letter.codePointAt(0));
run();
let report = "";
for (let letter = take(); letter !== 0; letter = take()) report += String.fromCodePoint(letter);
process.stdout.write(report);
