import * as z from "zod";
import { place } from "./frames";

/** What Tabwire keeps for the user to look at. The state folder holds these, and the sidebar shows them. */

/** The name of the image beside a record. */
const image = z.string().regex(/^[\w-]+\.(?:png|jpeg)$/);

export const activity = z.object({
  at: z.number(),
  ms: z.number(),
  agent: z.string(),
  tool: z.string(),
  failed: z.boolean(),
  reply: z.string(),
  place: place.optional(),
});
export const screenshot = z.object({ at: z.number(), agent: z.string(), image, place: place.optional() });

export type Stored<T> = T & { id: string };
export type Activity = z.infer<typeof activity>;
export type Screenshot = z.infer<typeof screenshot>;
