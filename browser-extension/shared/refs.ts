import { Failure } from "../../src/protocol/failure";

export function wasIssued(ref: string, nextRef: number): boolean {
  return Number(ref.slice(1)) < nextRef;
}

export function missingRef(ref: string, nextRef: number): Failure {
  const advice = "Nothing was done; take a new browser_snapshot, or pass its tabId";
  return wasIssued(ref, nextRef)
    ? new Failure("stale_ref", `${ref} belongs to an earlier page or another tab. ${advice}`)
    : new Failure("unknown_ref", `there is no ${ref}; use a ref from browser_snapshot`);
}
