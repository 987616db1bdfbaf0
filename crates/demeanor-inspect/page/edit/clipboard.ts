// The clipboard holds pieces of the file as they are written, so they can be pasted in any editor.

import { isOwn, isSame, keysOf, nameOf, outermost, parentOf, valueAt } from "../paths";
import { page, select } from "../store";
import type { Path } from "../types";
import { change } from "./changes";
import { findTransition } from "./commands";

/** An entry's lines with the comments above it, moved to the left edge. In JSON and in flows, only the entry. */
function textAt(path: Path | null | undefined): string | undefined {
  const { text = "", spans = [] } = page().file ?? {};
  const span = spans.find((it) => isSame(it.path, path));
  if (!span) return undefined;
  const before = text.slice(0, span.from).split("\n");
  const indent = before.pop() ?? "";
  const remark = text.slice(span.to).match(/^ +#.*/)?.[0] ?? "";
  const above = indent.trim() ? [] : before.slice(before.findLastIndex((it) => !it.startsWith(`${indent}#`)) + 1);
  const lines = [...above, ...(text.slice(span.from, span.to) + remark).split("\n")];
  const margin = new RegExp(`^ {0,${indent.match(/^ */)?.[0].length}}`);
  // A flow's later lines have to stay further in than its key.
  return lines.map((line) => line.replace(margin, "").replace(/^[}\]]/, " $&")).join("\n");
}

/** What cannot stand by itself as it is written is copied as JSON, which the server spells in the file's style. */
export function copy(): string {
  const { selected, transition, file } = page();
  const [found, states] = [transition && findTransition(page(), transition), outermost(selected)];
  const pieces = found ? [textAt(found.path)] : states.map((it) => textAt(keysOf(it)));
  // Of a state that has a base, the file has only a part.
  const isPart = found ? !isOwn(found.path) : file?.own.extends;
  if (!isPart && pieces.every((it) => it && !/[\s[{][&*]\w|^"/.test(it))) {
    return pieces.map((it) => `${found && it?.startsWith("{") ? "- " : ""}${it}\n`).join("");
  }
  const keys = (state: string) =>
    valueAt(isPart ? undefined : file?.own, keysOf(state)) ?? valueAt(file?.whole, keysOf(state));
  return JSON.stringify(found ? [found.whole] : Object.fromEntries(states.map((it) => [nameOf(it), keys(it)])));
}

/** Transitions go in the chosen state, and states beside it. */
export async function paste(text: string): Promise<void> {
  const { selected, transition, file } = page();
  const [chosen, known] = [selected[0] ?? transition?.state ?? "", new Set(file?.states.map((it) => it.path))];
  const isList = /^(\s*#.*\n)*\s*(- |\[)/.test(text);
  if (!text.trim() || (await change([{ edit: "paste", into: isList ? chosen : parentOf(chosen), text }])).length > 0)
    return;
  const added = page()
    .file?.states.map((it) => it.path)
    .filter((it) => !known.has(it));
  if (added?.length) select(outermost(added));
}

export function duplicate(): void {
  paste(copy());
}
