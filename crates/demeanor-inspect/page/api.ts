import type { Command } from "./types";

type Query = Record<string, string | number | null | undefined>;

export function address(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return `${path}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

async function ask<T>(url: string, options?: RequestInit): Promise<T> {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(await response.text(), { cause: response.status });
  return response.status === 204 ? (undefined as T) : response.json();
}

export function get<T>(path: string, query?: Query): Promise<T> {
  return ask(address(`api/${path}`, query));
}

export function post<T>(path: string, body: unknown): Promise<T> {
  return ask(`api/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
}

/** Gives a function that runs each job once those before it have ended. */
export function inTurn(): <T>(job: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  };
}

const commands = inTurn();

export function send(command: Command): void {
  // A lost connection shows in the next view.
  commands(() => post("do", command)).catch(() => {});
}

export function sleep(milliseconds: number): Promise<undefined> {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}
