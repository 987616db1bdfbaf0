import { useLayoutEffect, useRef, useState } from "react";
import { lookAt, usePage } from "../store";
import type { LogEntry } from "../types";

const NONE: LogEntry[] = [];

/** It follows the frame on show, and stands still from when it is scrolled up until it is at its end again. */
export function Log() {
  const latest = usePage((it) => it.view?.frame?.log ?? NONE);
  const [read, setRead] = useState<LogEntry[] | null>(null);
  const log = read ?? latest;
  const past = usePage(({ view }) => log.findLastIndex((entry) => entry.frame <= (view?.frame?.id ?? 0)) + 1);
  const [list, followedTo] = [useRef<HTMLDivElement>(null), useRef(0)];

  useLayoutEffect(() => {
    const [element, row] = [list.current, list.current?.children[Math.min(past + 1, log.length - 1)]];
    if (read || !element || !(row instanceof HTMLElement)) return;
    element.scrollTop = row.offsetTop + row.offsetHeight + 6 - element.clientHeight;
    followedTo.current = element.scrollTop;
  }, [log, past, read, list, followedTo]);

  const onScroll = () => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = list.current ?? {};
    const isAtEnd = scrollHeight - scrollTop - clientHeight < 2;
    setRead(isAtEnd || (!read && Math.abs(scrollTop - followedTo.current) < 2) ? null : log);
  };
  return (
    <section id="log" aria-label="Log">
      <div ref={list} onScroll={onScroll}>
        {log.map(({ frame, time, verb, subject }, at) => (
          // The slider reaches the same frames from the keyboard.
          <button
            key={at}
            type="button"
            tabIndex={-1}
            className={at < past ? "" : "future"}
            onClick={() => lookAt({ frame })}
          >
            <span className="dim">{time.toFixed(2)}</span> <span className={verb}>{verb}</span> <span>{subject}</span>
          </button>
        ))}
      </div>
      {read && (
        <button type="button" className="follow" onClick={() => setRead(null)}>
          Follow
        </button>
      )}
    </section>
  );
}
