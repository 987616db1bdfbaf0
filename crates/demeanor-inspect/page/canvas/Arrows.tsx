// The lines between the boxes.

import { ViewportPortal } from "@xyflow/react";
import { memo } from "react";
import { repoint, setSource } from "../edit/commands";
import { canEdit, isEditor, type Page, page, select, usePage } from "../store";
import { type Placed, placed } from "./arrange";
import { MOST_DRAWN, useSight } from "./camera";
import { along, around, centre, curve, type Line, midway, overlap, union } from "./geometry";
import { dragLink } from "./gestures";
import { isTaken } from "./nodes";
import type { Arrow } from "./scene";

function lineOf(arrow: Pick<Arrow, "key" | "from" | "to">, { rects, routes }: Placed): Line | null {
  const [from, to, label] = [arrow.from, arrow.to, arrow.key].map((key) => rects.get(key));
  if (!from || !to) return null;
  const middle = midway(from, to);
  return (
    along(routes?.get(arrow.key) ?? []) ??
    curve(from, to, label ? centre(label) : { ...middle, x: middle.x + (from === to ? 40 : 0) })
  );
}

function refOf({ scene }: Page, number: number) {
  const it = scene?.chart.transitions[number];
  return it && { state: scene.chart.states[it.source].path, position: it.position };
}

function isSelected(it: Page, arrow: Arrow): boolean {
  const is = (ref: ReturnType<typeof refOf>) =>
    ref?.state === it.transition?.state && ref?.position === it.transition?.position;
  return it.transition !== null && arrow.transitions.some((number) => is(refOf(it, number)));
}

function Stroke({ path, end, angle }: Omit<Line, "start">) {
  return (
    <>
      <path className="line" d={path} />
      <path className="tip" d="M1 0L-8 4.5V-4.5Z" transform={`translate(${end.x} ${end.y}) rotate(${angle})`} />
    </>
  );
}

const ArrowLine = memo(
  ({ arrow, line }: { arrow: Arrow; line: Line }) => {
    const classes = usePage((it) => `${isTaken(it, arrow) ? "taken" : ""} ${isSelected(it, arrow) ? "selected" : ""}`);
    const choose = () => isEditor(page()) && select([], refOf(page(), arrow.transitions[0]));
    return (
      <g className={`arrow ${arrow.isForced ? "forced" : ""} ${classes}`}>
        <Stroke {...line} />
        {/* biome-ignore lint/a11y/noStaticElementInteractions: its label is the button for the keyboard */}
        <path className="reach" d={line.path} onClick={choose} />
      </g>
    );
  },
  (old, fresh) => old.arrow === fresh.arrow && old.line.path === fresh.line.path,
);

/** The ends of the chosen transition, which can be dragged to other states. */
function Ends({ arrow, line: { start, end } }: { arrow: Arrow; line: Line }) {
  return (
    <>
      <circle
        className="end source nopan"
        cx={start.x}
        cy={start.y}
        r={6}
        onPointerDown={(it) => dragLink(it, end, setSource)}
      />
      <circle
        className="end target nopan"
        cx={end.x}
        cy={end.y}
        r={6}
        onPointerDown={(it) => dragLink(it, start, (state) => state && repoint(arrow.to, state))}
      />
    </>
  );
}

export function Arrows() {
  const arrows = usePage((it) => it.scene?.arrows);
  const [places, sight] = [usePage(placed), useSight()];
  // A line may swing out beyond its ends.
  const near = around(centre(sight), [3 * sight.width, 3 * sight.height]);
  const isNear = ({ from, to, key }: Arrow) =>
    overlap(near, union([from, to, key].flatMap((it) => places.rects.get(it) ?? [])));
  const shown = arrows && arrows.length > MOST_DRAWN ? arrows.filter(isNear) : arrows;
  return (
    <ViewportPortal>
      <svg className="arrows" aria-hidden="true">
        {shown?.map((arrow) => {
          const line = lineOf(arrow, places);
          return line && <ArrowLine key={arrow.key} arrow={arrow} line={line} />;
        })}
      </svg>
      <Overlay places={places} />
    </ViewportPortal>
  );
}

function Overlay({ places }: { places: Placed }) {
  const link = usePage((it) => it.link);
  const chosen = usePage(
    (it) => it.transition && canEdit(it) && it.scene?.arrows.find((arrow) => isSelected(it, arrow)),
  );
  const [from, to] = [usePage((it) => it.transition?.state), usePage((it) => it.newTarget)];
  const line = chosen && lineOf(chosen, places);
  const sketch = link
    ? along([link.from, link.to].map(({ x, y }) => [x, y]))
    : from && to && lineOf({ key: "", from, to }, places);
  return (
    <svg className="arrows overlay" aria-hidden="true">
      {sketch && (
        <g className="arrow selected sketch">
          <Stroke {...sketch} />
        </g>
      )}
      {chosen && line && !link && <Ends arrow={chosen} line={line} />}
    </svg>
  );
}
