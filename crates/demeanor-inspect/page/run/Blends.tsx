// Each blend's space: its points, as large as their weights, and where its inputs stand.

import { colour, Section, variables } from "../notes";
import { usePage } from "../store";
import type { Blend, Chart } from "../types";

const WIDTH = 298;
const MARGIN = { x: 44, y: 30 };
const LONGEST_NAME = 14;
const LETTER = { width: 6.5, height: 14 };

export function Blends({ chart }: { chart: Chart }) {
  const blends = usePage((it) => it.view?.frame?.blends);
  if (!blends?.length) return null;
  return (
    <Section id="blends" title="Blend">
      {blends.map((blend, at) => (
        <div key={at}>
          <div className="row">
            <span>{chart.states[blend.state]?.path}</span>
            <span className="mono dim">
              {blend.inputs.map(([name, value]) => `${name} = ${value?.toFixed(2) ?? "?"}`).join(", ")}
            </span>
          </div>
          <Space chart={chart} blend={blend} />
        </div>
      ))}
    </Section>
  );
}

function Space({ chart, blend: { inputs, points } }: { chart: Chart; blend: Blend }) {
  const height = inputs.length > 1 ? 220 : 76;
  const along = (axis: number) => points.map((it) => it.at[axis]);
  const x = scale(along(0), MARGIN.x, WIDTH - MARGIN.x);
  const y = scale(along(1), height - MARGIN.y - 8, MARGIN.y - 8);
  const heaviestFirst = points.toSorted((a, b) => b.weight - a.weight);
  const names = labels(heaviestFirst.map(({ at, name, weight }) => ({ x: x(at[0]), y: y(at[1]) + 27, name, weight })));
  const paint = (name: string) => (chart.clips.includes(name) ? colour(chart.clips.indexOf(name)) : "var(--line)");
  return (
    <svg className="blend" viewBox={`0 0 ${WIDTH} ${height}`} role="img" aria-label="Blend space">
      <line x1={12} x2={WIDTH - 12} y1={y(0)} y2={y(0)} />
      {inputs.length > 1 && <line x1={x(0)} x2={x(0)} y1={8} y2={height - 8} />}
      {heaviestFirst.map(({ at, name, weight }) => (
        <g key={String(at)} style={variables({ colour: paint(name) })}>
          <title>{`${name} at ${at.slice(0, inputs.length).join(", ")}: ${weight.toFixed(2)}`}</title>
          <circle className="weight" cx={x(at[0])} cy={y(at[1])} r={16 * Math.sqrt(weight)} />
          <circle cx={x(at[0])} cy={y(at[1])} r={3} />
        </g>
      ))}
      {names.map(({ x, y, name, weight }, at) => (
        <text key={at} x={x} y={y} className={weight > 0 ? "weighted" : ""}>
          {name}
        </text>
      ))}
      <circle className="here" cx={x(inputs[0][1] ?? 0)} cy={y(inputs[1]?.[1] ?? 0)} r={6} />
    </svg>
  );
}

interface Label {
  x: number;
  y: number;
  name: string;
  weight: number;
}

/** Names each point, unless an earlier name is in the way. */
function labels(points: Label[]): Label[] {
  const placed: Label[] = [];
  const reach = (it: Label) => (it.name.length * LETTER.width) / 2;
  for (const point of points) {
    const own = {
      ...point,
      name: point.name.length > LONGEST_NAME ? `…${point.name.slice(1 - LONGEST_NAME)}` : point.name,
    };
    const isInTheWay = (it: Label) =>
      Math.abs(it.x - own.x) < reach(it) + reach(own) && Math.abs(it.y - own.y) < LETTER.height;
    if (!placed.some(isInTheWay)) placed.push(own);
  }
  return placed;
}

/** Maps the range of `values` onto `from` to `to`. What lies beyond stays just outside that. */
function scale(values: number[], from: number, to: number): (value: number) => number {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => {
    const share = high > low ? (value - low) / (high - low) : 0.5;
    return from + (to - from) * Math.min(Math.max(share, -0.08), 1.08);
  };
}
