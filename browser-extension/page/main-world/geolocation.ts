import type { Coordinates } from "../../shared/main-world";
import { patch } from "./patch";

let pretended: Coordinates | null = null;
let isPatched = false;

/** The debugger's own override needs the site to hold the real permission, which would outlast the pretence. */
export function pretendLocation(coordinates: Coordinates | null): void {
  pretended = coordinates;
  if (isPatched || !coordinates) return;
  isPatched = true;
  for (const name of ["getCurrentPosition", "watchPosition"] as const) {
    patch(Geolocation.prototype, name, (proceed, args) => {
      const [succeed] = args;
      if (!pretended || typeof succeed !== "function") return proceed(...args);
      const coords = { accuracy: 10, altitude: null, altitudeAccuracy: null, heading: null, speed: null, ...pretended };
      return setTimeout(() => succeed({ coords, timestamp: Date.now() }));
    });
  }
}
