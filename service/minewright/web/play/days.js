// The calendar, as this device's clock sees it. A day is one of the API's, with its `date` and `ends_at`.

const DAY_MS = 86_400_000;

export const isOver = (day) => Date.now() >= Date.parse(day.ends_at);

export const addDays = (date, days) => new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

/** Today's date where the server is, worked out from one of its days. */
export function today(day) {
  return addDays(day.date, isOver(day) ? 1 + Math.floor((Date.now() - Date.parse(day.ends_at)) / DAY_MS) : 0);
}
