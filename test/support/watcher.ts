import { Connection } from "../../src/broker/connection";
import type { SiteChoice } from "../../src/protocol/frames";
import { StateFolder } from "../../src/store/folder";
import { eventually } from "./wait";
import type { World } from "./world";

/** Connects in the user's role, as VS Code does. */
export function watcher(world: World): Connection {
  const user = new Connection({ venue: { port: world.port, state: new StateFolder(world.home, () => {}) } });
  world.atEnd(() => user.close());
  return user;
}

/** Returns a function that answers the next question about a site. */
export function answerer(world: World): (choice: SiteChoice) => Promise<void> {
  const user = watcher(world);
  return async (choice) => {
    const { id } = await eventually("the user is asked", () => user.browsers[0]?.questions[0]);
    user.send({ type: "event", event: { name: "answer", questionId: id, choice } });
  };
}
