// A row is `{ what, result, baseline, target, met }`. One that has no target has no `met`.

export const duration = (ms) => (ms < 1000 ? `${ms.toFixed(ms < 100 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`);
export const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

function percentile(values, percent) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

const median = (values) => percentile(values, 50);

/** A row's last two fields. Without `most` there is no target. */
export function judged(value, most, wording) {
  return most === undefined ? { target: "none" } : { target: wording(most), met: value <= most };
}

/** The median is at most `most` times that of the baseline, which is `{ name, times }`. */
export function ratioRow(what, times, baseline, most) {
  const ratio = median(times) / median(baseline.times);
  return {
    what,
    result: `${duration(median(times))}, ${ratio.toFixed(2)}x`,
    baseline: `${baseline.name}: ${duration(median(baseline.times))}`,
    ...judged(ratio, most, () => `${most}x`),
  };
}

/** The median is at most `most` milliseconds. */
export function medianRow(what, times, baseline, most) {
  return {
    what,
    result: duration(median(times)),
    baseline: `${baseline.name}: ${duration(median(baseline.times))}`,
    ...judged(median(times), most, () => `${most} ms`),
  };
}

/** The 95th percentile is at most `most` milliseconds. */
export function p95Row(what, times, baseline, most) {
  return {
    what,
    result: `p95 ${duration(percentile(times, 95))}, median ${duration(median(times))}, n=${times.length}`,
    baseline: `${baseline.name}: p95 ${duration(percentile(baseline.times, 95))}`,
    ...judged(percentile(times, 95), most, () => `p95 ${most} ms`),
  };
}

export function memoryRow(what, bytes, baseline, most) {
  return { what, result: megabytes(bytes), baseline, ...judged(bytes, most, megabytes) };
}

export function noneRow(what, count, outOf) {
  return { what, result: `${count} ${outOf}`, baseline: "", target: "0", met: count === 0 };
}

function verdict({ met }) {
  if (met === undefined) return "";
  return met ? "met" : "MISSED";
}

/** Markdown, padded so that it also reads well in a terminal. */
export function table(rows) {
  const head = ["Measure", "Result", "Baseline", "Target", "Verdict"];
  const body = rows.map((row) => [row.what, row.result, row.baseline, row.target, verdict(row)]);
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((cells) => cells[column].length)));
  return [head, widths.map((width) => "-".repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}
