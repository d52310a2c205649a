import type { UploadFile } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import { setFiles } from "../../shared/files";
import { DROP } from "../../shared/main-world";
import type { Locator } from "../../shared/page-api";
import { ask } from "../bridge";
import { locate } from "../locate";
import { nameInFull } from "../refs";
import { selectorOf } from "../selectors";
import { subject, subjectElement } from "./subject";

/** Makes a file input the subject. It need not be visible: pages hide theirs behind a button. */
export function fileInput(locator: Locator): { name: string; selector: string; multiple: boolean } | null {
  const target = locate(locator, true);
  const input = target instanceof HTMLLabelElement ? target.control : target;
  if (!(input instanceof HTMLInputElement) || input.type !== "file") return null;
  if (input.matches(":disabled"))
    throw new Failure("disabled", `${nameInFull(input)} is disabled. Nothing was uploaded`);
  subject.element = input;
  return { name: nameInFull(input), selector: selectorOf(input), multiple: input.multiple };
}

export function giveFiles(files: UploadFile[], toChooser: boolean): void {
  const input = subjectElement();
  // The input that opened the chooser may be in no document, so only the page's own world can reach it.
  if (toChooser) ask("giveFiles", files);
  else if (input instanceof HTMLInputElement) setFiles(input, files);
}

export function dropFiles(files: UploadFile[]): boolean {
  // Firefox lets a page read only the files of a transfer that was made in its own world.
  return !subjectElement().dispatchEvent(
    new CustomEvent(DROP, { detail: JSON.stringify(files), composed: true, cancelable: true }),
  );
}
