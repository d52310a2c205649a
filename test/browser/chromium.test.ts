import { Stage } from "../support/stage";
import { actingSuites, seeingSuites } from "./suite/all";

describe("Chromium, cdp driver", () => {
  const stage = new Stage();
  seeingSuites(stage);
  actingSuites(stage);
});

describe("Chromium, content driver", () => actingSuites(new Stage({ driver: "content" })));
