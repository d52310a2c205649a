import type { JSX } from "preact";
import type { Annotation, Stored } from "../src/protocol/records";
import { type Model, send } from "./host";
import { Action, CommandButton, Empty, when } from "./parts";

export function openAnnotations({ annotations }: Model): Stored<Annotation>[] | undefined {
  return annotations?.filter(({ resolvedAt }) => resolvedAt === undefined);
}

function Note({ note, imageRoot }: { note: Stored<Annotation>; imageRoot: string | undefined }): JSX.Element {
  const { id, at, url, label, image, source } = note;
  const ask = (action: "chat" | "resolve" | "source") => () => send({ type: "annotation", action, id });
  const file = source && [source.path.split(/[\\/]/).at(-1), source.line].filter(Boolean).join(":");
  return (
    <li class="card">
      <p class="said">{note.note}</p>
      {image && <img src={`${imageRoot}/${image}`} alt={label} loading="lazy" />}
      <p class="note" title={url}>
        {label} · {url.replace(/^https?:\/\//, "")}
      </p>
      <div class="label">
        <span class="note">{[file, when(at)].filter(Boolean).join(" · ")}</span>
        <span class="actions">
          <Action icon="go-to-file" label="Open the Source" run={ask("source")} />
          <Action icon="comment-discussion" label="Add to Chat" run={ask("chat")} />
          <Action icon="check" label="Resolve" run={ask("resolve")} />
        </span>
      </div>
    </li>
  );
}

export function Annotations({ model }: { model: Model }): JSX.Element | undefined {
  const notes = openAnnotations(model);
  if (notes?.length === 0) {
    return (
      <Empty>
        <p>Point at things on a page and say what should change. Your notes wait here for you, or for any agent.</p>
        <CommandButton name="annotate">Annotate the Page</CommandButton>
        <p>In the browser, press Alt+Shift+K.</p>
      </Empty>
    );
  }
  return (
    notes && (
      <ul class="scroll">
        {notes.map((note) => (
          <Note key={note.id} note={note} imageRoot={model.overview?.imageRoots["annotations"]} />
        ))}
      </ul>
    )
  );
}
