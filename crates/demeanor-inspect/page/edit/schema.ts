// The forms follow from the chart file's JSON Schema, so each key has one.

import { isKeys } from "../paths";
import { page } from "../store";
import type { Schema, Value } from "../types";

export interface RecordForm {
  kind: "record";
  name: string;
  keys: Record<string, Schema>;
  required: string[];
}

/** One of the ways to write a value. */
export type Form =
  | { kind: "text" | "flag" | "tree" }
  | { kind: "choice"; words: string[] }
  | { kind: "list" | "table"; item: Schema }
  | RecordForm;

const definition = (name: string): Schema => page().schema?.definitions?.[name] ?? {};

export function record(name: string): RecordForm {
  const { properties = {}, required = [] } = definition(name);
  return { kind: "record", name, keys: properties, required };
}

export function formsOf(schema: Schema): Form[] {
  const [types, name] = [[schema.type].flat(), schema.$ref?.split("/").pop()];
  if (name) return [name === "node" ? { kind: "tree" } : record(name)];
  if (schema.anyOf) return schema.anyOf.flatMap(formsOf);
  if (schema.enum) return [{ kind: "choice", words: schema.enum }];
  if (schema.items) return [{ kind: "list", item: schema.items }];
  if (schema.additionalProperties) return [{ kind: "table", item: schema.additionalProperties }];
  // A template's `$argument` may stand for any value, and is shown as text where it does.
  if (types.includes("string")) return schema.pattern ? [] : [{ kind: "text" }];
  return types.includes("boolean") ? [{ kind: "flag" }] : [];
}

export function formOf(forms: Form[], value: Value | undefined): Form {
  const fits = (form: Form): boolean => {
    if (Array.isArray(value)) return form.kind === "list";
    if (isKeys(value))
      return form.kind === "record"
        ? form.required.every((key) => key in value)
        : ["table", "tree"].includes(form.kind);
    if (!value) return true;
    return form.kind === "choice"
      ? form.words.includes(value)
      : form.kind === "flag"
        ? /^(true|false)$/.test(value)
        : form.kind === "text";
  };
  return forms.find(fits) ?? (isKeys(value) ? forms.find((it) => it.kind === "record") : undefined) ?? { kind: "text" };
}

/** The kinds of a tree's nodes, each with its keys. The first key is the kind's own. */
export function nodeKinds(): Map<string, RecordForm> {
  const forms = (definition("node").anyOf ?? []).flatMap(formsOf);
  return new Map(forms.flatMap((form) => (form.kind === "record" ? [[Object.keys(form.keys)[0], form]] : [])));
}

/** Leaves out the fields that are still blank. */
export function filled(value: Value | undefined): Value | undefined {
  if (Array.isArray(value)) {
    const items = value.map(filled).filter((it) => it !== undefined);
    return items.length > 0 ? items : undefined;
  }
  if (!isKeys(value)) return value === "" ? undefined : value;
  const pairs = Object.entries(value).map(([key, it]) => [key, filled(it)]);
  const kept = pairs.filter(([, it]) => it !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** Whether a value in a long form has a field that waits to be filled in. */
export function hasBlanks(value: Value | undefined): boolean {
  return typeof value === "object" && value !== null && Object.values(value).some((it) => it === "" || hasBlanks(it));
}
