// The history: a lane of states for each region.

import { memo, useMemo, useState } from "react";
import { send } from "../api";
import { colour, variables } from "../notes";
import { nameOf } from "../paths";
import { lookAt, page, update, usePage } from "../store";

function backToNow(): void {
  update({ past: null });
  if (!page().view?.playback.isHeeded) send({ do: "run" });
}

export function Timeline() {
  const frame = usePage((it) => it.view?.frame);
  const isInPast = usePage((it) => it.past !== null);
  // The slider would jump back until the view has followed it.
  const asked = usePage((it) => it.past?.position);
  const [held, hold] = useState<number | null>(null);
  if (!frame) return <section id="timeline" />;
  return (
    <section id="timeline">
      <div className="cluster">
        <h2>Timeline</h2>
        <span className="mono dim">{`${frame.span[0].toFixed(1)} – ${frame.span[1].toFixed(1)} s`}</span>
        {isInPast && (
          <button type="button" className="end" onClick={backToNow}>
            Back to now
          </button>
        )}
      </div>
      <div id="track">
        <div id="lanes" style={variables({ frames: frame.frames })}>
          <Lanes />
          <input
            type="range"
            id="scrub"
            aria-label="Frame"
            aria-valuetext={`${frame.time.toFixed(2)} seconds`}
            max={frame.frames - 1}
            value={held ?? asked ?? frame.position}
            onPointerUp={() => hold(null)}
            onChange={({ target }) => {
              if (target.matches(":active")) hold(target.valueAsNumber);
              lookAt({ position: target.valueAsNumber });
            }}
          />
        </div>
      </div>
    </section>
  );
}

const Lanes = memo(() => {
  const lanes = usePage((it) => it.view?.frame?.lanes) ?? [];
  const actions = usePage((it) => it.view?.frame?.actions) ?? [];
  const states = usePage((it) => it.chart?.states);
  const numbers = useMemo(() => new Map(states?.map((it, number) => [it.path, number])), [states]);
  return (
    <>
      {lanes.map(([region, spans]) => (
        <div key={region} className="lane">
          {spans.map(([id, from, leaf], at) => {
            const place = { from, to: spans[at + 1]?.[1] ?? "var(--frames)", colour: colour(numbers.get(leaf) ?? 0) };
            return (
              leaf && (
                <span key={id} style={variables(place)}>
                  {nameOf(leaf)}
                </span>
              )
            );
          })}
        </div>
      ))}
      <div className="lane actions">
        {actions.map((from) => (
          <span key={from} style={variables({ from })} />
        ))}
      </div>
    </>
  );
});
