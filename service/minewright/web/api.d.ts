// Types for api.js. Keep the two files side by side, and editors and TypeScript find these by themselves.

export interface Options {
  /** An API key. Keep it to your backend: whatever a page holds, its visitors can read. */
  key?: string;
  /** Seconds that the server may hold a request before making it a job: 0 to 30, and 5 by default. */
  wait?: number;
  /** Seconds to wait for any one response; 60 by default. A job may take many responses.
   * A stream that is silent for this long is opened again. */
  timeout?: number;
  /** How often to try again after a 429 or 503, the service's or a proxy's; 2 by default. */
  retries?: number;
  /** Aborts a call, and cancels its job. The call then throws the signal's reason. */
  signal?: AbortSignal | null;
  /** Called each time that a job is found unfinished. */
  onProgress?: (job: Job) => void;
}

/** `baseUrl` may hold a prefix, as in "https://example.com/mines". Calls that become jobs are polled to their end. */
export function connect(baseUrl?: string | URL, options?: Options): Client;

/** What a call throws when it is refused, or when nothing answers. */
export class Problem extends Error {
  constructor(problem: Pick<ProblemBody, "code" | "detail"> & Partial<ProblemBody>);
  code: ProblemBody["code"];
  detail: string;
  field: string | null;
  /** 0 if nothing answered. */
  status: number;
}

/** A stream starts with `game`, and does so again after a break. It closes after `end`. */
export type GameEvent = {event: "game" | "end"; data: GameState} | {event: "moves"; data: MovesAnswer & {by: string | null}};

export type RaceEvent = {event: "race"; data: Race};

/** The server-sent events in the body of a response that you fetched yourself. Each one's data is read as JSON. */
export function readEvents(
  body: ReadableStream<Uint8Array>,
  options?: Pick<Options, "timeout" | "signal">,
): AsyncGenerator<{event: string; data: unknown}>;

// The rest is written from /openapi.json by `make types`.

export interface Client {
  /** The same client with other options. */
  with(options: Options): Client;
  /** List the difficulties, tiers and limits: `GET /v1/presets` */
  presets(): Promise<Presets>;
  /** Make a board: `POST /v1/boards` */
  createBoard(request: BoardRequest): Promise<Board>;
  /** Make many boards of one spec: `POST /v1/batches` */
  createBatch(request: BatchRequest): Promise<Batch>;
  /** Get a board by its id, in any format: `GET /v1/boards/{id}` */
  board(id: string, query?: Omit<BoardQuery, "format">): Promise<Board>;
  /** Get a board by its id, in any format: `GET /v1/boards/{id}` */
  exportBoard(id: string, format: BoardQuery["format"]): Promise<Blob>;
  /** Import a board file: `POST /v1/boards/import` */
  importBoard(file: Blob | BufferSource | string, query?: ImportBoardQuery): Promise<ImportedBoard>;
  /** Analyse any board: `POST /v1/analysis` */
  analyze(request: AnalysisRequest): Promise<Board>;
  /** Get statistics on many random boards: `POST /v1/simulations` */
  simulate(request: SimulationRequest): Promise<Statistics>;
  /** Get a shape's outlines and neighbours: `POST /v1/shapes` */
  shape(request: ShapeRequest): Promise<ShapeCells>;
  /** Draw a view as SVG: `POST /v1/pictures` */
  picture(request: PictureRequest): Promise<string>;
  /** Make a puzzle: `POST /v1/puzzles` */
  createPuzzle(request?: PuzzleRequest): Promise<Puzzle>;
  /** Solve and rate any puzzle: `POST /v1/puzzles/analysis` */
  analyzePuzzle(request: PuzzleAnalysisRequest): Promise<PuzzleVerdict>;
  /** Get today's board: `GET /v1/daily` */
  daily(query?: DailyQuery): Promise<DailyBoard | SealedDay>;
  /** Get a day's board: `GET /v1/daily/{date}` */
  dailyOn(date: string, query?: DailyQuery): Promise<DailyBoard | SealedDay>;
  /** List past daily boards: `GET /v1/daily/archive` */
  archive(query?: ArchiveQuery): Promise<Archive>;
  /** List the series of daily boards: `GET /v1/series` */
  series(): Promise<SeriesList>;
  /** Start a game: `POST /v1/games` */
  createGame(request: GameRequest): Promise<GameState>;
  /** Get a game: `GET /v1/games/{id}` */
  game(id: string): Promise<GameState>;
  /** Make moves in a game: `POST /v1/games/{id}/moves` */
  move(id: string, turn: number | Omit<MovesRequest, "moves">, moves: MovesRequest["moves"]): Promise<MovesAnswer>;
  /** Resign a game: `POST /v1/games/{id}/resign` */
  resign(id: string): Promise<GameState>;
  /** Say that a seat is ready: `POST /v1/games/{id}/ready` */
  readySeat(id: string): Promise<GameState>;
  /** Go on to the next game: `POST /v1/games/{id}/next` */
  nextGame(id: string): Promise<GameState>;
  /** Delete a game: `DELETE /v1/games/{id}` */
  deleteGame(id: string): Promise<void>;
  /** Review a finished game: `GET /v1/games/{id}/review` */
  reviewGame(id: string): Promise<Review>;
  /** Watch a game: `GET /v1/games/{id}/events` */
  watchGame(id: string): AsyncGenerator<GameEvent>;
  /** List the games that have ended: `GET /v1/results` */
  results(query?: ResultsQuery): Promise<Results>;
  /** Create a race: `POST /v1/races` */
  createRace(request: RaceRequest): Promise<Race>;
  /** Join a race: `POST /v1/races/{id}/players` */
  joinRace(id: string, request: SeatRequest): Promise<GameState>;
  /** Get a race: `GET /v1/races/{id}` */
  race(id: string): Promise<Race>;
  /** Watch a race: `GET /v1/races/{id}/events` */
  watchRace(id: string): AsyncGenerator<RaceEvent>;
  /** Get a hint for a position: `POST /v1/hints` */
  hint(view: HintRequest["view"], mines?: number, more?: Omit<HintRequest, "view" | "mines">): Promise<Hint>;
  /** Play moves on a board: `POST /v1/replays` */
  replay(request: ReplayRequest): Promise<Outcome>;
  /** Import a replay file: `POST /v1/replays/import` */
  importReplay(file: Blob | BufferSource | string): Promise<ImportedReplay>;
  /** Review a game: `POST /v1/reviews` */
  review(request: ReplayRequest): Promise<Review>;
  /** List the patterns that hints name: `GET /v1/patterns` */
  patterns(): Promise<Patterns>;
  /** Get a position to practise a pattern on: `GET /v1/patterns/{name}` */
  pattern(name: string, query?: PatternQuery): Promise<PatternExample>;
  /** Get a job: `GET /v1/jobs/{id}` */
  job(id: string): Promise<Job>;
  /** Cancel a job: `DELETE /v1/jobs/{id}` */
  cancelJob(id: string): Promise<void>;
  /** Check that the server is alive: `GET /healthz` */
  health(): Promise<Health>;
  /** Check that the server is ready: `GET /readyz` */
  ready(): Promise<Health>;
  /** Get metrics: `GET /metrics` */
  metrics(): Promise<string>;
}

/** A board's measures, and the logic that it needs. */
export interface Analysis {
  /** 3BV: the fewest left clicks that clear the board. */
  bbbv: number;
  /** The percentage of fair deals (centre click, `opening`) with a lower 3BV. Presets only. */
  bbbv_percentile: number | null;
  /** Patches of touching blanks. */
  openings: number;
  /** Patches of touching numbers that no opening reveals. */
  islands: number;
  /** Greedy ZiNi: the clicks needed with flags and chords. Null for a shape. */
  zini: number | null;
  /** The share of cells that are mines. */
  density: number;
  /** How many safe cells show each number, from 0 to the highest possible. */
  number_counts: number[];
  /** Cells that the first click reveals; null without one. */
  first_click_opens: number | null;
  /** The lowest tier that clears the board. Null with no first click, or if too complex. */
  logic: "exact" | "guess" | "overlap" | "single" | "subset" | null;
  /** Whether some tier clears the board; null where `logic` is. */
  no_guess: boolean | null;
  /** The stalls by kind. Null unless `no_guess` is true. */
  stalls?: Stalls | null;
  /** The sum of the stalls' points; null where `stalls` is. */
  rating?: number | null;
  /** Only with `include`: every blank from which the spec's `logic`, or else `exact`, clears it. */
  starts?: Cell[];
  /** Only with `include`: the fewest clicks that win, and the moves. Null for a shape. */
  min_clicks?: MinClicks | null;
}

