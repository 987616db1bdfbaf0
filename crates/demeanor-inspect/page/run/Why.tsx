// The chosen state: why it is not active, and what can be done with it.

import { send } from "../api";
import { Note } from "../notes";
import { poke, usePage } from "../store";
import type { Chart, Pair } from "../types";

export function Why({ chart }: { chart: Chart }) {
  const path = usePage((it) => (it.selected.length === 1 ? it.selected[0] : null));
  const state = chart.states.findIndex((it) => it.path === path);
  return (
    <section id="state">
      <h2>Why</h2>
      {path && state > 0 ? (
        <Answer path={path} state={state} />
      ) : (
        <p className="dim">Choose a state to ask why it is not active.</p>
      )}
    </section>
  );
}

function Answer({ path, state }: { path: string; state: number }) {
  const secondsIn = (states?: Pair[]) => states?.find(([it]) => it === state)?.[1].toFixed(1);
  const active = usePage((it) => secondsIn(it.view?.frame?.active));
  const suspended = usePage((it) => secondsIn(it.view?.frame?.suspended));
  const answers = usePage((it) => it.view?.frame?.why) ?? [];
  const hasBreakpoint = usePage((it) => it.view?.playback.breakpoints.includes(path) ?? false);
  const hasAgents = usePage((it) => Boolean(it.view?.census?.counts[state]));
  const ask = (verb: string) => () => poke({ do: verb, state: `/${path}` });
  return (
    <>
      <strong>{path}</strong>
      <div className="cluster">
        <label className="grow">
          <input
            type="checkbox"
            checked={hasBreakpoint}
            onChange={() => send({ do: "breakpoint", state: path, on: !hasBreakpoint })}
          />
          Break on entry
        </label>
        <button type="button" onClick={ask("goto")}>
          Go there
        </button>
        <button type="button" title="Go there, and suspend what it replaces" onClick={ask("push")}>
          Push
        </button>
        {hasAgents && (
          <button type="button" onClick={ask("follow")}>
            Follow one
          </button>
        )}
      </div>
      <div id="why">
        {active && <p>Active for {active} s.</p>}
        {suspended && <p>Suspended after {suspended} s. A pop resumes it.</p>}
        {!active && !suspended && answers.length === 0 && <p className="dim">No transition leads straight to it.</p>}
        {(active || suspended ? [] : answers).map(({ transition, obstacles }, at) => (
          <Note
            key={at}
            kind={obstacles.length > 0 ? "" : "open"}
            lines={obstacles.length > 0 ? obstacles : ["nothing is in its way"]}
          >
            <code>{transition}</code>
          </Note>
        ))}
      </div>
    </>
  );
}
