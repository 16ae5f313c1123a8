import { loadLayoutEngine } from "../../src/browser/terminal/ink-parts/yoga-layout.ts";
import { print } from "./ink-layout.js";

loadLayoutEngine().then(print);
