// A client for the Minewright API, with no dependencies. Copy it into your own frontend, with api.d.ts for its types:
//
//   const api = connect("https://mines.example.com");
//   const board = await api.createBoard({difficulty: "expert", no_guess: true, first_click: {row, col}});

/** A refusal. `detail` is plain text that is fit to show; `code` is stable. `status` is 0 if nothing answered. */
export class Problem extends Error {
  constructor({code, detail, field = null, status = 0}) {
    super(detail);
    Object.assign(this, {name: "Problem", code, detail, field, status});
  }
}

const TIMEOUT_SECONDS = 60;
const RECONNECT_SECONDS = 0.5;
const MAX_POLLS = 3600;
const MAX_PAUSE_SECONDS = 60;
const PROXY_REFUSALS = {
  401: {code: "unauthorized", detail: "The server asks for a key."},
  403: {code: "unauthorized", detail: "The server does not allow this."},
  404: {code: "not_found", detail: "There is nothing at this address."},
  413: {code: "too_large", detail: "That is too large to send."},
  414: {code: "too_large", detail: "That address is too long for the server."},
  429: {code: "busy", detail: "The server is busy."},
};

/** api.d.ts describes the options. */
export function connect(baseUrl = "", options = {}) {
  const root = String(baseUrl).replace(/\/$/, "");
  const call = (method, path, more) => finish(root, options, {method, path, ...more});
  const get = (path, query) => call("GET", path, {query});
  const post = (path, body, more) =>
    call("POST", path, {body: JSON.stringify(body), type: "application/json", ...more});
  const upload = (path, body, query) => call("POST", path, {body, query, type: "application/octet-stream"});
  const part = encodeURIComponent;

  return {
    with: (more) => connect(root, {...options, ...more}),

    presets: () => get("/v1/presets"),
    createBoard: (spec) => post("/v1/boards", spec),
    createBatch: (spec) => post("/v1/batches", spec),
    board: (id, query) => get(`/v1/boards/${part(id)}`, query),
    exportBoard: (id, format) => call("GET", `/v1/boards/${part(id)}`, {query: {format}, asFile: true}),
    importBoard: (file, query) => upload("/v1/boards/import", file, query),
    analyze: (request) => post("/v1/analysis", request),
    simulate: (request) => post("/v1/simulations", request),
    shape: (request) => post("/v1/shapes", request),
    picture: async (request) => (await post("/v1/pictures", request, {asFile: true})).text(),

    createPuzzle: (request = {}) => post("/v1/puzzles", request),
    analyzePuzzle: (request) => post("/v1/puzzles/analysis", request),

    daily: (query) => get("/v1/daily", query),
    dailyOn: (date, query) => get(`/v1/daily/${part(date)}`, query),
    archive: (query) => get("/v1/daily/archive", query),
    series: () => get("/v1/series"),

    createGame: (request) => post("/v1/games", request),
    game: (id) => get(`/v1/games/${part(id)}`),
    // `turn` is the game's `moves` as you last saw it, or `{key, by, seen}` where several people play one game.
    move: (id, turn, moves) =>
      post(`/v1/games/${part(id)}/moves`, {...(typeof turn === "number" ? {after: turn} : turn), moves}),
    resign: (id) => call("POST", `/v1/games/${part(id)}/resign`),
    readySeat: (id) => call("POST", `/v1/games/${part(id)}/ready`),
    nextGame: (id) => call("POST", `/v1/games/${part(id)}/next`),
    deleteGame: (id) => call("DELETE", `/v1/games/${part(id)}`),
    reviewGame: (id) => get(`/v1/games/${part(id)}/review`),
    watchGame: (id) => watch(root, options, `/v1/games/${part(id)}/events`, ({event}) => event === "end"),
    results: (query) => get("/v1/results", query),

    createRace: (request) => post("/v1/races", request),
    joinRace: (id, request) => post(`/v1/races/${part(id)}/players`, request),
    race: (id) => get(`/v1/races/${part(id)}`),
    watchRace: (id) => watch(root, options, `/v1/races/${part(id)}/events`, ({data}) => data.status === "finished"),

    hint: (view, mines, more) => post("/v1/hints", {view, mines, ...more}),
    replay: (game) => post("/v1/replays", game),
    importReplay: (file) => upload("/v1/replays/import", file),
    review: (game) => post("/v1/reviews", game),
    patterns: () => get("/v1/patterns"),
    pattern: (name, query) => get(`/v1/patterns/${part(name)}`, query),

    job: (id) => get(`/v1/jobs/${part(id)}`),
    cancelJob: (id) => call("DELETE", `/v1/jobs/${part(id)}`),
    health: () => get("/healthz"),
    ready: () => get("/readyz"),
    metrics: async () => (await call("GET", "/metrics", {asFile: true})).text(),
  };
}

