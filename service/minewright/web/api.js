// A client for the Minewright API, with no dependencies. Copy it into your own frontend:
//
//   const api = connect("https://mines.example.com");
//   const board = await api.createBoard({difficulty: "expert", no_guess: true, first_click: {row, col}});

/** A refusal. `detail` is plain text that is fit to show; `code` is stable. */
export class Problem extends Error {
  constructor({code, detail, field = null, status = 0}) {
    super(detail);
    Object.assign(this, {name: "Problem", code, detail, field, status});
  }
}

const RETRIES = 2;
const MAX_POLLS = 600;

export function connect(baseUrl = "") {
  async function send(path, body, retries = RETRIES) {
    const options = body && {method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(body)};
    let response, content;
    try {
      response = await fetch(baseUrl + path, options);
      content = await response.json();
    } catch {
      throw new Problem({code: "unavailable", detail: "The server cannot be reached."});
    }
    if (response.ok) return {response, content};
    if (!response.headers.has("Retry-After") || retries === 0) throw new Problem(content);
    await pause(response);
    return send(path, body, retries - 1);
  }

  /** Slow work is answered with 202 and a job, which is polled until it ends. */
  async function call(path, body) {
    let {response, content} = await send(path, body);
    if (response.status !== 202) return content;
    const location = response.headers.get("Location");
    for (let poll = 0; poll < MAX_POLLS; poll++) {
      await pause(response);
      ({response, content} = await send(location));
      if (content.status === "done") return content.result;
      if (content.status === "failed") throw new Problem(content.error);
    }
    throw new Problem({code: "unavailable", detail: "The server is taking too long."});
  }

  return {
    presets: () => call("/v1/presets"),
    createBoard: (spec) => call("/v1/boards", spec),
    board: (id) => call(`/v1/boards/${encodeURIComponent(id)}`),
    daily: (query) => call(`/v1/daily?${new URLSearchParams(query)}`),
    hint: (view, mines) => call("/v1/hints", {view, mines}),
    replay: (game) => call("/v1/replays", game),
  };
}

function pause(response) {
  const seconds = Number(response.headers.get("Retry-After")) || 1;
  return new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
}