/** A board to measure and grade. */
export interface AnalysisRequest {
  /** An id, or any text format, such as rows with a line break after each. The server also takes a board object, or
   * a list of rows: each a string, or a list of cells. */
  board: string | (string | (string | number | boolean | null)[])[] | BoardObject;
  /** The symbol of a mine, where a grid leaves that in doubt. */
  mine?: string | null;
  /** The shape of a board that is given as rows. An id holds its own. */
  shape?: Shape | null;
  /** Replaces the board's own. A grade needs a first click. */
  first_click?: Cell | null;
  /** Extra fields to add to `analysis`. They take longer. */
  include?: ("min_clicks" | "starts")[] | null;
}

/** Past daily boards. */
export interface Archive {
  /** Oldest first. A day on which the series had no such difficulty is left out. */
  days: ArchiveDay[];
}

/** One day's board, in brief. */
export interface ArchiveDay {
  /** The day. */
  date: string;
  /** The series. */
  series: string;
  /** Which day of its series it is: 1 on the first. */
  number: number;
  /** The board's id; null while the day is sealed. */
  id: string | null;
  /** The board's analysis; null while the day is sealed. */
  analysis: Analysis | null;
  /** Only in a sealed series: the hex SHA-256 of `<salt>:<id>`. */
  commitment?: string;
  /** Only in a sealed series: null until the day ends. */
  salt?: string | null;
}

/** A slow request that goes on in the background. Its result is kept for up to an hour. */
export interface ArchiveJob {
  /** The job's id, which cannot be guessed. */
  id: string;
  /** What `result` holds. */
  kind: "archive";
  /** Ask again until it is `done` or `failed`. */
  status: "done" | "failed" | "queued" | "running";
  /** From 0 to 1. Null if it is not known. */
  progress: number | null;
  /** The request's answer, once the job is done. */
  result: Archive | null;
  /** Why the job failed, if it did. */
  error: ProblemBody | null;
}

export interface ArchiveQuery {
  /** The first day; by default 29 days before `to`. */
  from?: string;
  /** The last day; today by default. */
  to?: string;
  /** A preset; `expert` by default, or the series' own size. */
  difficulty?: "beginner" | "intermediate" | "expert" | "evil";
  /** `classic` (default) starts anywhere; `no_guess` starts at the centre. */
  mode?: "classic" | "no_guess";
  /** In place of `mode`: a name from `/v1/series`, such as `ranked`. */
  series?: string;
  /** The player's IANA zone, which says what today is. Only where the series has `player`. */
  timezone?: string;
}

/** Boards of one spec. A longer batch of the same seed begins with the shorter. */
export interface Batch {
  /** Each has its own seed, made from the batch's seed. */
  boards: Board[];
}

/** A slow request that goes on in the background. Its result is kept for up to an hour. */
export interface BatchJob {
  /** The job's id, which cannot be guessed. */
  id: string;
  /** What `result` holds. */
  kind: "batch";
  /** Ask again until it is `done` or `failed`. */
  status: "done" | "failed" | "queued" | "running";
  /** From 0 to 1. Null if it is not known. */
  progress: number | null;
  /** The request's answer, once the job is done. */
  result: Batch | null;
  /** Why the job failed, if it did. */
  error: ProblemBody | null;
}

/** A spec, and either `count` or `cover`. */
export interface BatchRequest {
  /** A standard size. Or give `width`, `height` and `mines`. */
  difficulty?: "beginner" | "intermediate" | "expert" | "evil" | null;
  /** Columns of a custom board. */
  width?: number | null;
  /** Rows of a custom board. */
  height?: number | null;
  /** How many mines a custom board has. */
  mines?: number | null;
  /** Where play starts. The centre by default. */
  first_click?: Cell | null;
  /** `opening` (default) keeps mines off the first click and its neighbours. `cell` guards only the click. */
  safety?: "cell" | "opening" | null;
  /** The same spec and seed always give the same layout. */
  seed?: string | number | null;
  /** Hexagons, triangles, wrapping, a mask or your own geometry. */
  shape?: Shape | null;
  /** Make a board that needs no guessing. False by default. */
  no_guess?: boolean | null;
  /** The hardest tier that a player may need. `subset` by default. This turns `no_guess` on. */
  logic?: "exact" | "overlap" | "single" | "subset" | null;
  /** The player must need at least this tier. This turns `no_guess` on. */
  min_logic?: "exact" | "overlap" | "single" | "subset" | null;
  /** The lowest 3BV allowed. */
  min_bbbv?: number | null;
  /** The highest 3BV allowed. */
  max_bbbv?: number | null;
  /** How to search. `auto` (default) uses `rejection` if that is quick, and otherwise `repair`. */
  method?: "auto" | "rejection" | "repair" | null;
  /** The lowest rating allowed. This turns `no_guess` on, and `logic` is then `exact` by default. */
  min_rating?: number | null;
  /** The highest rating allowed. This turns `no_guess` on, and `logic` is then `exact` by default. */
  max_rating?: number | null;
  /** At least this many stalls of each kind named. This turns `no_guess` on, and `logic` is then `exact` by
   * default. */
  min_stalls?: MinStalls | null;
  /** Extra fields to add to `analysis`. They take longer. */
  include?: ("min_clicks" | "starts")[] | null;
  /** How many boards: at most 1,000,000 cells in all. */
  count?: number | null;
  /** Make no-guess boards until a first click on any cell fits this many. Each lists its `starts`. */
  cover?: number | null;
}

/** The reveal that does most for winning the game. A later release may find a better one. */
export interface BestMove {
  /** The cell to reveal. */
  cell: Cell;
  /** Its exact chance of being safe, to 12 decimals. */
  safety: number;
  /** The exact chance of winning with perfect play; null if too many layouts are left to search. */
  win_chance: number | null;
  /** Why, in a player's words. */
  text: string;
  /** A stable code for why, to write it in another language. */
  reason: "closed" | "endgame" | "no_total" | "prospects" | "safe" | "safest" | "toss";
  /** For `endgame` and `closed`: how many of `layouts` it wins. */
  wins: number | null;
  /** For `endgame` and `closed`: how many layouts were searched. */
  layouts: number | null;
  /** For `prospects`: the chance that another cell is then certainly safe. */
  progress: number | null;
}

/** A layout with its analysis. */
export interface Board {
  /** The whole board as URL-safe text. Nothing is stored, and it never expires. */
  id: string;
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** How many mines. */
  mines: number;
  /** Where play starts, if that is fixed. */
  first_click: Cell | null;
  /** The mines, row by row. */
  mine_cells: Cell[];
  /** A string for each row: `*` a mine, `0`–`9` and `a`–`q` a number, `-` a hole. */
  grid: string[];
  /** Measures, and the logic that the board needs. */
  analysis: Analysis;
  /** Post it back to get this layout. Null for a board that you supplied. */
  spec: Spec | null;
  /** How the board was found. Null for a board that you supplied. */
  generation: Generation | null;
  /** The board's shape. Null is the classic board. */
  shape: Shape | null;
}

/** A slow request that goes on in the background. Its result is kept for up to an hour. */
export interface BoardJob {
  /** The job's id, which cannot be guessed. */
  id: string;
  /** What `result` holds. */
  kind: "board";
  /** Ask again until it is `done` or `failed`. */
  status: "done" | "failed" | "queued" | "running";
  /** From 0 to 1. Null if it is not known. */
  progress: number | null;
  /** The request's answer, once the job is done. */
  result: Board | null;
  /** Why the job failed, if it did. */
  error: ProblemBody | null;
}

/** A board as its size and its mines. */
export interface BoardObject {
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** Each mine, once. */
  mine_cells: Cell[];
  /** If given, the length of `mine_cells`. */
  mines?: number | null;
  /** Where play starts. */
  first_click?: Cell | null;
  /** The board's shape. Null is the classic board. */
  shape?: Shape | null;
  /** Ignored, so that a board from the service can be posted back whole. */
  id?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  grid?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  analysis?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  spec?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  generation?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  date?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  difficulty?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  mode?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  starts_at?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  ends_at?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  series?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  number?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  commitment?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  salt?: unknown;
  /** Ignored, so that a board from the service can be posted back whole. */
  skipped?: unknown;
}

