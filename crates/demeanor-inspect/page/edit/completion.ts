// The names that may be typed under each key.

import { matching, oneOf, type Suggestion } from "../Input";
import { keysAt, nameOf } from "../paths";
import { page } from "../store";

const FUNCTIONS = [
  "min(",
  "max(",
  "abs(",
  "clamp(",
  "pow(",
  "floor(",
  "ceil(",
  "round(",
  "sqrt(",
  "in(",
  "tag(",
  "time(",
  "was(",
];
const WORDS = ["and", "or", "not", "true", "false", "state.time", "clip.progress"];
const ACTION_KEYS = ["do", "enter", "exit", "suspend", "resume", "then", "else"];
const FREE_KEYS = [
  "id",
  "formerly",
  "layer",
  "extends",
  "include",
  "model",
  "one-of",
  "allow",
  "cancel",
  "version",
  "$schema",
];

const declared = (table: string) => Object.keys(keysAt(page().file?.whole, [table]));
const quoted = (name: string) => (/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name : `\`${name}\``);

/** A state goes by its name, unless another has that too. */
function states(): string[] {
  const paths =
    page()
      .file?.states.slice(1)
      .map((it) => it.path) ?? [];
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(nameOf(path), (counts.get(nameOf(path)) ?? 0) + 1);
  return paths.map((path) => (counts.get(nameOf(path)) === 1 ? nameOf(path) : path));
}

function wholeNames(key: string): string[] | undefined {
  const { chart, file } = page();
  if (["to", "push", "from", "initial", "remove"].includes(key)) return states();
  if (["on", "send", "clear"].includes(key))
    return [...(chart?.events.map((it) => it.name) ?? []), ...(key === "on" ? ["done"] : [])];
  if (["clip", "name", "points", "clips"].includes(key)) return chart?.clips;
  if (["inputs", "rate"].includes(key)) return chart?.params.map((it) => it.name);
  if (key === "use") return Object.keys(keysAt(file?.own, ["templates"]));
  if (key === "tags") return chart?.tags;
  if (key === "task") return chart?.tasks;
  return FREE_KEYS.includes(key) ? [] : undefined;
}

/** Those that may follow a text in an expression or an action. */
function wordsAfter(before: string, key: string): string[] {
  const { params = [], events = [], guards = [], tags = [], actions = [] } = page().chart ?? {};
  const names = params.map((it) => quoted(it.name));
  if (/\b(in|was|time)\($/.test(before)) return states().map((it) => `${it})`);
  if (/\btag\($/.test(before)) return tags.map((it) => `${it})`);
  if (ACTION_KEYS.includes(key) && before === "") return [...actions, ...names, "raise "];
  if (before === "raise ") return events.map((it) => it.name);
  const fields = events.flatMap((it) => it.fields);
  return [
    ...names,
    ...[...declared("consts"), ...(key === "cooldown" ? declared("cooldowns") : [])].map(quoted),
    ...fields.map((it) => `event.${quoted(it.name)}`),
    ...[...params, ...fields].flatMap((it) => it.values.map(quoted)),
    ...guards.map((it) => (it.endsWith(")") ? it : `${it}()`)),
    ...FUNCTIONS,
    ...WORDS,
  ];
}

export function completion(key: string): (text: string, caret: number) => Suggestion[] {
  return (text, caret) => {
    const names = wholeNames(key);
    if (names) return oneOf(names)(text).filter((it) => it.text !== text);
    const word = text.slice(0, caret).match(/[\p{L}\p{N}_.`]*$/u)?.[0] ?? "";
    const before = text.slice(0, caret - word.length);
    const words = word || /(\(|^raise )$/.test(before) ? matching(wordsAfter(before, key), word) : [];
    if (/^[\d.]/.test(word) || words.includes(word)) return [];
    return words.map((it) => ({ label: it, text: before + it + text.slice(caret), caret: before.length + it.length }));
  };
}
