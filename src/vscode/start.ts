import { runBundle } from "../store/bytecode";

runBundle("extension", module);