export interface BoardQuery {
  /** The format. `json` by default. */
  format?: "json" | "mbf" | "ptt" | "rawvf" | "svg" | "tatham" | "text";
  /** Extra fields to add to `analysis`. They take longer. */
  include?: ("min_clicks" | "starts")[];
}

/** The board that you want. Give `difficulty`, or `width`, `height` and `mines`. Null means left out. */
export interface BoardRequest {
  /** A standard size. Or give `width`, `height` and `mines`. */
  difficulty?: "beginner" | "intermediate" | "expert" | "evil" | null;
  /** Columns of a custom board. */
  width?: number | null;
  /** Rows of a custom board. */
  height?: number | null;
  /** How many mines a custom board has. */
  mines?: number | null;
  /** Where play starts. The centre by default. */
  first_click?: Cell | null;
  /** `opening` (default) keeps mines off the first click and its neighbours. `cell` guards only the click. */
  safety?: "cell" | "opening" | null;
  /** The same spec and seed always give the same layout. */
  seed?: string | number | null;
  /** Hexagons, triangles, wrapping, a mask or your own geometry. */
  shape?: Shape | null;
  /** Make a board that needs no guessing. False by default. */
  no_guess?: boolean | null;
  /** The hardest tier that a player may need. `subset` by default. This turns `no_guess` on. */
  logic?: "exact" | "overlap" | "single" | "subset" | null;
  /** The player must need at least this tier. This turns `no_guess` on. */
  min_logic?: "exact" | "overlap" | "single" | "subset" | null;
  /** The lowest 3BV allowed. */
  min_bbbv?: number | null;
  /** The highest 3BV allowed. */
  max_bbbv?: number | null;
  /** How to search. `auto` (default) uses `rejection` if that is quick, and otherwise `repair`. */
  method?: "auto" | "rejection" | "repair" | null;
  /** The lowest rating allowed. This turns `no_guess` on, and `logic` is then `exact` by default. */
  min_rating?: number | null;
  /** The highest rating allowed. This turns `no_guess` on, and `logic` is then `exact` by default. */
  max_rating?: number | null;
  /** At least this many stalls of each kind named. This turns `no_guess` on, and `logic` is then `exact` by
   * default. */
  min_stalls?: MinStalls | null;
  /** Extra fields to add to `analysis`. They take longer. */
  include?: ("min_clicks" | "starts")[] | null;
}

/** A cell, counted from 0 at the top left. */
export interface Cell {
  /** From 0 at the top. */
  row: number;
  /** From 0 at the left. */
  col: number;
}

/** A cell that looks different after a move. */
export interface Change {
  /** From 0 at the top. */
  row: number;
  /** From 0 at the left. */
  col: number;
  /** What it shows now: a number, `F` flagged, `?` covered, `K` a mine that cost a life, `-` a hole. */
  value: string;
}

/** A board, and the day that it belongs to. */
export interface DailyBoard {
  /** The whole board as URL-safe text. Nothing is stored, and it never expires. */
  id: string;
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** How many mines. */
  mines: number;
  /** Where play starts, if that is fixed. */
  first_click: Cell | null;
  /** The mines, row by row. */
  mine_cells: Cell[];
  /** A string for each row: `*` a mine, `0`–`9` and `a`–`q` a number, `-` a hole. */
  grid: string[];
  /** Measures, and the logic that the board needs. */
  analysis: Analysis;
  /** Post it back to get this layout. Null for a board that you supplied. */
  spec: Spec | null;
  /** How the board was found. Null for a board that you supplied. */
  generation: Generation | null;
  /** The board's shape. Null is the classic board. */
  shape: Shape | null;
  /** The day, in the series' time zone. */
  date: string;
  /** The preset; null for a series of a custom size. */
  difficulty: "beginner" | "intermediate" | "expert" | "evil" | null;
  /** The series, if it is `classic` or `no_guess`. */
  mode: "classic" | "no_guess" | null;
  /** When the day starts. */
  starts_at: string;
  /** When the next day starts. */
  ends_at: string;
  /** The series. */
  series: string;
  /** Which day of its series it is: 1 on the first. */
  number: number;
  /** Only in a sealed series: the hex SHA-256 of `<salt>:<id>`. */
  commitment?: string;
  /** Only in a sealed series: null until the day ends. */
  salt?: string | null;
}

/** Today's board of a series. */
export interface DailyChoice {
  /** A name from `/v1/series`; `classic` by default. */
  series?: string | null;
  /** A preset; `expert` by default, or the series' own size. */
  difficulty?: "beginner" | "intermediate" | "expert" | "evil" | null;
  /** The player's IANA zone, which says what today is. Only where the series has `player`. */
  timezone?: string | null;
}

export interface DailyQuery {
  /** The first click's row. Give both `row` and `col`, or neither. */
  row?: number;
  /** The first click's column. */
  col?: number;
  /** A preset; `expert` by default, or the series' own size. */
  difficulty?: "beginner" | "intermediate" | "expert" | "evil";
  /** `classic` (default) starts anywhere; `no_guess` starts at the centre. */
  mode?: "classic" | "no_guess";
  /** In place of `mode`: a name from `/v1/series`, such as `ranked`. */
  series?: string;
  /** The player's IANA zone, which says what today is. Only where the series has `player`. */
  timezone?: string;
}

/** How a player's game ended. */
export interface EndedGame {
  /** The game's id. */
  id: string;
  /** Whose game it was. */
  player: string;
  /** Null unless it is a daily. */
  daily: GameDay | null;
  /** The id of its race, if it was in one. */
  race: string | null;
  /** Won if it was cleared. */
  status: "lost" | "won";
  /** How it ended. */
  ending: "cleared" | "mine" | "resigned" | "time";
  /** By the server's clock, from the start to the last move, or to the end. */
  seconds: number;
  /** When it ended. */
  ended_at: string;
  /** Whether ten or more reveals and chords changed something, at over 20 a second. Do not rank it. */
  too_fast: boolean;
}

/** The daily that a game is of. */
export interface GameDay {
  /** The series. */
  series: string;
  /** The preset; null for a series of a custom size. */
  difficulty: "beginner" | "intermediate" | "expert" | "evil" | null;
  /** The day, in the series' time zone. */
  date: string;
  /** When the day ends. A game on a sealed board that players share is then lost. */
  ends_at: string;
  /** Which day of its series it is, in games since 2.0.0. */
  number?: number;
}

/** A spec, `board` or `daily`. Without `first_click`, a spec's board is dealt on the first move. */
export interface GameRequest {
  /** A standard size. Or give `width`, `height` and `mines`. */
  difficulty?: "beginner" | "intermediate" | "expert" | "evil" | null;
  /** Columns of a custom board. */
  width?: number | null;
  /** Rows of a custom board. */
  height?: number | null;
  /** How many mines a custom board has. */
  mines?: number | null;
  /** Where play starts. The centre by default. */
  first_click?: Cell | null;
  /** `opening` (default) keeps mines off the first click and its neighbours. `cell` guards only the click. */
  safety?: "cell" | "opening" | null;
  /** The same spec and seed always give the same layout. */
  seed?: string | number | null;
  /** Hexagons, triangles, wrapping, a mask or your own geometry. */
  shape?: Shape | null;
  /** Make a board that needs no guessing. False by default. */
  no_guess?: boolean | null;
  /** The hardest tier that a player may need. `subset` by default. This turns `no_guess` on. */
  logic?: "exact" | "overlap" | "single" | "subset" | null;
  /** The player must need at least this tier. This turns `no_guess` on. */
  min_logic?: "exact" | "overlap" | "single" | "subset" | null;
  /** The lowest 3BV allowed. */
  min_bbbv?: number | null;
  /** The highest 3BV allowed. */
  max_bbbv?: number | null;
  /** How to search. `auto` (default) uses `rejection` if that is quick, and otherwise `repair`. */
  method?: "auto" | "rejection" | "repair" | null;
  /** The lowest rating allowed. This turns `no_guess` on, and `logic` is then `exact` by default. */
  min_rating?: number | null;
  /** The highest rating allowed. This turns `no_guess` on, and `logic` is then `exact` by default. */
  max_rating?: number | null;
  /** At least this many stalls of each kind named. This turns `no_guess` on, and `logic` is then `exact` by
   * default. */
  min_stalls?: MinStalls | null;
  /** A board's id, in place of a spec. Its first click is the `start`. */
  board?: string | null;
  /** In place of a spec. */
  daily?: DailyChoice | null;
  /** Your own name for the player. It needs an API key. A sealed daily must have this or `guest`. */
  player?: string | null;
  /** In place of `player` on a sealed daily: a secret that the client makes. The same one gets the same game. A
   * server with keys takes no guests. */
  guest?: string | null;
  /** `stand` (default) is normal rules: a mine loses. With `forgive`, a forced guess is always safe. `strict` is
   * like `forgive`, but a needless guess always hits a mine. */
  guesses?: "forgive" | "stand" | "strict" | null;
  /** Whether a flag stops its cell from opening. False by default. */
  flags_protect?: boolean | null;
  /** How many mines it takes to lose the game. 1 by default. */
  lives?: number | null;
  /** A timeout: the game is lost this many seconds after the first move. */
  time_limit?: number | null;
}

