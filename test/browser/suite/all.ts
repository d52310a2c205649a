import type { Stage } from "../../support/stage";
import { defaultsSuite } from "./defaults";
import { dialogsSuite } from "./dialogs";
import { landingSuite } from "./landing";
import { librariesSuite } from "./libraries";
import { navigationSuite } from "./navigation";
import { outsideSuite } from "./outside";
import { readingSuite } from "./reading";
import { recordsSuite } from "./records";
import { screenshotSuite } from "./screenshots";
import { snapshotSuite } from "./snapshot";
import { tellingSuite } from "./telling";
import { typingSuite } from "./typing";

export function seeingSuites(stage: Stage): void {
  describe("snapshots", () => snapshotSuite(stage));
  describe("reading", () => readingSuite(stage));
  describe("console and network", () => recordsSuite(stage));
  describe("screenshots", () => screenshotSuite(stage));
}

export function actingSuites(stage: Stage): void {
  describe("navigation", () => navigationSuite(stage));
  describe("landing", () => landingSuite(stage));
  describe("typing", () => typingSuite(stage));
  describe("default actions", () => defaultsSuite(stage));
  describe("telling", () => tellingSuite(stage));
  describe("outside the page", () => outsideSuite(stage));
  describe("dialogs", () => dialogsSuite(stage));
  describe("libraries", () => librariesSuite(stage));
}
