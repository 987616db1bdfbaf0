// A behaviour tree as rows that can be added and dragged.

import { type DragEvent, type KeyboardEvent, useRef, useState } from "react";
import { variables } from "../notes";
import { isKeys, listOf } from "../paths";
import type { Keys, Value } from "../types";
import { type Change, Field, IconButton, Menu } from "./fields";
import { formsOf, nodeKinds, type RecordForm } from "./schema";

/** A tree is edited as the list of its rows, in which a node's children follow it. */
interface Node {
  depth: number;
  kind: string;
  /** Its keys, without its children. */
  keys: Keys;
  /** Whether its only child was written in a list. */
  hadList?: boolean;
}

/** The key that has a node's children, if it takes any. */
function childKey(form: RecordForm | undefined): string | undefined {
  const holdsNodes = (key: string) =>
    formsOf(form?.keys[key] ?? {}).some((it) => it.kind === "list" && formsOf(it.item)[0]?.kind === "tree");
  return Object.keys(form?.keys ?? {}).find(holdsNodes);
}

function rowsOf(value: Value | undefined, kinds: Map<string, RecordForm>, depth = 0): Node[] {
  const kind = isKeys(value) && Object.keys(value).find((key) => kinds.has(key));
  if (!kind) return [];
  const { [childKey(kinds.get(kind)) ?? ""]: children, ...keys } = value;
  const below = listOf(children).flatMap((it) => rowsOf(it, kinds, depth + 1));
  return [{ depth, kind, keys, hadList: Array.isArray(children) }, ...below];
}

/** One past the last row below a node. */
function endOf(rows: Node[], at: number): number {
  const next = rows.findIndex((it, other) => other > at && it.depth <= rows[at].depth);
  return next < 0 ? rows.length : next;
}

function treeValue(rows: Node[], kinds: Map<string, RecordForm>, at = 0): Value {
  const { kind, keys, hadList } = rows[at];
  const [key, children] = [childKey(kinds.get(kind)), [] as Value[]];
  for (let child = at + 1; child < endOf(rows, at); child = endOf(rows, child))
    children.push(treeValue(rows, kinds, child));
  const mayBeOne = key && formsOf(kinds.get(kind)?.keys[key] ?? {})[0].kind === "tree";
  return {
    [kind]: "",
    ...keys,
    ...(key && { [key]: mayBeOne && !hadList && children.length === 1 ? children[0] : children }),
  };
}

/** Puts a node, with those below it, before the row `to` and at a depth. */
function moved(rows: Node[], from: number, to: number, depth: number): Node[] {
  const end = endOf(rows, from);
  const branch = rows.slice(from, end).map((it) => ({ ...it, depth: it.depth - rows[from].depth + depth }));
  return rows
    .toSpliced(from, branch.length)
    .toSpliced(to > from ? Math.max(to - branch.length, from) : to, 0, ...branch);
}

