// Sends changes to the file, one after another.

import { inTurn, post } from "../api";
import { refresh } from "../poll";
import { type Page, page, update, whileBusy } from "../store";
import type { Deed, Edit, Positions, Problem } from "../types";

interface Outcome {
  errors: Problem[];
  /** The name of a new file. */
  written?: string | null;
}

interface Options {
  positions?: Positions;
  /** What changes on the page if it goes well. */
  along?: Partial<Page>;
  /** Whether only to ask what is wrong with it. */
  isTrial?: boolean;
  /** Whether the caller shows the errors itself. */
  isQuiet?: boolean;
  /** That of the file which it is meant for, if that may not be the latest. */
  revision?: number;
}

const requests = inTurn();
const UNREACHED: Outcome = {
  errors: [{ isError: true, message: "nothing was saved, since the editor does not answer" }],
};

export function request(deed: Deed, { along, isTrial, isQuiet, revision }: Options = {}): Promise<Outcome> {
  const { dragged } = page();
  const answer = requests(async () => {
    const body = { ...deed, isTrial, revision: revision ?? page().file?.revision };
    const sent = post<Outcome>("file", body).catch(() => UNREACHED);
    if (isTrial) return sent;
    const changes = sent.then(({ errors }) => {
      if (errors.length === 0 && deed.do !== "save-test") update({ past: null });
      return (errors.length === 0 && along) || {};
    });
    await refresh(changes).catch(() => {});
    const outcome = await sent;
    update({ notice: outcome.errors.length === 0 || isQuiet ? null : { problems: outcome.errors } });
    if (page().dragged === dragged) update({ dragged: null });
    return outcome;
  });
  return isTrial ? answer : whileBusy(answer);
}

/** Returns what is wrong with the edits. Either all of them are made, or none. */
export async function change(edits: Edit[], options: Options = {}): Promise<Problem[]> {
  return (await request({ do: "edit", edits, positions: options.positions }, options)).errors;
}

export const undo = () => void request({ do: "undo" });
export const redo = () => void request({ do: "redo" });

export async function saveTest(): Promise<void> {
  const { written } = await request({ do: "save-test", frame: page().view?.frame?.id ?? 0 });
  const news = `The run since the last edit is in \`${written}\`, beside the chart. \`demeanor test\` runs it.`;
  if (written) update({ notice: { news } });
}

export async function saveAsYaml(): Promise<void> {
  const { written } = await request({ do: "save-as-yaml" });
  if (written) update({ notice: { news: `You are now editing \`${written}\`. The other file is as it was.` } });
}
