// The scripts' own types. Those of the server's records are generated, in api.d.ts.
// Offsets are code points, the end exclusive.

/** The server's records by name, as in `Api["ServerStatus"]`. */
type Api = import("./api.js").components["schemas"];
type Routes = import("./api.js").operations;
type Json<T> = { content: { "application/json": T } };
type RequestOf<R> = R extends keyof Routes
  ? Routes[R] extends { requestBody?: Json<infer Body> }
    ? Body
    : never
  : object;
type AnswerOf<R> = R extends keyof Routes
  ? Routes[R] extends { responses: { 200: Json<infer Answer> } }
    ? Answer
    : never
  : // biome-ignore lint/suspicious/noExplicitAny: a route without models has no types.
    any;

/** The stored form of text/spans.py. */
type Span = [start: number, end: number, score?: number | null, kind?: string | null, worth?: number];
type Word = [start: number, end: number, hasContent: 0 | 1];

interface Review {
  id: string;
  spans: Span[];
  note: string;
  reviewer: string;
  carried?: boolean;
}

interface PastReview extends Review {
  at: string;
  outdated: boolean;
}

interface Suggestion {
  id: number | null;
  model: string;
  /** False if the post is in a language that the model does not know. Absent if its highlights are withheld. */
  read?: boolean;
  spans: Span[];
}

interface Neighbour {
  id: number;
  text: string;
  author: string | null;
  time: string | null;
}

interface Post {
  id: number;
  sourceId: string;
  text: string;
  words: Word[];
  sentences: Span[];
  author: string | null;
  date: string | null;
  url: string | null;
  reach: number | null;
  quoted: string | null;
  /** Of the document that it is part of. */
  title: string | null;
  time: string | null;
  picture: boolean;
  skipped: boolean;
  skipNote: string;
  /** What its copies share. */
  group: string;
  copies: number;
  /** The copies that would take over its review. */
  followers: number;
  suggestion: Suggestion | null;
  review: Review | null;
  offer: { id?: string; spans: Span[] } | null;
  blind: boolean;
  /** Someone else has reviewed it blind, so a lead's correction is the last word. */
  double: boolean;
}

/** desk/reviewing/saves.py reads this. `spans` is null for a skip, and `excerpt` lets a problem name its post. */
interface Save {
  id: string;
  at: number;
  post: number;
  group: string;
  spans: Span[] | null;
  note: string;
  excerpt: string;
  carry?: boolean;
  settle?: boolean;
  offer?: string | null;
  suggestion?: number | null;
  supersedes?: string | null;
}

interface Problem {
  save: Save;
  reason?: string;
  current?: Review | null;
}

interface Draft {
  spans: Span[] | null;
  note: string;
}

interface Match {
  id: number;
  claim: string;
  title: string;
  date: string;
  verdict: string;
  publisher: string;
  url: string | null;
  confirmed: boolean | null;
}

interface Finding {
  id: number;
  status: string;
  verdict: string;
  link: string | null;
  lookalike: { id: number; here: [string, Span[]]; there: [string, Span[]] } | null;
  matches: Match[];
}

interface Counts {
  total: number;
  scored: number;
  reviewed: number;
  skipped: number;
}

interface DeskOptions {
  workspace: string;
  reviewer: string;
  lead: boolean;
  kinds: string[];
  noteLength: number;
  /** How many posts one person may hold, or 0 for someone who works alone. */
  share: number;
}

interface View {
  root: HTMLElement;
  desk: import("./desk.js").Desk;
  signal: AbortSignal;
  /** Asks Streamlit to draw the page again. */
  rerun(): void;
  /** Tells Streamlit which posts it must not replace. */
  tellUnsaved(ids: number[]): void;
  /** Calls `react` after each beat of `desk.pulse`, which is about once a second, even in an outage. */
  onBeat(react: () => unknown): void;
  /**
   * Runs a task now, and again whenever anything in the workspace has changed. Runs never overlap, one that fails is
   * tried again, and a hidden tab catches up when it is shown. Returns a function that asks for a run at once.
   */
  onChange(task: () => Promise<unknown>): () => void;
  /** Calls a route as often as `onChange` would, and draws each answer that is new. A body of null asks nothing. */
  watch<R extends string>(
    route: R,
    body: () => RequestOf<R> | null,
    draw: (answer: AnswerOf<R>) => unknown,
  ): () => void;
  /** Runs a task now and again after each pause, until the view goes. A failed call is simply tried again. */
  repeat(pause: number, task: () => Promise<unknown>): void;
}

type Child = Node | string | number | boolean | null | undefined | Child[];
