import type { Category } from "./webmcp/tools.js";

export const categories: Category[] = ["travel", "meals", "supplies"];
export const categoryOptions = categories.map((category) => <option key={category}>{category}</option>);
export const categoryOf = (value: unknown) => categories.find((category) => category === value) ?? "travel";

export const dollars = (cents: number) => (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });
