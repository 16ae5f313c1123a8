import { formatMegabytes, reportRatio } from "../report.js";
import { measureDiskUsage } from "../sizes.js";
import { interleave } from "../timing.js";

function checkAllCopied({ ah, truth }) {
  const rows = ah(["vault", "status", "--json"]).stdout.trim().split("\n");
  const copied = rows.reduce((sum, row) => sum + JSON.parse(row).copied, 0);
  const wanted = truth.sessions + truth.subagents;
  if (copied !== wanted) throw new Error(`The vault holds ${copied} of ${wanted} sessions.`);
}

export async function measureFirstBackup(workspace) {
  const { ah, data, dropIndex, noVault, runs, sources } = workspace;
  const { index, vault } = await interleave(Math.ceil(runs / 3), {
    index: () => {
      dropIndex();
      return ah(["sync"], noVault).ms;
    },
    vault: () => {
      const { ms, stdout } = ah(["sync"]);
      if (!stdout.startsWith("Read 0 files")) throw new Error(`The vault's pass had to index too: ${stdout}`);
      return ms;
    },
  });
  checkAllCopied(workspace);
  const [room, original] = [measureDiskUsage(data), sources.reduce((sum, folder) => sum + measureDiskUsage(folder), 0)];
  return [
    reportRatio("Vault's first pass, wall time", vault, { name: "full index", times: index }, workspace.targets.vault),
    {
      what: "Vault, size on disk",
      result: `${formatMegabytes(room)}, ${(room / original).toFixed(2)}x`,
      baseline: `sources: ${formatMegabytes(original)}`,
      target: "0.30x",
      met: room <= original * 0.3,
    },
  ];
}
