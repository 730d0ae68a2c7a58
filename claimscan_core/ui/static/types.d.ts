// The scripts' own types. Those of the server's records are generated, in api.d.ts.
// Offsets are code points, the end exclusive.

/** The server's records by name, as in `Api["ServerStatus"]`. */
type Api = import("./api.js").components["schemas"];
type Routes = import("./api.js").operations;
type Route = keyof Routes;
type Json<T> = { content: { "application/json": T } };
type RequestOf<R extends Route> = Routes[R] extends { requestBody?: Json<infer Body> } ? Body : never;
type AnswerOf<R extends Route> = Routes[R] extends { responses: { 200: Json<infer Answer> } } ? Answer : never;

/** A stretch of a text as `marked` draws it, with the label to show. */
type Span = [start: number, end: number, score?: number | null, label?: string | null, ...more: unknown[]];

/** A claim in a post, with as many of its labels as are known. */
type ClaimSpan = Api["Span-Input"];

/** A save as it waits in the browser. `excerpt` lets a problem name its post. */
type Save = Partial<Api["Save"]> &
  Pick<Api["Save"], "id" | "post" | "spans"> & { at: number; group: string; excerpt: string; note: string };

interface Draft {
  spans: ClaimSpan[] | null;
  note: string;
}

type DeskOptions = Api["DeskOptions"];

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
  /** Calls a route as often as `onChange` would, and draws each answer, new or not. A body of null asks nothing. */
  watch<R extends Route>(route: R, body: () => RequestOf<R> | null, draw: (answer: AnswerOf<R>) => unknown): () => void;
}

type Child = Node | string | number | boolean | null | undefined | Child[];