export function Tree({
  name,
  value,
  onChange,
}: {
  name: string;
  value: Value | undefined;
  onChange: Change;
  isNew?: boolean;
}) {
  const kinds = nodeKinds();
  const rows = rowsOf(value, kinds);
  const [list, dragged] = [useRef<HTMLDivElement>(null), useRef(-1)];
  const [landing, setLanding] = useState<{ at: number; isInside: boolean } | null>(null);
  const set = (next: Node[], isTyping?: boolean) =>
    onChange(next.length > 0 ? treeValue(next, kinds) : undefined, isTyping);
  const isParent = (at: number) => childKey(kinds.get(rows[at].kind)) !== undefined;
  const options = (isWanted: (form: RecordForm) => unknown = () => true) =>
    [...kinds]
      .filter(([, form]) => isWanted(form))
      .map(([kind, form]): [string, string] => [kind, `${kind} – ${form.keys[kind].description?.replaceAll("`", "")}`]);
  const add = (at: number, depth: number, kind: string) => set(rows.toSpliced(at, 0, { depth, kind, keys: {} }), true);
  const remove = (at: number) => set(rows.toSpliced(at, endOf(rows, at) - at));
  const wrap = (at: number, kind: string) => {
    const deeper = rows.map((it, other) =>
      other >= at && other < endOf(rows, at) ? { ...it, depth: it.depth + 1 } : it,
    );
    set(deeper.toSpliced(at, 0, { depth: rows[at].depth, kind, keys: {} }));
  };

  const onKeyDown = (event: KeyboardEvent, at: number) => {
    const { depth } = rows[at];
    const [before, after] = [rows.findLastIndex((it, other) => other < at && it.depth <= depth), endOf(rows, at)];
    const parent = rows.findLastIndex((it, other) => other < at && it.depth < depth);
    const places: Record<string, false | [number, number]> = {
      ArrowUp: before > parent && [before, depth],
      ArrowDown: rows[after]?.depth === depth && [endOf(rows, after), depth],
      ArrowLeft: depth > 1 && [endOf(rows, parent), depth - 1],
      ArrowRight: before > parent && isParent(before) && [at, depth + 1],
    };
    if (event.key === "Delete" || event.key === "Backspace") {
      event.preventDefault();
      remove(at);
    }
    const place = places[event.key];
    if (place !== undefined) event.preventDefault();
    if (!place) return;
    set(moved(rows, at, ...place));
    const now = place[0] > at ? place[0] - (after - at) : place[0];
    requestAnimationFrame(() => list.current?.querySelectorAll<HTMLElement>(".grip")[now]?.focus());
  };

  const onDragOver = (event: DragEvent, at: number) => {
    const from = dragged.current;
    if (from < 0 || (at >= from && at < endOf(rows, from))) return;
    event.preventDefault();
    const { top, height } = event.currentTarget.getBoundingClientRect();
    const isLow = event.clientY > top + height / 2;
    setLanding({ at, isInside: at === 0 || isLow });
  };
  const onDrop = () => {
    if (!landing) return;
    const { at, isInside } = landing;
    set(moved(rows, dragged.current, isInside ? at + 1 : at, rows[at].depth + Number(isInside && isParent(at))));
  };

  if (rows.length === 0)
    return <Menu label={`Start the ${name}`} sign="+ Node" options={options()} onPick={(kind) => add(0, 0, kind)} />;
  return (
    <div className="nodes" ref={list} role="tree" aria-label={name}>
      {rows.map((node, at) => {
        const form = kinds.get(node.kind);
        const own = Object.entries(form?.keys ?? {}).filter(([key]) => key !== childKey(form));
        const label = `${node.kind} ${at + 1}`;
        return (
          <div
            key={at}
            role="treeitem"
            tabIndex={-1}
            aria-level={node.depth + 1}
            className={landing?.at === at ? (landing.isInside ? "below" : "above") : ""}
            style={variables({ depth: node.depth })}
            onDragOver={(event) => onDragOver(event, at)}
            onDrop={onDrop}
          >
            <button
              type="button"
              className="grip"
              aria-label={`Move ${label}`}
              title="Drag it, or move it with the arrow keys"
              draggable={at > 0}
              onKeyDown={(event) => onKeyDown(event, at)}
              onDragStart={(event) => {
                event.dataTransfer.setData("text/plain", node.kind);
                dragged.current = at;
              }}
              onDragEnd={() => {
                dragged.current = -1;
                setLanding(null);
              }}
            >
              {node.kind}
            </button>
            <div className="grow">
              {own.map(([key, schema]) => (
                <Field
                  key={key}
                  name={key}
                  label={key === node.kind ? label : `${label} ${key}`}
                  schema={schema}
                  value={node.keys[key]}
                  isNew={key === node.kind && !node.keys[key]}
                  onChange={(it, isTyping) =>
                    set(rows.with(at, { ...node, keys: { ...node.keys, [key]: it ?? "" } }), isTyping)
                  }
                />
              ))}
            </div>
            {isParent(at) && (
              <Menu
                label={`Add to ${label}`}
                sign="+"
                options={options()}
                onPick={(kind) => add(endOf(rows, at), node.depth + 1, kind)}
              />
            )}
            <Menu label={`Put ${label} in`} sign="⤷" options={options(childKey)} onPick={(kind) => wrap(at, kind)} />
            <IconButton label={`Remove ${label}`} onClick={() => remove(at)}>
              ✕
            </IconButton>
          </div>
        );
      })}
    </div>
  );
}
