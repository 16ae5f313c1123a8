import { MONTHS } from "../model/time-spec.ts";

const createNumberFormat = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat("en-US", options).format;

/** 1,234,567 */
export const formatInteger = createNumberFormat({ maximumFractionDigits: 0 });

const formatTenths = createNumberFormat({ style: "percent", maximumFractionDigits: 1 });

export const formatPercent = (share: number) => (share > 0 && share < 0.0005 ? "<0.1%" : formatTenths(share));
export const formatHour = (hour: number) => `${String(hour).padStart(2, "0")}:00`;

export const WEEKDAY_NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/** `2026-05-04` as 4 May */
export const formatShortDate = (day: string) => `${Number(day.slice(8, 10))} ${MONTHS[Number(day.slice(5, 7)) - 1]}`;
/** `2026-05-04` as 4 May 2026 */
export const formatLongDate = (day: string) => `${formatShortDate(day)} ${day.slice(0, 4)}`;
