import { Stage } from "../support/stage";
import { actingSuites, seeingSuites } from "./suite/all";
import { navigationSuite } from "./suite/navigation";

describe("Chromium, cdp driver", () => {
  const stage = new Stage();
  seeingSuites(stage);
  actingSuites(stage);
});

describe("Chromium, cdp driver, with the history cache", () => navigationSuite(new Stage({ isStock: true })));

describe("Chromium, content driver", () => actingSuites(new Stage({ driver: "content", isStock: true })));