/** A finished game. Once it has its `board`, it can be posted to `/v1/reviews` as it is. */
export interface GameResult {
  /** The id of the final layout. Null until its sealed day or its race is over. */
  board: string | null;
  /** For checking `commitment`. Null if `board` or `commitment` is. */
  salt: string | null;
  /** Every move that was accepted, with its `at` and `by`. */
  moves: Move[];
  /** As from `/v1/replays`. */
  outcome: Outcome;
  /** Whether ten or more reveals and chords changed something, at over 20 a second. Do not rank it. */
  too_fast: boolean;
  /** How long the game took. Null if that was under a millisecond. */
  seconds: number | null;
  /** How many lives it began with. */
  lives: number;
  /** Whether a flag stopped its cell from opening. */
  flags_protect: boolean;
}

/** A game as its player, or a watcher, may see it. */
export interface GameState {
  /** Cannot be guessed, and is all that is needed to play. Null for a watcher. */
  id: string | null;
  /** Use it in place of the game's `id` in any GET. It cannot play. */
  watch_id: string;
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** How many mines. */
  mines: number;
  /** Null for the classic board. */
  shape: Shape | null;
  /** Whose game it is. Null to a watcher of a race or a sealed day, on a server with no keys. */
  player: string | null;
  /** `stand` is normal rules. The others forgive a forced guess. */
  guesses: "forgive" | "stand" | "strict";
  /** Whether a flag stops its cell from opening. */
  flags_protect: boolean;
  /** How many lives it began with. */
  lives: number;
  /** Seconds from `started_at` until it is lost. */
  time_limit: number | null;
  /** Null unless it is a daily. */
  daily: GameDay | null;
  /** The id of its race, if it is in one. A watcher gets the race's `watch_id`. */
  race: string | null;
  /** When the server forgets it. */
  expires_at: string;
  /** `ready` until the first move. */
  status: "lost" | "playing" | "ready" | "won";
  /** How the game ended; null until then. */
  ending: "cleared" | "mine" | "resigned" | "time" | null;
  /** When its clock started; null until then. */
  started_at: string | null;
  /** When it ended; null until then. */
  ended_at: string | null;
  /** The cell that the first move must reveal; null where any will do. */
  start: Cell | null;
  /** What the player sees: a number, `F` flag, `K` hit mine, `?` covered. A watcher gets null while others can
   * still play the same hidden board. */
  view: string[] | null;
  /** Mines, minus flags and mines that were hit. It can be negative. */
  mines_left: number;
  /** The game is lost when a mine takes the last one. */
  lives_left: number;
  /** The share of safe cells that are revealed, from 0 to 1. */
  progress: number;
  /** How many moves have been accepted. */
  moves: number;
  /** By the server's clock, from the start to the last move, or to the end. */
  seconds: number;
  /** The hex SHA-256 of `<salt>:<board id>`, once the layout is fixed. Only with normal rules. */
  commitment: string | null;
  /** Null until the game ends. A watcher gets null while others can still play the same hidden board. */
  result: GameResult | null;
  /** Whether a player has asked for the `next` game or race. */
  has_next: boolean;
}

/** How a board was found. */
export interface Generation {
  /** The method that found the board. */
  method: "rejection" | "repair";
  /** How many fresh deals it took. */
  deals: number;
}

/** A probe's answer. */
export interface Health {
  /** Always `ok`: any other state is a problem. */
  status: "ok";
}

/** All that can be known about a position. */
export interface Hint {
  /** Every covered or flagged cell that is certainly safe. */
  safe: Cell[];
  /** Every covered or flagged cell that is certainly a mine. */
  mined: Cell[];
  /** Flagged cells that are certainly safe. */
  wrong_flags: Cell[];
  /** Rows of each cell's chance of a mine, to 12 decimals. 0 and 1 are exact. It is null for a number, `K`, `S` or
   * a hole. */
  probabilities: ((number | null)[])[];
  /** The easiest way to one safe cell, or the proof of `cell`. In a puzzle with no safe cell left, it leads to a
   * mine. Empty if there is none. */
  steps: Step[];
  /** Where nothing is safe, a cell with the lowest chance. */
  best_guess: Cell | null;
  /** The reveal that does most for winning. Absent unless asked for, and there is one. */
  best_move?: BestMove | null;
}

/** A slow request that goes on in the background. Its result is kept for up to an hour. */
export interface HintJob {
  /** The job's id, which cannot be guessed. */
  id: string;
  /** What `result` holds. */
  kind: "hint";
  /** Ask again until it is `done` or `failed`. */
  status: "done" | "failed" | "queued" | "running";
  /** From 0 to 1. Null if it is not known. */
  progress: number | null;
  /** The request's answer, once the job is done. */
  result: Hint | null;
  /** Why the job failed, if it did. */
  error: ProblemBody | null;
}

/** A position as the player sees it. */
export interface HintRequest {
  /** A string for each row. `0`–`8` is a number, `?` or `H` a covered cell, and `F` a flag. `K` is a known mine.
   * `S` is a cell known to be safe that shows no number. The server also takes a matrix, or text. */
  view: (string | (string | number | boolean | null)[])[] | string;
  /** The board's total, `K` included. Text may give it as `WxHxM`. */
  mines?: number | null;
  /** Send `false` in place of `mines` if the total is not known. Each layout then counts once. */
  total_known?: boolean | null;
  /** The board's shape. The view is then read exactly as written. */
  shape?: Shape | null;
  /** In a puzzle, `steps` go on to the mines. A view with an `S` or with no total is a puzzle by default. */
  puzzle?: boolean | null;
  /** A cell for `steps` to prove safe or a mine, in place of the easiest. */
  cell?: Cell | null;
  /** Whether to add the reveal that does most for winning. */
  best_move?: boolean | null;
  /** The view's symbol for a flag, if it has its own. */
  mine?: string | null;
  /** The view's symbol for a covered cell, if it has its own. */
  covered?: string | null;
}

export interface ImportBoardQuery {
  /** The first click's row. Give both `row` and `col`, or neither. */
  row?: number;
  /** The first click's column. */
  col?: number;
  /** The symbol of a mine, where a grid leaves that in doubt. */
  mine?: string;
  /** The shape of a file of rows, as JSON: `{"tiling":"hex"}`. */
  shape?: string;
}

/** A board that was read from a file. */
export interface ImportedBoard {
  /** The whole board as URL-safe text. Nothing is stored, and it never expires. */
  id: string;
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** How many mines. */
  mines: number;
  /** Where play starts, if that is fixed. */
  first_click: Cell | null;
  /** The mines, row by row. */
  mine_cells: Cell[];
  /** A string for each row: `*` a mine, `0`–`9` and `a`–`q` a number, `-` a hole. */
  grid: string[];
  /** Measures, and the logic that the board needs. */
  analysis: Analysis;
  /** Post it back to get this layout. Null for a board that you supplied. */
  spec: Spec | null;
  /** How the board was found. Null for a board that you supplied. */
  generation: Generation | null;
  /** The board's shape. Null is the classic board. */
  shape: Shape | null;
  /** Each line with text that was not read as a row or a size, such as a title. */
  skipped: string[];
}

