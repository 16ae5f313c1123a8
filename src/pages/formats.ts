/** Numbers and dates as pages write them. */

const english = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat("en-US", options).format;

/** 1,234,567 */
export const whole = english({ maximumFractionDigits: 0 });
/** 1.23M */
export const compact = english({ notation: "compact", maximumSignificantDigits: 3 });

const cents = english({ style: "currency", currency: "USD" });
const tenths = english({ style: "percent", maximumFractionDigits: 1 });

/** What cost something is never written as nothing. */
export const dollars = (usd: number) => (usd > 0 && usd < 0.005 ? "<$0.01" : cents(usd));
export const percent = (share: number) => (share > 0 && share < 0.0005 ? "<0.1%" : tenths(share));
export const hourName = (hour: number) => `${String(hour).padStart(2, "0")}:00`;

export const WEEKDAY_NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** `2026-05-04` as 4 May */
export const shortDate = (day: string) => `${Number(day.slice(8, 10))} ${MONTHS[Number(day.slice(5, 7)) - 1]}`;
/** `2026-05-04` as 4 May 2026 */
export const longDate = (day: string) => `${shortDate(day)} ${day.slice(0, 4)}`;
