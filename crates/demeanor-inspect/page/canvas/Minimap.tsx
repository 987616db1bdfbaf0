// The whole chart, small. It is two paths, since xyflow's has an element for each box, which slows a large chart's edits.

import { type PointerEvent, useMemo } from "react";
import { usePage } from "../store";
import { placed } from "./arrange";
import { camera, useSight } from "./camera";
import { type Rect, union } from "./geometry";

const outline = ({ x, y, width, height }: Rect) => `M${x} ${y}h${width}v${height}h${-width}z`;

function follow({ buttons, clientX, clientY, currentTarget, pointerId }: PointerEvent<SVGSVGElement>): void {
  if (buttons !== 1) return;
  currentTarget.setPointerCapture(pointerId);
  camera.goTo(new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse()));
}

export function Minimap() {
  const [scene, { rects }, sight] = [usePage((it) => it.scene), usePage(placed), useSight()];
  const { all, parents, leaves } = useMemo(() => {
    const states = [...(scene?.shapes.values() ?? [])].filter((it) => it.form === "state");
    const pathOf = (isParent: boolean) =>
      states
        .flatMap((it) => (it.children.length > 0 === isParent && rects.get(it.key)) || [])
        .map(outline)
        .join("");
    return { all: union([...rects.values()]), parents: pathOf(true), leaves: pathOf(false) };
  }, [scene, rects]);
  return (
    <svg
      id="minimap"
      role="img"
      aria-label="Minimap"
      viewBox={`${all.x} ${all.y} ${all.width} ${all.height}`}
      onPointerDown={follow}
      onPointerMove={follow}
    >
      <path className="parents" d={parents} />
      <path className="leaves" d={leaves} />
      <path className="sight" d={outline(sight)} />
    </svg>
  );
}
