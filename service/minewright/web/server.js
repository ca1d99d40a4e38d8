// The page's calls to the service. They outlast an outage, and say meanwhile what they are waiting for.

import {damagedLink} from "./address.js";
import {connect, Problem} from "./api.js";
import {byId, nextEvent, sleep} from "./dom.js";

const SLOW_MS = 3000;
const DAMAGE = ["unreadable_board", "invalid_request", "malformed_request", "not_found", "method_not_allowed"];
const SILENCE_SECONDS = 40; // a stream is sent something more often than this
const PAUSES_MS = [500, 1000, 2000, 4000];
const POLL_MS = 1000;
const POLL_SHARE = 1 / 60; // of the time so far

// A short wait turns a long search into a job early, and so into progress that can be shown.
const api = connect(new URL("..", import.meta.url), {wait: 1, timeout: 10});
const troubles = new Map();

/** `call(api)`, again and again until the server answers or `signal` aborts. */
export async function ask(call, signal, onProgress) {
  const token = Symbol();
  let slow;
  let isJob = false;
  const expectAnswer = () => {
    clearTimeout(slow);
    slow = setTimeout(() => troubles.has(token) || report(token, "Waiting for the server…"), SLOW_MS);
  };
  const done = () => {
    clearTimeout(slow);
    report(token, null);
  };
  const progressed = (job) => {
    isJob = true;
    done();
    expectAnswer();
    onProgress?.(job);
  };
  signal?.addEventListener("abort", done);
  try {
    for (let tries = 0; ; tries++) {
      signal?.throwIfAborted();
      expectAnswer();
      try {
        const answer = await call(api.with({signal, onProgress: progressed}));
        signal?.throwIfAborted();
        return answer;
      } catch (error) {
        const isLost = isJob && error.code === "not_found"; // a restart took the job with it
        if (!isLost && !isOutage(error)) throw error;
        isJob = false;
        report(token, `${isLost ? "The server lost the request." : describeOutage(error)} Trying again…`);
        await pause(tries);
      }
    }
  } finally {
    signal?.removeEventListener("abort", done);
    done();
  }
}

/** As `ask`, for a request that was read from the address: if it is refused, the link is at fault. */
export async function askForLink(call, signal, refusals = {}) {
  try {
    return await ask(call, signal);
  } catch (error) {
    throw refusals[error.code] ?? (DAMAGE.includes(error.code) ? damagedLink() : error);
  }
}

/**
 * Hands `listener` each event of the stream `open(api)`, through any outage, until it ends or `signal` aborts.
 * A browser has six connections to a host for all its tabs, so a tab that is hidden gives up its own.
 */
export async function follow(open, listener, signal) {
  const token = Symbol();
  signal.addEventListener("abort", () => report(token, null));
  for (let tries = 0; !signal.aborted;) {
    const turned = nextEvent(document, "visibilitychange", signal);
    if (document.hidden) {
      await turned;
      continue;
    }
    const hiding = new AbortController();
    turned.then(() => hiding.abort());
    const client = api.with({signal: AbortSignal.any([signal, hiding.signal]), timeout: SILENCE_SECONDS});
    try {
      for await (const event of open(client)) {
        tries = 0;
        report(token, null);
        listener(event);
      }
      return;
    } catch (error) {
      if (error.name === "AbortError") continue;
      report(token, isOutage(error) && `${describeOutage(error)} Trying again…`);
      if (!isOutage(error)) throw error;
      await pause(tries++);
    }
  }
}

/**
 * Gives `call(api)` again and again, for news that no stream brings, until `signal` aborts or the server refuses.
 * It asks less often as time goes by, and starts afresh when the tab is shown or hidden. An outage goes unmentioned.
 */
export async function* poll(call, signal) {
  const ended = new AbortController();
  let began = performance.now();
  let wake = null;
  const startAfresh = () => {
    began = performance.now();
    wake?.();
  };
  document.addEventListener("visibilitychange", startAfresh, {signal: AbortSignal.any([signal, ended.signal])});
  try {
    for (;;) {
      await new Promise((resolve) => {
        wake = resolve;
        sleep(Math.max(POLL_MS, POLL_SHARE * (performance.now() - began)), signal).then(resolve);
      });
      try {
        yield await call(api.with({signal, retries: 0}));
      } catch (error) {
        if (!isOutage(error)) throw error;
      }
    }
  } finally {
    ended.abort();
  }
}

const pause = (tries) => new Promise((resolve) => setTimeout(resolve, PAUSES_MS[tries] ?? PAUSES_MS.at(-1)));

/** Where nothing answered, the words are api.js's own. The server's are meant for whoever runs it. */
function describeOutage({status, code, detail}) {
  return status ? `The server is ${code}.` : detail;
}

function isOutage(error) {
  return error instanceof Problem && ["unavailable", "busy"].includes(error.code);
}

function report(token, trouble) {
  if (trouble) troubles.set(token, trouble);
  else troubles.delete(token);
  const text = [...troubles.values()].at(-1) ?? "";
  if (byId("connection").textContent !== text) byId("connection").textContent = text;
}
