// Stands in for what jsgen writes from a manifest, so that api.d.ts can be checked alone.

export interface ToolMap {
  [name: string]: { input: object; output: unknown; code: string };
}
export interface ScopeMap {
  [name: string]: object;
}
export interface ChoiceMap {
  [name: string]: object;
}
export type PageTool = string;
export declare const tools: object;
