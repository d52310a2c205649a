/** The contract between the page engine and the audit bundle, which is injected beside it only when it is needed. */

export const AUDIT_FILE = "audit.js";

export interface Violation {
  id: string;
  impact: string;
  help: string;
  nodes: { element: Element | undefined; detail: string }[];
}

export interface Vital {
  name: string;
  value: number;
  rating: string;
}

export interface Auditor {
  violations(root: Element | Document): Promise<Violation[]>;
  vitals(): Vital[];
}

declare global {
  var tabwireAuditor: Auditor | undefined;
}
