import { Stage } from "../support/stage";
import { landingSuite } from "./suite/landing";
import { librariesSuite } from "./suite/libraries";
import { navigationSuite } from "./suite/navigation";
import { readingSuite } from "./suite/reading";
import { screenshotSuite } from "./suite/screenshots";
import { snapshotSuite } from "./suite/snapshot";
import { tellingSuite } from "./suite/telling";
import { typingSuite } from "./suite/typing";

describe("Chromium, cdp driver", () => {
  const stage = new Stage();
  describe("snapshots", () => snapshotSuite(stage));
  describe("reading", () => readingSuite(stage));
  describe("screenshots", () => screenshotSuite(stage));
  describe("navigation", () => navigationSuite(stage));
  describe("landing", () => landingSuite(stage));
  describe("typing", () => typingSuite(stage));
  describe("telling", () => tellingSuite(stage));
  describe("libraries", () => librariesSuite(stage));
});

describe("Chromium, content driver", () => {
  const stage = new Stage({ driver: "content" });
  describe("navigation", () => navigationSuite(stage));
  describe("landing", () => landingSuite(stage));
  describe("typing", () => typingSuite(stage));
  describe("telling", () => tellingSuite(stage));
  describe("libraries", () => librariesSuite(stage));
});
