import { statSync } from "node:fs";
import { attempt } from "../model/attempt.ts";

export const isFolder = (path: string) => attempt(() => statSync(path).isDirectory()) ?? false;
