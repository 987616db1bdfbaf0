// What can be done to the running machine, and what it tells.

import { choose } from "../canvas/gestures";
import { Input } from "../Input";
import { colour, Problems, Section, variables } from "../notes";
import { poke, usePage } from "../store";
import type { Chart } from "../types";
import { Blends } from "./Blends";
import { Controls } from "./Controls";
import { Why } from "./Why";

/** A large chart may have thousands. */
const MOST_ROWS = 100;

/** What has a fixed height comes first, so that no button moves between two clicks. */
export function RunPanel() {
  const chart = usePage((it) => it.chart);
  if (!chart) return <aside id="run" />;
  return (
    <aside id="run" aria-label="Controls">
      <div className="scroll">
        <Controls chart={chart} />
        <Crowd chart={chart} />
        <Suspended chart={chart} />
        <Trees chart={chart} />
        <Blends chart={chart} />
        <Clips chart={chart} />
        <Findings />
      </div>
      <Why chart={chart} />
    </aside>
  );
}

function Meter({ name, figure, share, paint }: { name: string; figure: string; share: number; paint: string }) {
  return (
    <div className="row">
      <span>{name}</span>
      <span className="mono dim">{figure}</span>
      <span className="meter" style={variables({ share: `${100 * share}%`, colour: paint })} />
    </div>
  );
}

function Crowd({ chart }: { chart: Chart }) {
  const census = usePage((it) => it.view?.census);
  if (!census) return null;
  const rows = chart.states.map(({ path }, state) => ({ path, count: census.counts[state] ?? 0 })).slice(1);
  return (
    <Section id="crowd" title="Crowd">
      <div className="row">
        <span>{census.agents.toLocaleString()} agents, following</span>
        <Input
          label="Agent to follow"
          className="number"
          value={String(census.followed ?? "")}
          onEnter={(index) => poke({ do: "follow", index })}
        />
      </div>
      <div>
        {(rows.length > MOST_ROWS ? rows.filter((it) => it.count > 0).slice(0, MOST_ROWS) : rows).map(
          ({ path, count }) => (
            <Meter
              key={path}
              name={path}
              figure={count.toLocaleString()}
              share={count / (census.agents || 1)}
              paint="var(--accent)"
            />
          ),
        )}
      </div>
    </Section>
  );
}

function Suspended({ chart }: { chart: Chart }) {
  const suspended = usePage((it) => it.view?.frame?.suspended);
  if (!suspended?.length) return null;
  return (
    <Section id="suspended" title="Suspended">
      {suspended.map(([state, seconds]) => (
        <div key={state} className="row">
          <span>{chart.states[state]?.path}</span>
          <span className="mono dim">{seconds.toFixed(1)} s</span>
        </div>
      ))}
      <div className="cluster">
        <button type="button" onClick={() => poke({ do: "pop" })}>
          Pop
        </button>
      </div>
    </Section>
  );
}

function Trees({ chart }: { chart: Chart }) {
  const trees = usePage((it) => it.view?.frame?.trees);
  const tasks = usePage((it) => it.view?.frame?.tasks);
  if (!trees?.length) return null;
  return (
    <Section id="trees" title="Tree">
      {trees.map(([state, statuses]) => (
        <div key={state}>
          <p>{chart.states[state]?.path}</p>
          {chart.states[state]?.nodes.map(({ depth, kind, value }, at) => {
            const task = tasks?.find((name) => value === name || value.startsWith(`${name}(`));
            const ends = kind === "task" && statuses[at] === "running" && task ? [true, false] : [];
            return (
              <div key={at} className={`row node ${statuses[at]}`} style={variables({ depth })}>
                <span className="mono" title={statuses[at]}>{`${kind} ${value}`}</span>
                {ends.map((succeeded) => (
                  <button key={String(succeeded)} type="button" onClick={() => poke({ do: "finish", task, succeeded })}>
                    {succeeded ? "Succeed" : "Fail"}
                  </button>
                ))}
              </div>
            );
          })}
        </div>
      ))}
    </Section>
  );
}

function Clips({ chart }: { chart: Chart }) {
  const plot = usePage((it) => it.view?.frame?.plot);
  const clips = usePage((it) => it.view?.frame?.clips) ?? [];
  if (!plot?.length) return null;
  const weightOf = (clip: number) => {
    const playing = clips.filter((it) => it.clip === clip);
    return playing.filter((it) => it.layer === playing[0].layer).reduce((sum, it) => sum + it.weight, 0);
  };
  return (
    <Section id="clips" title="Clip weights">
      <svg
        id="plot"
        viewBox={`0 -10 ${Math.max(plot[0][1].length - 1, 1)} 120`}
        preserveAspectRatio="none"
        aria-hidden="true"
      >
        {plot.map(([clip, percents]) => (
          <polyline key={clip} points={percents.map((it, at) => `${at},${100 - it}`).join(" ")} stroke={colour(clip)} />
        ))}
      </svg>
      <div>
        {plot.map(([clip]) => (
          <Meter
            key={clip}
            name={chart.clips[clip]}
            figure={weightOf(clip).toFixed(2)}
            share={weightOf(clip)}
            paint={colour(clip)}
          />
        ))}
      </div>
    </Section>
  );
}

function Findings() {
  const findings = usePage((it) => it.findings);
  const losses = usePage((it) => it.view?.losses) ?? [];
  return (
    <>
      {losses.length > 0 && (
        <Section id="losses" title="Not kept by the last load or edit">
          <Problems problems={losses.slice(0, MOST_ROWS).map((message) => ({ isError: false, message }))} />
        </Section>
      )}
      {findings.length > 0 && (
        <Section id="problems" title="Findings">
          {findings.slice(0, MOST_ROWS).map((it, at) => (
            <button key={at} type="button" className="plain" onClick={() => choose(it.state ?? "", it.position)}>
              <Problems problems={[it]} hasPlaces />
            </button>
          ))}
          {findings.length > MOST_ROWS && <p className="dim">… and {findings.length - MOST_ROWS} more</p>}
        </Section>
      )}
    </>
  );
}
