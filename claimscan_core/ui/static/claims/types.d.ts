// What desk/claims/listing.py and board.py send the Claims page.

interface Plan {
  title: string;
  status: string;
  verdict: string;
  link: string;
  owner: string;
  due: string | null;
  note: string;
}

type Changes = Partial<Plan> & { add_tags?: string[]; remove_tags?: string[] };

interface Claim extends Plan {
  id: number;
  text: string;
  reasons: string[];
  speaker: string | null;
  tags: string[];
  first_seen: string | null;
  last_seen: string | null;
}

/** A post that makes a claim, standing for its copies. */
interface Carrier {
  id: number;
  text: string;
  spans: Span[];
  author: string | null;
  title: string | null;
  time: string | null;
  date: string | null;
  url: string | null;
  copies: number;
  spread: number;
}

interface ClaimDetails extends Claim {
  carriers: Carrier[];
  more: boolean;
  timeline: number[];
  /** The claims that were merged into it. */
  parts: { id: number; title: string; note: string }[];
}

interface Filters {
  view?: "shortlist" | "taken-up" | "repeated" | "all";
  text?: string;
  author?: string;
  owner?: string;
  [other: string]: string | undefined;
}

interface ClaimOptions {
  owners: string[];
  tags: string[];
  imports: [id: number, name: string][];
  languages: [code: string, name: string][];
  organisation: string;
  watchlists: { name: string; filters: Filters; new: number }[];
}

/** What the page's parts share. */
interface Board {
  desk: View["desk"];
  list: import("./list.js").ClaimList;
  options: ClaimOptions;
  loadOptions(): Promise<void>;
  filter(filters: Filters): void;
  /** Tells the user of a refusal, or that it is `done`, and returns whether it worked. */
  attempt(action: () => Promise<unknown>, done?: string): Promise<boolean>;
}
