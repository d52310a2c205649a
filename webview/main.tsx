import { type JSX, render } from "preact";
import { useState } from "preact/hooks";
import { Timeline } from "./activity";
import { Annotations, openAnnotations } from "./annotations";
import { Browsers } from "./browsers";
import { Gallery } from "./gallery/gallery";
import { host, type Model, useModel } from "./host";
import { Icon } from "./parts";
import { Replays } from "./replays";

const SECTIONS: { name: string; icon: string; show: (model: Model) => JSX.Element | undefined }[] = [
  { name: "Browsers", icon: "browser", show: ({ overview }) => overview && <Browsers overview={overview} /> },
  { name: "Activity", icon: "history", show: ({ activity }) => activity && <Timeline entries={activity} /> },
  { name: "Screenshots", icon: "file-media", show: (model) => <Gallery model={model} isWide={false} /> },
  { name: "Annotations", icon: "comment", show: (model) => <Annotations model={model} /> },
  { name: "Replays", icon: "play-circle", show: (model) => <Replays model={model} /> },
];

function Sidebar({ model }: { model: Model }): JSX.Element {
  const [current, setCurrent] = useState(host.getState()?.section ?? "Browsers");
  const choose = (section: string): void => {
    setCurrent(section);
    host.setState({ section });
    document.getElementById(section)?.focus();
  };
  const at = SECTIONS.findIndex(({ name }) => name === current);
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    const next = step && SECTIONS.at((at + step) % SECTIONS.length);
    if (next) choose(next.name);
  };
  return (
    <>
      <div role="tablist" aria-label="Sections" onKeyDown={onKeyDown}>
        {SECTIONS.map(({ name, icon }) => (
          <button
            key={name}
            id={name}
            role="tab"
            title={name}
            aria-label={name}
            aria-selected={name === current}
            tabIndex={name === current ? 0 : -1}
            onClick={() => choose(name)}
          >
            <Icon name={name === "Annotations" && openAnnotations(model)?.length ? "comment-unresolved" : icon} />
            <span class="name">{name}</span>
          </button>
        ))}
      </div>
      <div class="pane" role="tabpanel" aria-labelledby={current}>
        {SECTIONS[at]?.show(model)}
      </div>
    </>
  );
}

function App(): JSX.Element {
  const model = useModel();
  return (
    <main class="pane">
      {document.body.dataset["mode"] === "gallery" ? <Gallery model={model} isWide /> : <Sidebar model={model} />}
    </main>
  );
}

render(<App />, document.body);
