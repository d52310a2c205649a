import type { Venue } from "../broker/host";
import { Seat } from "../broker/seat";

/** A seat whose host also serves MCP over HTTP. */
export function takeSeat(venue: Venue): Seat {
  return new Seat(venue, async () => new (await import("./http")).HttpEndpoint(venue));
}
