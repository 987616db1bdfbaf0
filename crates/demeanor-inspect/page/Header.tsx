import { useEffect } from "react";
import { address, send } from "./api";
import { redo, saveTest, undo } from "./edit/changes";
import { isEditor, type Page, type Panel, poke, select, showPanel, toggleRun, update, usePage } from "./store";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const PANELS: [Panel, string][] = [
  ["form", "Form"],
  ["text", "Text"],
  ["run", "Controls"],
];

function status({ view, past, trouble }: Page): string {
  if (trouble) return trouble;
  if (!view?.frame) return "Waiting for the game";
  if (view.playback.hit === view.frame.id) return "At a breakpoint";
  if (past) return "In the past";
  if (view.selected !== null && !view.names.includes(view.selected)) return "The game no longer has this machine";
  return view.frame.isFinished ? "Finished" : "";
}

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = localStorage.theme = isDark ? "light" : "dark";
}

export function Header() {
  const hasEditor = usePage(isEditor);
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width="20" height="20" />
        <span>Demeanor</span>
      </h1>
      <MachineChoice />
      <Transport />
      <Status />
      <div className="cluster end">
        {hasEditor && <EditorButtons />}
        <Exports />
        <button type="button" aria-label="Keys" title="Keys (?)" onClick={() => update({ isHelpShown: true })}>
          ?
        </button>
        <button type="button" aria-label="Switch between light and dark" onClick={toggleTheme}>
          ◐
        </button>
      </div>
    </header>
  );
}

function MachineChoice() {
  const names = usePage((it) => it.view?.names) ?? [];
  const selected = usePage((it) => it.view?.selected);
  const isPlay = usePage((it) => it.view?.isPlay);
  const name = usePage((it) => (isPlay && it.file?.name) || selected);
  useEffect(() => {
    document.title = name ? `${name} – Demeanor` : "Demeanor";
  }, [name]);
  if (isPlay) return <span id="machine">{name}</span>;

  const choose = (name: string) => {
    select([]);
    poke({ do: "select", name });
  };
  const choices = [...new Set([...names, ...(name ? [name] : [])])];
  return (
    <select id="machine" aria-label="Machine" value={name ?? ""} onChange={(event) => choose(event.target.value)}>
      {choices.sort(new Intl.Collator(undefined, { numeric: true }).compare).map((it) => (
        <option key={it} value={it}>
          {it}
        </option>
      ))}
    </select>
  );
}

function Transport() {
  const playback = usePage((it) => it.view?.playback);
  const isPlay = usePage((it) => it.view?.isPlay);
  const resumes = usePage((it) => isPlay && it.past !== null);
  if (!playback?.isHeeded) return null;
  return (
    <div className="cluster">
      <button type="button" className="primary" title="Space" onClick={toggleRun}>
        {!playback.isPaused ? "Pause" : resumes ? "Resume from here" : "Run"}
      </button>
      <button type="button" title="One frame (.)" onClick={() => poke({ do: "step" })}>
        Step
      </button>
      {isPlay && (
        <button type="button" onClick={() => poke({ do: "restart" })}>
          Restart
        </button>
      )}
      <select
        aria-label="Speed"
        value={SPEEDS.find((it) => Math.abs(it - playback.speed) < 0.001)}
        onChange={(event) => send({ do: "speed", speed: Number(event.target.value) })}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
    </div>
  );
}

function Status() {
  const clock = usePage((it) => it.view?.frame?.time.toFixed(2));
  return (
    <div id="now">
      <span id="clock" className="mono">
        {clock && `${clock} s`}
      </span>
      <span id="status" role="status">
        {usePage(status)}
      </span>
    </div>
  );
}

function EditorButtons() {
  const file = usePage((it) => it.file);
  const panels = usePage((it) => it.panels);
  return (
    <>
      <button type="button" aria-label="Undo" title="Undo (Ctrl+Z)" disabled={!file?.canUndo} onClick={undo}>
        ↶
      </button>
      <button type="button" aria-label="Redo" title="Redo (Ctrl+Y)" disabled={!file?.canRedo} onClick={redo}>
        ↷
      </button>
      <div className="segments">
        {PANELS.map(([panel, name]) => (
          <button
            key={panel}
            type="button"
            aria-pressed={panels[panel]}
            onClick={() => showPanel(panel, !panels[panel])}
          >
            {name}
          </button>
        ))}
      </div>
    </>
  );
}

function Exports() {
  const frame = usePage((it) => it.past && it.view?.frame?.id);
  const isCrowd = usePage((it) => it.view?.census != null);
  const isPlay = usePage((it) => it.view?.isPlay);
  const hasEditor = usePage(isEditor);
  return (
    <>
      {!isCrowd && hasEditor && (
        <button type="button" onClick={saveTest}>
          Save as test
        </button>
      )}
      {!isCrowd && !hasEditor && (
        <a className="button" href={address("history.script", { frame })} download="history.script">
          Export script
        </a>
      )}
      {!isPlay && !hasEditor && (
        <a className="button" href={address("chart.yaml", { frame })} download="chart.yaml">
          Export chart
        </a>
      )}
    </>
  );
}