/** Slow work is answered with 202 and a job, which is polled until it ends, and cancelled if the caller aborts. */
async function finish(root, options, request) {
  let {response, content} = await send(root, options, request);
  if (response.status !== 202) return content;
  const path = `/v1/jobs/${content.id}`;
  try {
    for (let poll = 0; poll < MAX_POLLS; poll++) {
      options.onProgress?.(content);
      await pause(retryAfter(response), options.signal);
      ({response, content} = await send(root, options, {method: "GET", path}));
      if (content.status === "done") return content.result;
      if (content.status === "failed") throw new Problem(content.error);
    }
    throw new Problem({code: "unavailable", detail: "The server is taking too long."});
  } finally {
    if (options.signal?.aborted) send(root, {...options, signal: null}, {method: "DELETE", path}).catch(() => {});
  }
}

/** Gives each `{event, data}` up to the last. A stream that breaks is opened again, and begins with the whole state. */
async function* watch(root, options, path, isLast) {
  for (;;) {
    const {content} = await send(root, options, {method: "GET", path, asStream: true});
    for await (const message of readEvents(content, options)) {
      yield message;
      if (isLast(message)) return;
    }
    await pause(RECONNECT_SECONDS, options.signal);
  }
}

/**
 * The server-sent events in a response's body, until it ends, breaks or falls silent. They are read as the HTML
 * standard says. EventSource takes no key, and Node has none.
 */
export async function* readEvents(body, {timeout = TIMEOUT_SECONDS, signal} = {}) {
  let [event, data] = ["", []];
  for await (const line of readLines(body, timeout)) {
    signal?.throwIfAborted();
    const [, field, value] = line.match(/^([^:]*):? ?(.*)$/s);
    if (field === "event") event = value;
    if (field === "data") data.push(value);
    if (line) continue;
    const text = data.join("\n");
    if (text) yield {event: event || "message", data: JSON.parse(text)};
    [event, data] = ["", []];
  }
}

/** Only CR, LF and CRLF end a line. A name may hold U+2028, which ends one for a regular expression's `.` and `$`. */
async function* readLines(body, timeout) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  const close = () => reader.cancel().catch(() => {});
  let [unread, endedInCR] = ["", false];
  try {
    for (;;) {
      const silence = setTimeout(close, 1000 * timeout);
      const {value} = await reader.read().catch(() => ({}));
      clearTimeout(silence);
      if (value === undefined) return;
      const lines = (endedInCR ? value.replace(/^\n/, "") : value).split(/\r\n?|\n/);
      lines[0] = unread + lines[0];
      [unread, endedInCR] = [lines.pop(), value.endsWith("\r")];
      yield* lines;
    }
  } finally {
    close();
  }
}

/** Tries again when told to, whether by the service or by a proxy in front of it. */
async function send(root, options, request) {
  for (let retries = options.retries ?? 2; ; retries--) {
    const {response, content} = await exchange(root, options, request);
    if (response.ok && content !== null) return {response, content};
    const mayRetry = [429, 503].includes(response.status) || response.headers.has("Retry-After");
    if (!mayRetry || retries <= 0) throw new Problem(content?.code && content.detail ? content : fromProxy(response));
    await pause(retryAfter(response), options.signal);
  }
}

/** One request. `content` is null where the body is not the JSON that the service would send. */
async function exchange(root, {key, wait, timeout = TIMEOUT_SECONDS, signal}, request) {
  const {method, path, query, body, type, asFile, asStream} = request;
  const headers = new Headers();
  if (type) headers.set("Content-Type", type);
  if (key) headers.set("Authorization", `Bearer ${key}`);
  if (wait !== undefined) headers.set("Prefer", `wait=${wait}`);
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), 1000 * timeout);
  try {
    const response = await fetch(root + path + search(query), {
      method,
      headers,
      body,
      signal: AbortSignal.any([signal, late.signal].filter(Boolean)),
    });
    if (response.status === 204) return {response};
    if (asStream && response.ok) return {response, content: response.body};
    return {response, content: asFile && response.ok ? await response.blob() : parse(await response.text())};
  } catch {
    signal?.throwIfAborted();
    const detail = late.signal.aborted ? "The server does not answer." : "The server cannot be reached.";
    throw new Problem({code: "unavailable", detail});
  } finally {
    clearTimeout(timer);
  }
}

function search(query) {
  if (!query || typeof query === "number") return ""; // `ids.map(api.board)` passes an index
  const isPlain = query.constructor === Object;
  const text = String(
    new URLSearchParams(isPlain ? Object.entries(query).filter(([, value]) => value != null) : query),
  );
  return text && `?${text}`;
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function fromProxy({status}) {
  return {status, code: "unavailable", detail: "The server is unavailable.", ...PROXY_REFUSALS[status]};
}

/** The header holds seconds or a date. */
function retryAfter(response) {
  const value = response.headers.get("Retry-After");
  const seconds = Number(value) || (Date.parse(value) - Date.now()) / 1000;
  return seconds > 0 ? Math.min(seconds, MAX_PAUSE_SECONDS) : 1;
}

function pause(seconds, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = () => reject(signal.reason);
    signal?.addEventListener("abort", stop, {once: true});
    setTimeout(() => {
      signal?.removeEventListener("abort", stop);
      resolve();
    }, 1000 * seconds);
  });
}
