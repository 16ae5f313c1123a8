/** Formats times for the screen. `Intl` is avoided: loading it would delay the first frame. */

import { DAY, HOUR, MINUTE, MONTHS } from "../model/time-spec.ts";

export function formatAge(time: number, now: number): string {
  const since = now - time;
  if (since < MINUTE) return "now";
  if (since < HOUR) return `${Math.floor(since / MINUTE)}m`;
  if (since < DAY) return `${Math.floor(since / HOUR)}h`;
  return since < 365 * DAY ? `${Math.floor(since / DAY)}d` : `${Math.floor(since / (365 * DAY))}y`;
}

/** Calendar days in local time. Rounding absorbs the hour of a clock change. */
function countCalendarDays(earlier: number, later: number): number {
  return Math.round((new Date(later).setHours(0, 0, 0, 0) - new Date(earlier).setHours(0, 0, 0, 0)) / DAY);
}

export function formatDateGroup(time: number, now: number): string {
  const days = countCalendarDays(time, now);
  if (days <= 0) return "today";
  if (days === 1) return "yesterday";
  return days < 7 ? "this week" : "earlier";
}

export function formatScreenDate(time: number, now: number): string {
  const day = new Date(time);
  const year = day.getFullYear() === new Date(now).getFullYear() ? "" : ` ${day.getFullYear()}`;
  return `${day.getDate()} ${MONTHS[day.getMonth()]}${year}`;
}

export const isSameDay = (a: number, b: number) => countCalendarDays(a, b) === 0;

export function formatClock(time: number): string {
  const moment = new Date(time);
  return [moment.getHours(), moment.getMinutes()].map((part) => String(part).padStart(2, "0")).join(":");
}

export function formatTimeSpan(from: number, to: number, now: number): string {
  if (!isSameDay(from, to)) return `${formatScreenDate(from, now)} – ${formatScreenDate(to, now)}`;
  const hours = formatClock(from) === formatClock(to) ? formatClock(to) : `${formatClock(from)}–${formatClock(to)}`;
  return isSameDay(to, now) ? hours : `${formatScreenDate(to, now)} ${hours}`;
}