/** A recorded game, which `/v1/replays` and `/v1/reviews` take as it is. */
export interface ImportedReplay {
  /** The board's id. */
  board: string;
  /** A move for each click, wasted ones too. `at` counts from the first reveal. */
  moves: Move[];
  /** How long the game took; null if no time passed. */
  seconds: number | null;
  /** Whether a flag stops its cell from opening, as in replay files. */
  flags_protect: boolean;
  /** Only where the file is JSON that gives more than one. */
  lives?: number;
}

/** A slow request that goes on in the background. Its result is kept for up to an hour. */
export type Job = BoardJob | BatchJob | HintJob | PatternJob | ReviewJob | ArchiveJob | ReplayJob | PuzzleAnalysisJob | PuzzleJob | SimulationJob;

/** The hint for the position before a game's last move: why that cell was a mine, or what was better. */
export interface Lesson {
  /** Every covered or flagged cell that is certainly safe. */
  safe: Cell[];
  /** Every covered or flagged cell that is certainly a mine. */
  mined: Cell[];
  /** Flagged cells that are certainly safe. */
  wrong_flags: Cell[];
  /** Rows of each cell's chance of a mine, to 12 decimals. 0 and 1 are exact. It is null for a number, `K`, `S` or
   * a hole. */
  probabilities: ((number | null)[])[];
  /** The easiest way to one safe cell, or the proof of `cell`. In a puzzle with no safe cell left, it leads to a
   * mine. Empty if there is none. */
  steps: Step[];
  /** Where nothing is safe, a cell with the lowest chance. */
  best_guess: Cell | null;
  /** The reveal that does most for winning. Absent unless asked for, and there is one. */
  best_move?: BestMove | null;
  /** What the player saw before the last move. */
  view: string[];
  /** The mine that the move hit. */
  cell: Cell;
  /** What went wrong, in a player's words. */
  text: string;
  /** A stable code for what went wrong, to write it in another language. */
  reason: "bad_luck" | "certain_mine" | "first_reveal" | "needless_guess" | "risky_guess" | "wrong_flag";
}

/** The most that a request may ask for. */
export interface Limits {
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** Characters in a seed. */
  seed_length: number;
  /** Bytes in a request's body. */
  body_bytes: number;
  /** Boards in a batch. */
  batch_boards: number;
  /** Cells in a batch. */
  batch_cells: number;
  /** Moves in a replay. */
  moves: number;
  /** Days in one request to the archive. */
  archive_days: number;
  /** Cells in a simulation. */
  simulation_cells: number;
}

/** One measure over the boards. Percentiles are by nearest rank; all are null if no board was measured. */
export interface Measure {
  /** The lowest value. */
  min: number | null;
  /** The 10th percentile. */
  p10: number | null;
  /** The 50th percentile. */
  median: number | null;
  /** The mean. */
  mean: number | null;
  /** The 90th percentile. */
  p90: number | null;
  /** The highest value. */
  max: number | null;
  /** For each value that occurred, how many boards had it. */
  histogram: Record<string, number>;
}

/** The measures of a simulation. */
export interface Measures {
  /** 3BV. */
  bbbv: Measure;
  /** 3BV of the boards that `logic` clears. */
  bbbv_no_guess: Measure;
  /** Openings. */
  openings: Measure;
  /** Cells that the first click reveals. */
  first_click_opens: Measure;
  /** The rating of the boards that `logic` clears. */
  rating: Measure;
}

/** The fewest clicks that win, with flags and chords, for a player who knows the layout and may start anywhere. */
export interface MinClicks {
  /** Reveals, flags and chords together. Never more than `zini`. */
  clicks: number;
  /** False if the search stopped early, so a shorter game may exist. */
  proven: boolean;
  /** A winning game of that many clicks, as `/v1/replays` takes it. */
  moves: Move[];
}

/** The fewest stalls allowed, for each kind that is named. */
export interface MinStalls {
  /** Stalls that need the `subset` rule. */
  subset?: number;
  /** Stalls that need the `overlap` rule. */
  overlap?: number;
  /** Stalls that need several numbers together. */
  chain?: number;
  /** Stalls that need the mine total. */
  count?: number;
}

/** One click. */
export interface Move {
  /** `flag` toggles; `chord` acts on a number. */
  action: "chord" | "flag" | "reveal";
  /** From 0 at the top. */
  row: number;
  /** From 0 at the left. */
  col: number;
  /** When it was made, in seconds from the start of the game. */
  at?: number | null;
  /** Who made it, in a game that is played together. */
  by?: string | null;
}

/** What moves did to a game. A `moves` event holds the same. */
export interface MovesAnswer {
  /** `ready` until the first move. */
  status: "lost" | "playing" | "ready" | "won";
  /** How many moves have been accepted. */
  moves: number;
  /** The cells that look different now, in row-major order. */
  changed: Change[];
  /** Mines, minus flags and mines that were hit. It can be negative. */
  mines_left: number;
  /** The game is lost when a mine takes the last one. */
  lives_left: number;
  /** The share of safe cells that are revealed, from 0 to 1. */
  progress: number;
  /** Whether a mine was moved to make one of these moves safe. */
  forgiven: boolean;
  /** The request's `by`. */
  by: string | null;
  /** By the server's clock, from the start to the last move, or to the end. */
  seconds: number;
  /** The hex SHA-256 of `<salt>:<board id>`, once the layout is fixed. Only with normal rules. */
  commitment: string | null;
  /** Null until the game ends. A watcher gets null while others can still play the same hidden board. */
  result: GameResult | null;
}

/** The next moves of a game. Give `after` or `key`. A request that is sent again gets the same answer. */
export interface MovesRequest {
  /** The game's `moves`, as the client last saw it. */
  after?: number | null;
  /** For playing together: any text that is new for each request. Its moves come after all others. */
  key?: string | null;
  /** With `key`: the game's `moves`, as the player last saw it. A move is passed over if its cell has changed
   * since, or if it was meant as the first click and another came first. */
  seen?: number | null;
  /** Who makes these moves. Watchers see it. */
  by?: string | null;
  /** In order. The server sets each one's `at` and `by`. */
  moves: Move[];
}

/** Where a list of moves leaves the game. */
export interface Outcome {
  /** Won once every safe cell is revealed. */
  status: "lost" | "playing" | "won";
  /** What the player sees: a number, `F` flagged, `?` covered, `K` a mine that cost a life, `-` a hole. */
  view: string[];
  /** The mine that lost the game. */
  exploded: Cell | null;
  /** Mines, minus flags and `K`s. It can be negative. */
  mines_left: number;
  /** The moves, those that did nothing included. */
  clicks: number;
  /** The board's 3BV. */
  bbbv: number;
  /** The openings and lone numbers that are revealed. */
  solved_bbbv: number;
  /** Solved 3BV per click. 0 before the first click. */
  efficiency: number;
  /** Solved 3BV per second, if `seconds` was given. */
  bbbv_per_second: number | null;
  /** Lives, minus the mines that were hit. At 0 the game is lost. */
  lives_left?: number;
}

/** A deduction that players know by name. */
export interface Pattern {
  /** As a hint step's `pattern` gives it. */
  name: "1-1" | "1-2" | "1-2-1" | "1-2-2-1" | "hole" | "mine-count" | "triangle";
  /** Its definition. First subtract the known mines from each number. */
  text: string;
}

/** A position from a real game that calls for one pattern. */
export interface PatternExample {
  /** The id of the board that was being played. */
  board: string;
  /** The position, with a flag on each mine that one number proves. */
  view: string[];
  /** The board's total. */
  mines: number;
  /** The position's hint. Its one step names the pattern. */
  hint: Hint;
  /** Gives this position again. */
  seed: string;
}

/** A slow request that goes on in the background. Its result is kept for up to an hour. */
export interface PatternJob {
  /** The job's id, which cannot be guessed. */
  id: string;
  /** What `result` holds. */
  kind: "pattern";
  /** Ask again until it is `done` or `failed`. */
  status: "done" | "failed" | "queued" | "running";
  /** From 0 to 1. Null if it is not known. */
  progress: number | null;
  /** The request's answer, once the job is done. */
  result: PatternExample | null;
  /** Why the job failed, if it did. */
  error: ProblemBody | null;
}

export interface PatternQuery {
  /** Picks the position; random by default. */
  seed?: string;
}

/** The patterns that hints name. */
export interface Patterns {
  /** In the order to learn them. */
  patterns: Pattern[];
}

