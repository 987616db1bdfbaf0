import { Background, type OnNodesChange, ReactFlow, useReactFlow } from "@xyflow/react";
import { type MouseEvent, useEffect, useMemo, useRef } from "react";
import { startState } from "../edit/commands";
import { Notice } from "../notes";
import { isSame } from "../paths";
import { canEdit, page, select, usePage } from "../store";
import { Arrows } from "./Arrows";
import { type Placed, placed } from "./arrange";
import { activeLeaves, camera, MOST_DRAWN, ZOOMS } from "./camera";
import { Drag, stateAt } from "./gestures";
import { Minimap } from "./Minimap";
import { type LabelNode, NODE_TYPES, type ShapeNode } from "./nodes";
import type { Scene } from "./scene";
import { Toolbar, ZoomButtons } from "./Toolbar";

type Box = ShapeNode | LabelNode;

/** The camera follows the active state unless it was moved this recently. */
const FOLLOWS_AFTER_MS = 4000;
const LAYERS = { leaf: 200, label: 300 };

function boxesOf(scene: Scene, { rects }: Placed, selected: string[], draggable: boolean): Box[] {
  const shapes = [...scene.shapes.values()].map(
    (shape): Omit<ShapeNode, "position"> => ({
      id: shape.key,
      type: "shape",
      data: { shape },
      selectable: shape.form === "state",
      selected: selected.includes(shape.key),
      // A parent's inside is canvas, to pan and to add states in.
      className: shape.children.length > 0 ? "hollow" : "",
      zIndex: shape.children.length > 0 ? shape.key.split("/").length : LAYERS.leaf,
    }),
  );
  const labels = scene.arrows.map(
    (arrow): Omit<LabelNode, "position"> => ({
      id: arrow.key,
      type: "label",
      data: { arrow },
      selectable: false,
      zIndex: LAYERS.label,
    }),
  );
  return [...shapes, ...labels].flatMap((box) => {
    const rect = rects.get(box.id);
    if (!rect) return [];
    const { x, y, width, height } = rect;
    return [{ ...box, position: { x, y }, width, height, measured: { width, height }, handles: [], draggable }];
  });
}

/** Keeps each box that has not changed, so that a drag draws only what it moves. */
function useBoxes(): Box[] {
  const [scene, places] = [usePage((it) => it.scene), usePage(placed)];
  const [selected, draggable] = [usePage((it) => it.selected), usePage(canEdit)];
  const known = useRef(new Map<string, Box>());
  return useMemo(() => {
    const subject = (box: Box) => (box.type === "shape" ? box.data.shape : box.data.arrow);
    const looks = (it: Box) => [it.position.x, it.position.y, it.width, it.height, it.selected, it.draggable].join();
    const boxes = (scene ? boxesOf(scene, places, selected, draggable) : []).map((box) => {
      const old = known.current.get(box.id);
      if (!old || (subject(old) !== subject(box) && !isSame(old.data, box.data))) return box;
      return looks(old) === looks(box) ? old : ({ ...box, data: old.data } as Box);
    });
    known.current = new Map(boxes.map((box) => [box.id, box]));
    return boxes;
  }, [scene, places, selected, draggable]);
}

/** Keeps what matters in view, for as long as nobody moves the camera. */
function useCamera(element: React.RefObject<HTMLDivElement | null>): void {
  const flow = useReactFlow();
  useEffect(() => {
    Object.assign(camera, { flow, element: element.current });
    const keepInView = () => {
      if (camera.movedAt === null) camera.frame();
      else camera.reveal(page().selected.length > 0 ? page().selected : activeLeaves());
    };
    const observer = new ResizeObserver(() => requestAnimationFrame(keepInView));
    if (element.current) observer.observe(element.current);
    let leaves: string[] = [];
    const unsubscribe = usePage.subscribe((now, before) => {
      if (now.view?.selected !== before.view?.selected) camera.movedAt = null;
      const [was, isBusy] = [leaves, now.dragged || now.link || now.naming];
      leaves = activeLeaves();
      if (isBusy) return;
      const isLeftAlone = camera.movedAt === null || performance.now() - camera.movedAt > FOLLOWS_AFTER_MS;
      if (now.layout !== before.layout || now.scene !== before.scene) {
        if (camera.movedAt === null) camera.frame();
        else camera.reveal(now.selected);
      } else if (
        isLeftAlone &&
        !isSame(was, leaves) &&
        !(canEdit(now) && (now.selected.length > 0 || now.transition))
      ) {
        camera.reveal(leaves.filter((it) => !was.includes(it)));
      }
    });
    return () => {
      observer.disconnect();
      unsubscribe();
    };
  }, [flow, element]);
}

const onNodesChange: OnNodesChange<Box> = (changes) => {
  const selected = new Set(page().selected);
  const picks = changes.getByType("select");
  for (const { id, selected: isSelected } of picks) {
    if (isSelected) selected.add(id);
    else selected.delete(id);
  }
  if (picks.length > 0) select([...selected], selected.size > 0 ? null : page().transition);
};

function onDoubleClick(event: MouseEvent): void {
  if (!canEdit(page()) || !(event.target instanceof Element)) return;
  if (event.target.matches(".react-flow__pane")) startState(stateAt(camera.pointAt(event)), camera.pointAt(event));
  else if (event.target.closest(".head")) document.querySelector<HTMLInputElement>("#form [aria-label=Name]")?.select();
}

const pointOf = (event: globalThis.MouseEvent | TouchEvent) =>
  camera.pointAt("touches" in event ? event.touches[0] : event);
const noteMove = (event: unknown) => event && Object.assign(camera, { movedAt: performance.now() });

export function Canvas() {
  const boxes = useBoxes();
  const [element, drag] = [useRef<HTMLDivElement>(null), useRef<Drag>(null)];
  const isLandingOnRoot = usePage((it) => it.landing === "" && it.dragged !== null);
  useCamera(element);
  return (
    <div id="stage" aria-busy={usePage((it) => it.pending > 0)}>
      <div id="canvas" ref={element} className={isLandingOnRoot ? "landing" : ""}>
        <ReactFlow<Box>
          nodes={boxes}
          nodeTypes={NODE_TYPES}
          onNodesChange={onNodesChange}
          onNodeDragStart={(event, _, dragged) => {
            noteMove(event);
            drag.current = new Drag(
              dragged.map((it) => it.id),
              pointOf(event),
            );
          }}
          onNodeDrag={(event) => drag.current?.move(pointOf(event))}
          onNodeDragStop={() => drag.current?.drop()}
          // A field counts what is typed in it when it is left.
          onPointerDownCapture={() => document.activeElement instanceof HTMLElement && document.activeElement.blur()}
          onPaneClick={() => select([])}
          onDoubleClick={onDoubleClick}
          onMove={noteMove}
          minZoom={ZOOMS.least}
          maxZoom={ZOOMS.most}
          nodeDragThreshold={3}
          onlyRenderVisibleElements={boxes.length > MOST_DRAWN}
          zIndexMode="manual"
          elevateNodesOnSelect={false}
          nodesFocusable={false}
          zoomOnDoubleClick={false}
          deleteKeyCode={null}
          panActivationKeyCode={null}
          multiSelectionKeyCode={["Shift", "Control", "Meta"]}
          attributionPosition="bottom-left"
        >
          <Background gap={20} />
          <Arrows />
          <Minimap />
        </ReactFlow>
      </div>
      <Toolbar />
      <ZoomButtons />
      <Notice />
    </div>
  );
}
