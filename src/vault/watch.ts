import { type FSWatcher, watch } from "node:fs";
import { findNearestExisting } from "../config/real-path.ts";

const WATCHED = ["marks.json", "forgotten.json"];

/** Calls `onChange` when any process changes the marks or the forgotten sessions, if the system reports it. */
export function watchVault(vault: string, onChange: () => void): void {
  let watcher: FSWatcher | undefined;
  // Until the vault exists, its nearest existing ancestor is watched.
  const attach = (folder: string) => {
    watcher?.close();
    const onEvent = (_: string, name: string | null) => {
      const nearest = findNearestExisting(vault);
      if (nearest !== folder) attach(nearest);
      if (nearest !== folder || (folder === vault && WATCHED.some((file) => file === (name ?? file)))) onChange();
    };
    try {
      watcher = watch(folder, { persistent: false }, onEvent).on("error", () => {});
      // A folder in between may have been created before the watch began.
      if (findNearestExisting(vault) !== folder) onEvent("rename", null);
    } catch {
      // The system has no watches left, or the folder cannot be read.
    }
  };
  attach(findNearestExisting(vault));
}