/** A position, a puzzle or a solution. */
export interface PictureRequest {
  /** A view as `/v1/hints` takes it. `*` is a mine. */
  view: (string | (string | number | boolean | null)[])[] | string;
  /** Its tiling, wrapping and mask. Null is the classic board. */
  shape?: Shape | null;
}

/** How well a game was played. */
export interface PlayMeasures {
  /** The share of clicks that changed something. */
  correctness: number;
  /** Solved 3BV per click that changed something. */
  throughput: number;
  /** Seconds² over solved 3BV: lower is better. Null without times. */
  rqp: number | null;
  /** Speed on one scale for 8×8/10, Intermediate and Expert. Null elsewhere, or without times. */
  stnb: number | null;
}

/** What a frontend needs to build its menus. */
export interface Presets {
  /** The presets by name, easiest first. */
  difficulties: Record<string, Size>;
  /** The logic tiers, easiest first. */
  tiers: ("exact" | "overlap" | "single" | "subset")[];
  /** The limits. */
  limits: Limits;
}

/** An error, as RFC 9457 describes. */
export interface ProblemBody {
  /** Always `about:blank`: `code` tells problems apart. */
  type: string;
  /** The HTTP status in words. */
  title: string;
  /** The HTTP status. */
  status: number;
  /** A stable name for the problem. */
  code: "busy" | "contradictory_position" | "headers_too_large" | "internal_error" | "invalid_request" | "malformed_request" | "method_not_allowed" | "not_found" | "not_yet_published" | "out_of_step" | "read_only" | "search_exhausted" | "too_complex" | "too_large" | "unauthorized" | "unavailable" | "unreadable_board" | "unsupported_encoding";
  /** What is wrong, and what would be accepted. Plain text. */
  detail: string;
  /** The input at fault, where one is. */
  field?: string | null;
}

/** Some numbers are given, and nothing more is revealed. Logic alone finds the one layout. */
export interface Puzzle {
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** Null is the classic board. */
  shape: Shape | null;
  /** How many mines. Null unless `total_known`. */
  mines: number | null;
  /** A view: numbers, and `?` elsewhere. `/v1/hints` takes it. */
  clues: string[];
  /** The clues, with `*` for a mine and `S` for each other cell. */
  solution: string[];
  /** How hard it is. */
  analysis: PuzzleAnalysis;
  /** Its address on puzz.link. Null if it has a shape or a total. */
  puzzlink: string | null;
  /** Post this back to get the same puzzle. */
  spec: PuzzleSpec;
}

/** How hard a puzzle is. */
export interface PuzzleAnalysis {
  /** How many numbers are given. */
  clues: number;
  /** The lowest tier that solves it. */
  logic: "exact" | "overlap" | "single" | "subset";
  /** The turns that go beyond `single`, by kind. */
  stalls: Stalls;
  /** The sum of the stalls' points. */
  rating: number;
}

/** A slow request that goes on in the background. Its result is kept for up to an hour. */
export interface PuzzleAnalysisJob {
  /** The job's id, which cannot be guessed. */
  id: string;
  /** What `result` holds. */
  kind: "puzzle_analysis";
  /** Ask again until it is `done` or `failed`. */
  status: "done" | "failed" | "queued" | "running";
  /** From 0 to 1. Null if it is not known. */
  progress: number | null;
  /** The request's answer, once the job is done. */
  result: PuzzleVerdict | null;
  /** Why the job failed, if it did. */
  error: ProblemBody | null;
}

/** Clues that may make a puzzle. */
export interface PuzzleAnalysisRequest {
  /** A view as `/v1/hints` takes it, or a puzz.link address. Up to 4,096 cells. */
  clues: (string | (string | number | boolean | null)[])[] | string;
  /** The total, if the player is told it. */
  mines?: number | null;
  /** Null is the classic board. */
  shape?: Shape | null;
}

/** A slow request that goes on in the background. Its result is kept for up to an hour. */
export interface PuzzleJob {
  /** The job's id, which cannot be guessed. */
  id: string;
  /** What `result` holds. */
  kind: "puzzle";
  /** Ask again until it is `done` or `failed`. */
  status: "done" | "failed" | "queued" | "running";
  /** From 0 to 1. Null if it is not known. */
  progress: number | null;
  /** The request's answer, once the job is done. */
  result: Puzzle | null;
  /** Why the job failed, if it did. */
  error: ProblemBody | null;
}

/** What a puzzle must be. Every field may be left out. */
export interface PuzzleRequest {
  /** Columns: 10 by default, or the mask's. Up to 4,096 cells in all. */
  width?: number | null;
  /** Rows: 10 by default, or the mask's. */
  height?: number | null;
  /** How many mines: 28% of the cells by default. */
  mines?: number | null;
  /** Null is the classic board. */
  shape?: Shape | null;
  /** The hardest tier allowed. It is `subset` by default, or `exact` if you ask for a rating. */
  logic?: "exact" | "overlap" | "single" | "subset" | null;
  /** The puzzle must need at least this tier. */
  min_logic?: "exact" | "overlap" | "single" | "subset" | null;
  /** The lowest rating allowed. */
  min_rating?: number | null;
  /** The highest rating allowed. */
  max_rating?: number | null;
  /** Whether the player is told how many mines. True by default. */
  total_known?: boolean | null;
  /** The same spec and seed always give the same puzzle. */
  seed?: string | number | null;
}

/** A request with every default filled in. Posting it back gives the same puzzle. */
export interface PuzzleSpec {
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** How many mines, even if the player is not told. */
  mines: number;
  /** Null is the classic board. */
  shape: Shape | null;
  /** The hardest tier allowed. */
  logic: "exact" | "overlap" | "single" | "subset";
  /** The tier that the puzzle must need. */
  min_logic: "exact" | "overlap" | "single" | "subset" | null;
  /** The lowest rating allowed. */
  min_rating: number | null;
  /** The highest rating allowed. */
  max_rating: number | null;
  /** Whether the player is told how many mines. */
  total_known: boolean;
  /** The seed, whether given or drawn. */
  seed: string;
}

/** Whether clues make a puzzle. */
export interface PuzzleVerdict {
  /** Whether exactly one layout fits. */
  unique: boolean;
  /** The clues, with `*` and `S`. Null unless `unique`. */
  solution: string[] | null;
  /** How hard it is. Null unless `unique`. */
  analysis: PuzzleAnalysis | null;
}

/** A race, as anyone with its `id` or its `watch_id` may see it. */
export interface Race {
  /** Whoever has it can take a free seat. Null for a watcher. */
  id: string | null;
  /** Use it in place of the race's `id` in any GET. It cannot take a seat. */
  watch_id: string;
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** How many mines. */
  mines: number;
  /** Null for the classic board. */
  shape: Shape | null;
  /** The cell that everyone reveals first. */
  start: Cell | null;
  /** How many players it has room for. */
  seats: number;
  /** How many lives each player has. */
  lives: number;
  /** Seconds from `starts_at` until unfinished games are lost. */
  time_limit: number | null;
  /** When the countdown begins. `full`: once every seat is taken. `ready`: once two or more sit, and all are ready. */
  begin: "full" | "ready";
  /** Seconds that the others have left once someone has won. */
  finish_within: number | null;
  /** When the server forgets it, and its games. */
  expires_at: string;
  /** `running` from `starts_at`, and `finished` once every seat's game has ended. */
  status: "finished" | "running" | "waiting";
  /** The end of the countdown of 3 s; null until that begins. */
  starts_at: string | null;
  /** Seconds until `starts_at`, during the countdown. Otherwise null. */
  starts_in: number | null;
  /** When unfinished games are lost; null until the start. With `finish_within`, a win brings it forward. */
  ends_at: string | null;
  /** The winners by their time, then the others by their progress. */
  players: RacePlayer[];
  /** The board's id. Null until the race is finished. */
  board: string | null;
  /** Whether a player has asked for the `next` game or race. */
  has_next: boolean;
}

