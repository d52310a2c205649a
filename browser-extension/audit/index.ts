import axe from "axe-core";
import { onCLS, onFCP, onINP, onLCP, onTTFB } from "web-vitals";
import type { Auditor, Vital } from "../shared/audit";

function start(): Auditor {
  const vitals = new Map<string, Vital>();
  // The browser has buffered what happened before now.
  for (const observe of [onTTFB, onFCP, onLCP, onCLS, onINP])
    observe(({ name, value, rating }) => vitals.set(name, { name, value, rating }), { reportAllChanges: true });
  return {
    vitals: () => [...vitals.values()],
    async violations(root) {
      // Each frame is audited by its own engine, and no stylesheet is fetched again.
      const { violations } = await axe.run(root, {
        iframes: false,
        preload: false,
        elementRef: true,
        resultTypes: ["violations"],
      });
      // The rules about a page's structure are not for its frames.
      return violations
        .filter(({ tags }) => window === top || !tags.includes("best-practice"))
        .map(({ id, impact, help, nodes }) => ({
          id,
          help,
          impact: impact ?? "minor",
          nodes: nodes.map(({ element, any }) => ({
            element,
            detail: id === "color-contrast" ? (any[0]?.message ?? "") : "",
          })),
        }));
    },
  };
}

globalThis.tabwireAuditor ??= start();
