// What the inspector's server sends. history.go and stats.go have the same types.

export interface Schema {
  [keyword: string]: unknown;
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
}

export interface Tool {
  name: string;
  title?: string;
  description: string;
  annotations?: Record<string, boolean>;
  scopes?: string[];
  confirm?: boolean;
  asks?: boolean;
  page?: boolean;
  version?: string;
  inputSchema: Schema;
  /** The input with the fields that the page or the person fills in. */
  callSchema?: Schema;
  outputSchema: Schema | null;
}

export interface Registry {
  endpoint: string;
  tools: Tool[];
  lint: string[] | null;
  advice: string[] | null;
}

export interface Summary {
  id: number;
  time: string;
  tool: string;
  source: string;
  code: string;
  hasWarning: boolean;
  replayed: boolean;
  milliseconds: number;
}

export type HeaderLines = Record<string, string[]>;

export interface Exchange {
  Method: string;
  URL: string;
  RequestHeader: HeaderLines;
  RequestBody: string;
  Status: number;
  ReplyHeader: HeaderLines;
  ReplyBody: string;
  Outcome: string;
  Reason: string;
}

export interface Call extends Summary {
  details: {
    caller: string;
    input: string;
    repairs: string[] | null;
    exchanges: Exchange[] | null;
    result: string;
    message: string;
    resultBytes: number;
  };
}

export interface ToolStats {
  calls: number;
  repaired: number;
  warnings: number;
  failures: Record<string, number> | null;
  fields: Record<string, number> | null;
  successes: number;
  totalResultBytes: number;
  maxResultBytes: number;
}

export interface News {
  started: string;
  firstId: number;
  calls: Summary[] | null;
  stats: Record<string, ToolStats> | null;
}

async function get<T>(address: string): Promise<T> {
  const reply = await fetch(address);
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

export const getRegistry = (): Promise<Registry> => get("registry.json");
export const getNews = (afterID: number): Promise<News> => get(`calls.json?after=${afterID}`);
export const getCall = (id: number): Promise<Call> => get(`call.json?id=${id}`);

export const isWrite = (tool: Tool): boolean => !tool.annotations?.readOnlyHint;