/** Where one player stands. */
export interface RacePlayer {
  /** The name that they joined with. */
  name: string;
  /** Use it in place of the game's `id` in any GET. It cannot play. */
  watch_id: string;
  /** `ready` until the first move. */
  status: "lost" | "playing" | "ready" | "won";
  /** How the game ended; null until then. */
  ending: "cleared" | "mine" | "resigned" | "time" | null;
  /** The share of safe cells that are revealed, from 0 to 1. */
  progress: number;
  /** By the server's clock, from the start to the last move, or to the end. */
  seconds: number;
  /** Whether ten or more reveals and chords changed something, at over 20 a second. Do not rank it. */
  too_fast: boolean;
  /** Whether they said that they were ready. */
  ready?: boolean;
  /** When they last moved; null until they do. */
  moved_at?: string | null;
}

/** A spec, and how many will play it. */
export interface RaceRequest {
  /** A standard size. Or give `width`, `height` and `mines`. */
  difficulty?: "beginner" | "intermediate" | "expert" | "evil" | null;
  /** Columns of a custom board. */
  width?: number | null;
  /** Rows of a custom board. */
  height?: number | null;
  /** How many mines a custom board has. */
  mines?: number | null;
  /** Where play starts. The centre by default. */
  first_click?: Cell | null;
  /** `opening` (default) keeps mines off the first click and its neighbours. `cell` guards only the click. */
  safety?: "cell" | "opening" | null;
  /** The same spec and seed always give the same layout. */
  seed?: string | number | null;
  /** Hexagons, triangles, wrapping, a mask or your own geometry. */
  shape?: Shape | null;
  /** Make a board that needs no guessing. True by default. */
  no_guess?: boolean | null;
  /** The hardest tier that a player may need. `subset` by default. This turns `no_guess` on. */
  logic?: "exact" | "overlap" | "single" | "subset" | null;
  /** The player must need at least this tier. This turns `no_guess` on. */
  min_logic?: "exact" | "overlap" | "single" | "subset" | null;
  /** The lowest 3BV allowed. */
  min_bbbv?: number | null;
  /** The highest 3BV allowed. */
  max_bbbv?: number | null;
  /** How to search. `auto` (default) uses `rejection` if that is quick, and otherwise `repair`. */
  method?: "auto" | "rejection" | "repair" | null;
  /** The lowest rating allowed. This turns `no_guess` on, and `logic` is then `exact` by default. */
  min_rating?: number | null;
  /** The highest rating allowed. This turns `no_guess` on, and `logic` is then `exact` by default. */
  max_rating?: number | null;
  /** At least this many stalls of each kind named. This turns `no_guess` on, and `logic` is then `exact` by
   * default. */
  min_stalls?: MinStalls | null;
  /** How many players it has room for. */
  seats: number;
  /** Seconds from the start until unfinished games are lost. 900 by default. */
  time_limit?: number | null;
  /** When the countdown begins. `full`: once every seat is taken. `ready`: once two or more sit, and all are ready.
   * `full` by default. */
  begin?: "full" | "ready" | null;
  /** Seconds that the others have left once someone has won. By default there is only `time_limit`. */
  finish_within?: number | null;
  /** How many mines it takes to lose the game. 1 by default. */
  lives?: number | null;
  /** Whether a flag stops its cell from opening. False by default. */
  flags_protect?: boolean | null;
}

/** A slow request that goes on in the background. Its result is kept for up to an hour. */
export interface ReplayJob {
  /** The job's id, which cannot be guessed. */
  id: string;
  /** What `result` holds. */
  kind: "replay";
  /** Ask again until it is `done` or `failed`. */
  status: "done" | "failed" | "queued" | "running";
  /** From 0 to 1. Null if it is not known. */
  progress: number | null;
  /** The request's answer, once the job is done. */
  result: Outcome | null;
  /** Why the job failed, if it did. */
  error: ProblemBody | null;
}

/** A game to play through. */
export interface ReplayRequest {
  /** An id, or any text format, such as rows with a line break after each. The server also takes a board object, or
   * a list of rows: each a string, or a list of cells. */
  board: string | (string | (string | number | boolean | null)[])[] | BoardObject;
  /** The symbol of a mine, where a grid leaves that in doubt. */
  mine?: string | null;
  /** The shape of a board that is given as rows. An id holds its own. */
  shape?: Shape | null;
  /** Every click in order, the first included. */
  moves: Move[];
  /** How long the game took: 0.001 or more. */
  seconds?: number | null;
  /** Whether a flag stops its cell from opening. False by default. */
  flags_protect?: boolean | null;
  /** The game is lost at this many mines hit. 1 by default. */
  lives?: number | null;
  /** Ignored, so that a game's `result` can be posted as it is. */
  salt?: unknown;
  /** Ignored, so that a game's `result` can be posted as it is. */
  outcome?: unknown;
  /** Ignored, so that a game's `result` can be posted as it is. */
  too_fast?: unknown;
}

/** Games with a `player` that have ended. Each is listed once, and kept for 48 hours. */
export interface Results {
  /** Oldest first, and 1,000 at most. */
  results: EndedGame[];
  /** Send this as `after` to get the results that follow. */
  next: string;
}

export interface ResultsQuery {
  /** The `next` of an earlier answer. Leave it out to start at the oldest. */
  after?: string;
}

/** A game, judged move by move. */
export interface Review {
  /** As from a replay. */
  outcome: Outcome;
  /** Every move, in order. */
  moves: ReviewedMove[];
  /** −Σ log₁₀(1 − risk) over the moves that hit no mine: 1 is one in ten. */
  luck: number;
  /** How well it was played. */
  measures: PlayMeasures;
  /** For a lost game, the hint that explains the last move. */
  lesson: Lesson | null;
}

/** A slow request that goes on in the background. Its result is kept for up to an hour. */
export interface ReviewJob {
  /** The job's id, which cannot be guessed. */
  id: string;
  /** What `result` holds. */
  kind: "review";
  /** Ask again until it is `done` or `failed`. */
  status: "done" | "failed" | "queued" | "running";
  /** From 0 to 1. Null if it is not known. */
  progress: number | null;
  /** The request's answer, once the job is done. */
  result: Review | null;
  /** Why the job failed, if it did. */
  error: ProblemBody | null;
}

/** A move, judged by what was visible then. */
export interface ReviewedMove {
  /** `flag` toggles; `chord` acts on a number. */
  action: "chord" | "flag" | "reveal";
  /** From 0 at the top. */
  row: number;
  /** From 0 at the left. */
  col: number;
  /** When it was made, in seconds from the start of the game. */
  at?: number | null;
  /** Who made it, in a game that is played together. */
  by?: string | null;
  /** A guess is needless if some cell was certainly safe. */
  verdict: "blunder" | "first" | "flag" | "forced_guess" | "needless_guess" | "safe" | "unknown" | "wasted";
  /** Its exact chance of hitting a mine; null if `unknown`. */
  risk: number | null;
  /** True if it hit a mine, which lost the game or a life. Else absent. */
  hit?: boolean;
}

/** A day whose board is played through `/v1/games`, and is not given out until the day ends. */
export interface SealedDay {
  /** Null until the day ends. */
  id: null;
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** How many mines. */
  mines: number;
  /** Where play starts. */
  first_click: Cell;
  /** Null until the day ends. */
  mine_cells: null;
  /** Null until the day ends. */
  grid: null;
  /** Null until the day ends. */
  analysis: null;
  /** Null until the day ends. */
  spec: null;
  /** Null until the day ends. */
  generation: null;
  /** The board's shape; null for the classic one. */
  shape: Shape | null;
  /** The day, in the series' time zone. */
  date: string;
  /** The preset; null for a series of a custom size. */
  difficulty: "beginner" | "intermediate" | "expert" | "evil" | null;
  /** The series, if it is `classic` or `no_guess`. */
  mode: "classic" | "no_guess" | null;
  /** When the day starts. */
  starts_at: string;
  /** When the next day starts. */
  ends_at: string;
  /** The series. */
  series: string;
  /** Which day of its series it is: 1 on the first. */
  number: number;
  /** Only in a sealed series: the hex SHA-256 of `<salt>:<id>`. */
  commitment: string;
  /** Only in a sealed series: null until the day ends. */
  salt: string | null;
}

/** Who joins. The same `player` or `key` again gets the same game, and takes no second seat. */
export interface SeatRequest {
  /** What everyone sees. */
  name: string;
  /** Your own name for the player. It needs an API key. A sealed daily must have this or `guest`. */
  player?: string | null;
  /** Random text, kept secret, that makes the request safe to send again. */
  key?: string | null;
}

