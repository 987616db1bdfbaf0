import { ReactFlowProvider } from "@xyflow/react";
import { createRoot } from "react-dom/client";
import { Canvas } from "./canvas/Canvas";
import { FormPanel } from "./edit/FormPanel";
import { TextPanel } from "./edit/TextPanel";
import { Header } from "./Header";
import { Help, listenToKeys } from "./keys";
import { Alert } from "./notes";
import { listen, poll } from "./poll";
import { Log } from "./run/Log";
import { RunPanel } from "./run/RunPanel";
import { Timeline } from "./run/Timeline";
import { isEditor, usePage } from "./store";
import "./styles/index.css";

function Page() {
  const hasEditor = usePage(isEditor);
  const { form, text, run } = usePage((it) => it.panels);
  return (
    <>
      <Header />
      <div id="work">
        {hasEditor && form && <FormPanel />}
        <main>
          <Alert />
          <ReactFlowProvider>
            <Canvas />
          </ReactFlowProvider>
          <footer>
            <Timeline />
            <Log />
          </footer>
        </main>
        {hasEditor && <TextPanel isShown={text} />}
        {(!hasEditor || run) && <RunPanel />}
      </div>
      <Help />
    </>
  );
}

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
createRoot(document.getElementById("page") ?? document.body).render(<Page />);
listenToKeys();
listen();
poll();
