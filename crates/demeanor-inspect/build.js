// Bundles the page into `bundle/`, which is committed so that installing needs only Rust.
// With `--check` it writes nothing, and fails if the bundle is out of date.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const banner =
  "/* Generated from ../page by `npm run build`. Do not edit. The libraries' licences are in LICENSES.txt. */";
const { outputFiles, metafile } = await build({
  entryPoints: { page: "page/main.tsx" },
  outdir: "bundle",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  legalComments: "none",
  banner: { js: banner, css: banner },
  metafile: true,
  write: false,
});

const inputs = Object.keys(metafile.inputs);
const packages = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const licences = [...packages].sort().map((folder) => {
  const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((it) => /^licen[sc]e/i.test(it));
  return `## ${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8").trim() : ""}\n`;
});

for (const { path, text } of [...outputFiles, { path: "bundle/LICENSES.txt", text: licences.join("\n") }]) {
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text) throw new Error(`${path} is out of date; run \`npm run build\``);
}
