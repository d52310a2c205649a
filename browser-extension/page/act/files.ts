import type { UploadFile } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import { FILES } from "../../shared/main-world";
import type { Locator } from "../../shared/page-api";
import { locate } from "../locate";
import { nameInFull } from "../refs";
import { announceChange } from "./fields";
import { subject, subjectElement } from "./subject";

/** Makes a file input the subject. It need not be visible: pages hide theirs behind a button. */
export function fileInput(locator: Locator): { name: string; multiple: boolean } | null {
  const target = locate(locator, true);
  const input = target instanceof HTMLLabelElement ? target.control : target;
  if (!(input instanceof HTMLInputElement) || input.type !== "file") return null;
  if (input.matches(":disabled"))
    throw new Failure("disabled", `${nameInFull(input)} is disabled. Nothing was uploaded`);
  subject.element = input;
  return { name: nameInFull(input), multiple: input.multiple };
}

function toFile({ name, mimeType, base64 }: UploadFile): File {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new File([bytes], name, { type: mimeType });
}

export function giveFiles(files: UploadFile[], toChooser: boolean): void {
  const dataTransfer = new DataTransfer();
  for (const file of files) dataTransfer.items.add(toFile(file));
  // The input that opened the chooser may be in no document, so only the page's own world can reach it.
  if (toChooser) return void dispatchEvent(new DragEvent(FILES, { dataTransfer }));
  const input = subjectElement();
  if (input instanceof HTMLInputElement) input.files = dataTransfer.files;
  announceChange(input);
}
