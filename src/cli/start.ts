import { runBundle } from "../store/bytecode";

runBundle("cli", module);
