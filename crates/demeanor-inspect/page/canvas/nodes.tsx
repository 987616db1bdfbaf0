// The boxes on the canvas: states, marks, and the labels of arrows.

import type { Node, NodeProps } from "@xyflow/react";
import { memo, type PointerEvent } from "react";
import { makeInitial, startTransition } from "../edit/commands";
import { variables } from "../notes";
import { isOwn, keysOf, valueAt } from "../paths";
import { canEdit, isEditor, type Page, page, select, usePage } from "../store";
import type { Pair, Problem } from "../types";
import { camera } from "./camera";
import { dragLink, toggleFold } from "./gestures";
import type { Arrow, Row, Shape } from "./scene";

export type ShapeNode = Node<{ shape: Shape }, "shape">;
export type LabelNode = Node<{ arrow: Arrow }, "label">;

const SIGNS: Record<string, string> = { final: "◉", history: "H", "deep-history": "H*", parallel: "∥" };

const find = (pairs: Pair[] | undefined, number: number | null) => pairs?.find(([it]) => it === number)?.[1];

/** Each box asks in each frame, so this is worked out once. */
const findingsByPlace = new WeakMap<Problem[], Map<string, Problem[]>>();

function findingsAt({ findings }: Page, state: string, position: number | null): Problem[] | undefined {
  let places = findingsByPlace.get(findings);
  if (!places) {
    places = new Map();
    findingsByPlace.set(findings, places);
    for (const it of findings) {
      const place = `${it.position ?? null} ${it.state ?? ""}`;
      places.set(place, [...(places.get(place) ?? []), it]);
    }
  }
  return places.get(`${position} ${state}`);
}

export const useFindings = (state: string, position: number | null = null) =>
  usePage((it) => findingsAt(it, state, position));

const describe = (problems?: Problem[]) => problems?.map((it) => it.message.replaceAll("`", "")).join("\n");
const severity = (problems?: Problem[]) => (problems ? (problems.some((it) => it.isError) ? "error" : "warning") : "");

function TransitionRow({ text, transition }: { text: string; transition: number }) {
  const { source = 0, position = 0 } = usePage((it) => it.scene?.chart.transitions[transition]) ?? {};
  const state = usePage((it) => it.scene?.chart.states[source].path ?? "");
  const share = usePage((it) => find(it.view?.frame?.timers, transition) ?? 0);
  const isSelected = usePage(({ transition }) => transition?.state === state && transition.position === position);
  const isInherited = usePage(({ file }) => {
    const { path = ["states"] } = file?.states[source]?.transitions[position] ?? {};
    return !file?.refusal && !isOwn(path);
  });
  const findings = useFindings(state, position);
  return (
    <button
      type="button"
      className={`transition ${isSelected ? "selected" : ""} ${isInherited ? "inherited" : ""} ${severity(findings)}`}
      style={variables({ share })}
      title={describe(findings)}
      onClick={(event) => {
        if (!isEditor(page())) return;
        event.stopPropagation();
        select([], { state, position });
      }}
    >
      {text}
    </button>
  );
}

function Rows({ rows }: { rows: Row[] }) {
  return rows.map(({ text, transition }, at) =>
    transition === null ? <div key={at}>{text}</div> : <TransitionRow key={at} text={text} transition={transition} />,
  );
}

/** What a transition is dragged from. */
function Port({ drop }: { drop: (state: string) => void }) {
  const start = (event: PointerEvent) => dragLink(event, camera.pointAt(event), drop);
  return usePage(canEdit) && <span className="port nodrag nopan" title="Drag to a state" onPointerDown={start} />;
}

function activity({ view, selected, landing }: Page, { key, number }: Shape): string {
  const flags = {
    active: find(view?.frame?.active, number) !== undefined,
    suspended: find(view?.frame?.suspended, number) !== undefined,
    selected: selected.includes(key),
    landing: landing === key,
    breaks: view?.playback.breakpoints.includes(key),
  };
  return Object.keys(flags)
    .filter((it) => flags[it as keyof typeof flags])
    .join(" ");
}

function State({ shape }: { shape: Shape }) {
  const { key, number, title, rows, children, isRegion } = shape;
  const state = usePage((it) => it.scene?.chart.states[number]);
  const classes = usePage((it) => activity(it, shape));
  const lock = usePage((it) => find(it.view?.frame?.locks, number));
  const count = usePage((it) => it.view?.census?.counts[number]);
  const file = usePage((it) => it.file);
  const findings = useFindings(key);
  const isInherited =
    file && valueAt(file.own, keysOf(key)) === undefined && valueAt(file.whole, keysOf(key)) !== undefined;
  const [isGroup, isParent] = [children.length > 0, (state?.end ?? 0) > number + 1];
  const form = [
    isGroup ? "group" : "leaf",
    isRegion && "region",
    isParent && !isGroup && "folded",
    isInherited && "inherited",
  ];
  return (
    // biome-ignore lint/a11y/useSemanticElements: it has buttons inside it
    <div
      role="button"
      tabIndex={0}
      aria-label={key}
      className={`state ${form.filter(Boolean).join(" ")} ${rows.length > 0 ? "" : "bare"} ${classes}`}
      onKeyDown={(event) => event.key === "Enter" && event.target === event.currentTarget && select([key])}
      onFocus={(event) => event.target.matches(":focus-visible") && camera.reveal([key])}
    >
      <div className="head">
        {state?.type && (
          <span className={`sign ${state.type}`} title={state.type}>
            {SIGNS[state.type]}
          </span>
        )}
        <span className="name">{title}</span>
        {isParent && (
          <button
            type="button"
            className="fold nodrag"
            tabIndex={-1}
            aria-label={`${isGroup ? "Fold" : "Unfold"} ${key}`}
            onClick={() => toggleFold(key)}
          >
            {isGroup ? "−" : "+"}
          </button>
        )}
      </div>
      {rows.length > 0 && (
        <div className="rows">
          <Rows rows={rows} />
        </div>
      )}
      {lock !== undefined && <span className="lock" style={variables({ share: lock })} />}
      {count !== undefined && <span className="count">{count.toLocaleString()}</span>}
      {findings && (
        <span className={`badge ${severity(findings)}`} title={describe(findings)}>
          !
        </span>
      )}
      <Port drop={(target) => target && startTransition(key, target)} />
    </div>
  );
}

const ShapeBox = memo(({ data: { shape } }: NodeProps<ShapeNode>) => {
  if (shape.form === "state") return <State shape={shape} />;
  if (shape.form === "initial") {
    return (
      <div className="initial">
        <Port drop={(target) => target && makeInitial(target, shape.parent)} />
      </div>
    );
  }
  return (
    <div className={`state any ${shape.rows.length > 0 ? "" : "bare"}`}>
      <div className="head">{shape.title}</div>
      {shape.rows.length > 0 && (
        <div className="rows">
          <Rows rows={shape.rows} />
        </div>
      )}
      <Port drop={(target) => target && startTransition(shape.parent, target)} />
    </div>
  );
});

export function isTaken({ view, scene }: Page, { transitions }: Arrow): boolean {
  const [source, target = -1] = view?.frame?.lastMove ?? [];
  return transitions.some((number) => {
    const it = scene?.chart.transitions[number];
    return it?.source === source && it?.targets.includes(target);
  });
}

const Label = memo(({ data: { arrow } }: NodeProps<LabelNode>) => (
  <div className={`label ${usePage((it) => isTaken(it, arrow)) ? "taken" : ""}`}>
    <Rows rows={arrow.rows} />
  </div>
));

export const NODE_TYPES = { shape: ShapeBox, label: Label };
