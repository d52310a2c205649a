import { Stage } from "../support/stage";
import { actingSuites, seeingSuites } from "./suite/all";

describe("Firefox", () => {
  const stage = new Stage({ browser: "firefox" });
  seeingSuites(stage);
  actingSuites(stage);
});
