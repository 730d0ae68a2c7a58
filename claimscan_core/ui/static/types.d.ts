// What the server sends the editor. Offsets are code points, the end exclusive.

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

interface RetrainProgress {
  id: number;
  going: boolean;
  cancelling: boolean;
  stage?: string;
  share?: number;
  seconds_left?: number | null;
  losses?: number[];
}

interface Status {
  stage: "loading" | "waiting" | "downloading" | "ready" | "failed";
  device?: string;
  message?: string;
  hint?: string | null;
  pace?: number | null;
  done?: number;
  total?: number;
  backlog?: number;
  model?: string;
  fastGain?: number | null;
  retrain?: RetrainProgress | null;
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
  /** Runs a task now and again after each pause, until the view goes. A failed call is simply tried again. */
  repeat(pause: number, task: () => Promise<unknown>): void;
}

type Child = Node | string | number | boolean | null | undefined | Child[];
