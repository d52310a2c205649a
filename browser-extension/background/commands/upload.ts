import type { Params } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import { count, quoteAll } from "../../../src/protocol/wording";
import type { Task } from "../task";
import { act } from "./action";
import { find, requireTarget } from "./find";
import { framePath, press } from "./pointer";

export function upload(task: Task, params: Params<"upload">): Promise<string> {
  const { files } = params;
  return act(task, params.waitFor, async (action) => {
    const found = await find(task, requireTarget(params));
    const { frame } = found;
    const input = await task.ask(frame, "fileInput", found.locator);
    let { name, multiple } = input ?? { name: "", multiple: false };
    const inFrames = input ? await framePath(task, frame) : [];
    action.watch(frame);
    if (!input) {
      ({ name } = await press(action, found, { verb: "clicked" }));
      action.done.push(`clicked ${name}`);
      const chooser =
        (await task.ask(frame, "chooser")) ?? (await action.settle(frame).then(() => task.ask(frame, "chooser")));
      if (!chooser && (await task.ask(frame, "dropFiles", files))) {
        action.unlessChanged = undefined;
        return void (action.done[0] = `dropped ${quoteAll(files.map((file) => file.name))} on ${name}`);
      }
      if (!chooser)
        throw new Failure(
          "not_applied",
          `${name} opened no file chooser and takes no drop; find the input with browser_query "input[type=file]"`,
        );
      ({ multiple } = chooser);
    }
    if (files.length > 1 && !multiple)
      throw new Failure("invalid_input", `${name} takes one file, not ${files.length}. Nothing was uploaded`);
    action.sending = `gave ${count(files.length, "file")} to ${name}: ${quoteAll(files.map((file) => file.name))}`;
    await task.ask(frame, "giveFiles", files, !input);
    action.done[0] = action.sending;
    const [pressed] = task.gestures.splice(0).flatMap((gesture) => (gesture.do === "click" ? gesture.on : []));
    const on = pressed ?? { frames: inFrames, css: input?.selector ?? "" };
    task.gestures.push({ do: pressed ? "chooseFiles" : "setInputFiles", on, values: files.map(({ path }) => path) });
    action.unlessChanged = undefined;
  });
}
