import type { UploadFile } from "../../src/protocol/commands";

function toFile({ name, mimeType, base64 }: UploadFile): File {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new File([bytes], name, { type: mimeType });
}

export function transferOf(files: UploadFile[]): DataTransfer {
  const dataTransfer = new DataTransfer();
  for (const file of files) dataTransfer.items.add(toFile(file));
  return dataTransfer;
}

/** Sets a file input as its chooser would. It takes bytes, since an extension may not read the user's disk. */
export function setFiles(input: HTMLInputElement, files: UploadFile[]): void {
  input.files = transferOf(files).files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
}
