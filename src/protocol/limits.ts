const MIB = 1024 * 1024;

export const limits = {
  frameBytes: 48 * MIB,
  /** A socket that has not proved itself yet may send only this much. */
  handshakeBytes: 16 * 1024,
  handshakeMs: 5000,
  httpBodyBytes: 4 * MIB,
  uploadBytes: 25 * MIB,
  textLength: 200_000,
  batchSteps: 100,
  fields: 100,
  images: 8,
  tabsPerGroup: 50,
  pendingCalls: 256,
  defaultTokens: 4000,
  minTokens: 200,
  maxTokens: 200_000,
  waitMs: 600_000,
  /** Under the minute after which many MCP clients give up. */
  scriptMs: 50_000,
  scriptBytes: 128 * MIB,
  feedbackMs: 120_000,
  /** After this a call says "still waiting", for the same reason. */
  feedbackCallMs: 50_000,
  replaySteps: 2000,
  activityRecords: 500,
  screenshots: 5000,
  screenshotBytes: 500 * MIB,
} as const;

export const DEFAULT_PORT = 4517;
export const DEFAULT_TIMEOUT_MS = 30_000;
