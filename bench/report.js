// A row is `{ what, result, baseline, target, met }`. One that has no target has no `met`.

export const formatMilliseconds = (ms) =>
  ms < 1000 ? `${ms.toFixed(ms < 100 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`;
export const formatMegabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

function computePercentile(values, percent) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

const computeMedian = (values) => computePercentile(values, 50);

/** A row's last two fields. Without `most` there is no target. */
export function checkTarget(value, most, wording) {
  return most === undefined ? { target: "none" } : { target: wording(most), met: value <= most };
}

/** The median is at most `most` times that of the baseline, which is `{ name, times }`. */
export function reportRatio(what, times, baseline, most) {
  const ratio = computeMedian(times) / computeMedian(baseline.times);
  return {
    what,
    result: `${formatMilliseconds(computeMedian(times))}, ${ratio.toFixed(2)}x`,
    baseline: `${baseline.name}: ${formatMilliseconds(computeMedian(baseline.times))}`,
    ...checkTarget(ratio, most, () => `${most}x`),
  };
}

/** Compares `times.large` with `times.small`, for sessions of two sizes. */
export function reportSizes(what, times, { small, large }, most) {
  const baseline = { name: `${Math.round(small.size / 1e3)} KB`, times: times.small };
  return reportRatio(`${what}, ${formatMegabytes(large.size)}`, times.large, baseline, most);
}

/** The median is at most `most` milliseconds. */
export function reportMedian(what, times, baseline, most) {
  return {
    what,
    result: formatMilliseconds(computeMedian(times)),
    baseline: `${baseline.name}: ${formatMilliseconds(computeMedian(baseline.times))}`,
    ...checkTarget(computeMedian(times), most, () => `${most} ms`),
  };
}

/** The 95th percentile is at most `most` milliseconds. */
export function reportP95(what, times, baseline, most) {
  return {
    what,
    result: `p95 ${formatMilliseconds(computePercentile(times, 95))}, median ${formatMilliseconds(computeMedian(times))}, n=${times.length}`,
    baseline: `${baseline.name}: p95 ${formatMilliseconds(computePercentile(baseline.times, 95))}`,
    ...checkTarget(computePercentile(times, 95), most, () => `p95 ${most} ms`),
  };
}

export function reportMemory(what, bytes, baseline, most) {
  return { what, result: formatMegabytes(bytes), baseline, ...checkTarget(bytes, most, formatMegabytes) };
}

export function reportCount(what, count, outOf) {
  return { what, result: `${count} ${outOf}`, baseline: "", target: "0", met: count === 0 };
}

function formatVerdict({ met }) {
  if (met === undefined) return "";
  return met ? "met" : "MISSED";
}

/** Markdown, padded so that it also reads well in a terminal. */
export function formatReport(rows) {
  const head = ["Measure", "Result", "Baseline", "Target", "Verdict"];
  const body = rows.map((row) => [row.what, row.result, row.baseline, row.target, formatVerdict(row)]);
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((cells) => cells[column].length)));
  return [head, widths.map((width) => "-".repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}
