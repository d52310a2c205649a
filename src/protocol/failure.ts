import type { ErrorCode } from "./errors";

export interface FailureData {
  code: ErrorCode;
  message: string;
}

/** An error meant for the agent: a stable code, what happened and the next step. */
export class Failure extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }

  static from(error: unknown): Failure {
    return error instanceof Failure ? error : new Failure("internal", messageOf(error));
  }

  static revive({ code, message }: FailureData): Failure {
    return new Failure(code, message);
  }

  get data(): FailureData {
    return { code: this.code, message: this.message };
  }

  override toString(): string {
    return `${this.code}: ${this.message}`;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof Error && "code" in error && error.code === code;
}