/** A series of daily boards. */
export interface SeriesEntry {
  /** What the daily routes take as `series`. */
  name: string;
  /** The fields of today's spec that hold at every difficulty. */
  spec: Record<string, unknown>;
  /** The presets that it comes in; none if its size is a custom one. */
  difficulties: ("beginner" | "intermediate" | "expert" | "evil")[];
  /** The IANA zone whose midnight starts its days, or `player` for each player's own. */
  timezone: string;
  /** Whether each board stays secret until its day ends. */
  sealed: boolean;
  /** Whether each player gets a board of their own, of the same 3BV and rating. */
  per_player: boolean;
  /** How many lives today's games have. */
  lives: number;
  /** Its first day. Until then, it shows no spec and no difficulties. */
  start: string;
  /** The whole of today's spec, without its seed, for each difficulty or for `custom`. */
  specs: Record<string, Record<string, unknown>>;
}

/** The series that this server offers. */
export interface SeriesList {
  /** Those built in, then the operator's. */
  series: SeriesEntry[];
}

/** Which cells a board has, and which of them touch. */
export interface Shape {
  /** The form of a cell. */
  tiling?: "hex" | "square" | "triangle";
  /** `horizontal` makes a cylinder, and `both` a torus. */
  wrap?: "both" | "horizontal" | "none";
  /** Rows of `#` for a cell and `-` for a hole. It gives the width and height. */
  mask?: string[] | null;
  /** Any other geometry, in place of `tiling` and `wrap`. For each cell in row-major order, list the indexes of the
   * cells that it touches. Touching is mutual. Up to 4,096 cells with 26 neighbours each. */
  neighbours?: number[][] | null;
}

/** What a frontend needs to draw a shape and play on it. Each list has an item for each place, row by row. */
export interface ShapeCells {
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** The indexes of the cells that each touches. A hole touches none. */
  neighbours: number[][];
  /** Each cell's corners as `[x, y]`, clockwise. A side is 1 long, and y runs down. Null for a hole, and where the
   * shape lists its `neighbours`. */
  outlines: (number[][] | null)[];
}

/** A shape at one size. */
export interface ShapeRequest {
  /** Columns. Needed unless the shape has a mask. */
  width?: number | null;
  /** Rows. Needed unless the shape has a mask. */
  height?: number | null;
  /** Null is the classic board. */
  shape?: Shape | null;
}

/** A share of the boards, with its 95% Wilson interval. */
export interface Share {
  /** How many boards. */
  count: number;
  /** That count over all the boards, 0 to 1. */
  share: number;
  /** The interval's lower end. */
  low: number;
  /** The interval's upper end. */
  high: number;
}

/** A slow request that goes on in the background. Its result is kept for up to an hour. */
export interface SimulationJob {
  /** The job's id, which cannot be guessed. */
  id: string;
  /** What `result` holds. */
  kind: "simulation";
  /** Ask again until it is `done` or `failed`. */
  status: "done" | "failed" | "queued" | "running";
  /** From 0 to 1. Null if it is not known. */
  progress: number | null;
  /** The request's answer, once the job is done. */
  result: Statistics | null;
  /** Why the job failed, if it did. */
  error: ProblemBody | null;
}

/** What to deal, and how often. */
export interface SimulationRequest {
  /** A standard size. Or give `width`, `height` and `mines`. */
  difficulty?: "beginner" | "intermediate" | "expert" | "evil" | null;
  /** Columns of a custom board. */
  width?: number | null;
  /** Rows of a custom board. */
  height?: number | null;
  /** How many mines a custom board has. */
  mines?: number | null;
  /** Where play starts. The centre by default. */
  first_click?: Cell | null;
  /** `opening` (default) keeps mines off the first click and its neighbours. `cell` guards only the click. */
  safety?: "cell" | "opening" | null;
  /** The same spec and seed always give the same layout. */
  seed?: string | number | null;
  /** Hexagons, triangles, wrapping, a mask or your own geometry. */
  shape?: Shape | null;
  /** The hardest tier that counts as no-guess. `subset` by default. */
  logic?: "exact" | "overlap" | "single" | "subset" | null;
  /** How many boards to deal: at most 1,000,000,000 cells in all. */
  boards: number;
  /** Also play each board, and count `wins`. The limit is then 20,000,000 cells. */
  play?: boolean;
}

/** A simulation's request with every default filled in. Post it back with `boards` to get the same counts. */
export interface SimulationSpec {
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** How many mines. */
  mines: number;
  /** Where play starts. */
  first_click: Cell;
  /** How the first click is kept safe. */
  safety: "cell" | "opening";
  /** The tier that counts as no-guess. */
  logic: "exact" | "overlap" | "single" | "subset";
  /** The seed, whether given or drawn. */
  seed: string;
  /** Present, and true, if the deals were played out. */
  play?: boolean;
  /** Present if the boards are not classic. */
  shape?: Shape | null;
}

/** A preset's size. */
export interface Size {
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** How many mines. */
  mines: number;
}

/** A request with every default filled in. Posting it back gives the same layout. */
export interface Spec {
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
  /** How many mines. */
  mines: number;
  /** Where play starts. */
  first_click: Cell;
  /** How the first click is kept safe. */
  safety: "cell" | "opening";
  /** Whether `logic` must clear the board. */
  no_guess: boolean;
  /** The hardest tier allowed; null without `no_guess`. */
  logic: "exact" | "overlap" | "single" | "subset" | null;
  /** The tier that the board must need. */
  min_logic: "exact" | "overlap" | "single" | "subset" | null;
  /** The lowest 3BV allowed. */
  min_bbbv: number | null;
  /** The highest 3BV allowed. */
  max_bbbv: number | null;
  /** The method asked for. */
  method: "auto" | "rejection" | "repair";
  /** The seed that you gave, or a random one. */
  seed: string;
  /** The lowest rating allowed. */
  min_rating?: number | null;
  /** The highest rating allowed. */
  max_rating?: number | null;
  /** The fewest stalls allowed, by kind. */
  min_stalls?: MinStalls | null;
  /** The board's shape. Null is the classic board. */
  shape?: Shape | null;
}

/** How often play is held up until the player goes beyond the `single` rule, by the kind of deduction needed. */
export interface Stalls {
  /** One number's cells lie within another's. 1 point each. */
  subset: number;
  /** Two numbers share cells. 2 points each. */
  overlap: number;
  /** Several numbers together, without the mine total. 5 points each. */
  chain: number;
  /** The mine total. 3 points each. */
  count: number;
}

/** What a simulation found. The counts depend on the spec, its seed and `boards` alone. */
export interface Statistics {
  /** The request with every default filled in. */
  spec: SimulationSpec;
  /** How many boards were dealt. */
  boards: number;
  /** The boards that `logic` clears. */
  no_guess: Share;
  /** Boards by grade, up to `logic`; `guess` holds the rest. */
  grades: Record<string, number>;
  /** Boards that were too complex to grade. */
  undecided: number;
  /** Histograms and their summaries. */
  measures: Measures;
  /** How many safe cells in all showed each number, from 0. */
  number_counts: number[];
  /** Boards that had a 7 or an 8. */
  boards_with_7_or_8: number;
  /** Boards that had an 8. */
  boards_with_8: number;
  /** Boards whose first click revealed one cell. */
  opened_single_cell: number;
  /** Boards that the first click cleared. */
  cleared_by_first_click: number;
  /** Only with `play`: the deals that `best_move` wins. It may rise in a release. */
  wins?: Share | null;
}

/** One deduction. */
export interface Step {
  /** The tier of the rule. */
  logic: "exact" | "overlap" | "single" | "subset";
  /** The numbers that the rule reads, in the order that it reads them. */
  clues: Cell[];
  /** The cells that it proves safe. */
  safe: Cell[];
  /** The cells that it proves to be mines. */
  mined: Cell[];
  /** The deduction in a player's words, about the cells above. */
  text: string;
  /** A stable code for the argument, to write it in another language. */
  rule: "all_found" | "all_mines" | "cases" | "count" | "full" | "overlap" | "satisfied" | "subset_mines" | "subset_safe" | "wall";
  /** The name that players know it by, if it has one. */
  pattern: "1-1" | "1-2" | "1-2-1" | "1-2-2-1" | "hole" | "mine-count" | "triangle" | null;
  /** For each of `clues`, how many more mines it needs. */
  needs: number[];
  /** The mines not yet known, if the rule counts them. */
  mines_left: number | null;
}
