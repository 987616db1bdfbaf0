// What floats over the canvas.

import { change } from "../edit/changes";
import { addState, startState } from "../edit/commands";
import { Input, oneOf } from "../Input";
import { canEdit, page, update, usePage } from "../store";
import { camera } from "./camera";
import { choose } from "./gestures";

function find(path: string): void {
  if (!page().chart?.states.some((it) => it.path === path)) return;
  choose(path);
  document.getElementById("search")?.blur();
}

export function Toolbar() {
  const states = usePage((it) => it.chart?.states) ?? [];
  const isEditable = usePage(canEdit);
  const isManual = usePage((it) => Object.keys(it.file?.positions ?? {}).length > 0);
  return (
    <>
      <div className="cluster" id="tools">
        {isEditable && (
          <button type="button" className="primary" title="Or double-click the canvas (N)" onClick={() => startState()}>
            Add state
          </button>
        )}
        <Input
          id="search"
          label="Search"
          placeholder="Search states  /"
          value=""
          onEnter={find}
          suggest={oneOf(states.slice(1).map((it) => it.path))}
          needsEnter
          picks
        />
        {isEditable && isManual && (
          <button type="button" title="Go back to the automatic layout" onClick={() => change([], { positions: {} })}>
            Tidy
          </button>
        )}
      </div>
      <Naming />
    </>
  );
}

/** A state has its name before it is in the file, so that it gets no `formerly`. */
function Naming() {
  const naming = usePage((it) => it.naming);
  if (!naming) return null;
  const [at, stage] = [
    naming.at && camera.flow?.flowToScreenPosition(naming.at),
    camera.element?.getBoundingClientRect(),
  ];
  const place =
    at && stage ? { left: Math.min(at.x - stage.x, stage.width - 200), top: at.y - stage.y } : { left: 12, top: 48 };
  const end = () => update({ naming: null });
  return (
    <div id="naming" style={place}>
      <Input
        label="New state"
        placeholder={naming.around ? "Name of the new parent" : "Name of the new state"}
        value=""
        onEnter={(name) => {
          end();
          if (name.trim()) addState(name.trim(), naming);
        }}
        onLeave={end}
        takesFocus
      />
    </div>
  );
}

export function ZoomButtons() {
  return (
    <div className="cluster" id="zoom">
      <button type="button" aria-label="Zoom out" onClick={() => camera.zoomBy(0.8)}>
        −
      </button>
      <button type="button" aria-label="Zoom in" onClick={() => camera.zoomBy(1.25)}>
        +
      </button>
      <button type="button" onClick={() => camera.fit()}>
        Fit
      </button>
      <button type="button" onClick={() => camera.showActive()}>
        Active
      </button>
    </div>
  );
}
