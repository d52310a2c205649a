import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { messageOf } from "../../src/protocol/failure";
import { limits } from "../../src/protocol/limits";
import { type Model, send } from "../host";
import { Action, CommandButton, Empty, Filter, matches } from "../parts";
import { Grid } from "./grid";
import { copy, type Shot } from "./shot";
import { Viewer } from "./viewer";

const CAP = `The newest ${limits.screenshots.toLocaleString("en")} are kept, up to ${limits.screenshotBytes / 2 ** 20} MB.`;

export function Gallery({ model, isWide }: { model: Model; isWide: boolean }): JSX.Element | null {
  const [filter, setFilter] = useState("");
  const [selected, setSelected] = useState<string[]>([]);
  const [isViewing, setViewing] = useState(false);
  const [news, setNews] = useState("");
  const root = model.overview?.imageRoots["screenshots"];
  const all = useMemo(
    () => model.screenshots?.map((shot): Shot => ({ ...shot, src: `${root}/${shot.image}` })),
    [model.screenshots, root],
  );
  const shots = useMemo(
    () => all?.filter(({ agent, place }) => matches(filter, agent, place?.group, place?.title, place?.url)) ?? [],
    [all, filter],
  );
  const view = (ids: string[]): void => {
    setSelected(ids);
    setViewing(ids.length > 0 && ids.length <= 2);
  };
  useEffect(() => model.revealed && view(model.revealed), [model.revealed]);
  useEffect(() => setNews(""), [selected]);
  const chosen = all?.filter(({ id }) => selected.includes(id)) ?? [];
  useEffect(
    () =>
      void (
        all &&
        chosen.length === 0 &&
        selected.length > 0 &&
        !model.revealed?.includes(selected[0] ?? "") &&
        view([])
      ),
    [all],
  );
  if (!all) return null;
  if (all.length === 0) {
    return (
      <Empty>
        <p>Every agent's screenshots collect here. {CAP}</p>
        <CommandButton name="screenshot">Take a Screenshot</CommandButton>
      </Empty>
    );
  }

  const [first] = chosen;
  const ids = chosen.map(({ id }) => id);
  const ask = (action: "widen" | "save" | "delete" | "chat") => () => send({ type: "screenshots", action, ids });
  const copyFirst = (): unknown =>
    first &&
    copy(first)
      .then(() => "Copied.", messageOf)
      .then(setNews);
  const actions = (
    <>
      <Action icon="comment-discussion" label="Add to chat" disabled={!first} run={ask("chat")} />
      <Action icon="copy" label="Copy" disabled={chosen.length !== 1} run={copyFirst} />
      <Action icon="save" label="Save as" disabled={chosen.length !== 1} run={ask("save")} />
      <Action icon="trash" label="Delete" disabled={!first} run={ask("delete")} />
      {!isWide && <Action icon="link-external" label="Open in the editor area" run={ask("widen")} />}
    </>
  );
  const step = (by: number): void => {
    const next = chosen.length === 1 && first && shots[shots.indexOf(first) + by];
    if (next) view([next.id]);
  };
  const isOpen = isViewing && first !== undefined;
  return (
    <>
      {isOpen && (
        <Viewer shots={chosen.toReversed()} onStep={step} onClose={() => setViewing(false)}>
          {actions}
        </Viewer>
      )}
      <div class="toolbar" hidden={isOpen}>
        <Filter label="Filter screenshots" onChange={setFilter} />
        <span class="actions">
          <Action icon="zoom-in" label="View" disabled={chosen.length !== 1} run={() => view(ids)} />
          <Action icon="diff" label="Compare two" disabled={chosen.length !== 2} run={() => view(ids)} />
          {!isOpen && actions}
        </span>
      </div>
      {shots.length === 0 && !isOpen && <Empty>Nothing matches.</Empty>}
      {shots.length > 0 && !isOpen && (
        <Grid
          shots={shots}
          tileWidth={isWide ? 230 : 125}
          selected={selected}
          onSelect={setSelected}
          onOpen={(id) => view([id])}
          onDelete={ask("delete")}
        />
      )}
      <p class="footer" role="status" title={CAP}>
        {news ||
          (isOpen
            ? "Esc goes back; + and − zoom."
            : chosen.length > 1
              ? `${chosen.length} selected.`
              : "Shift-click two to compare.")}
      </p>
    </>
  );
}
