import { tools } from "./tools.js";

export async function points(): Promise<number | undefined> {
  // @ts-expect-error A card has no points.
  await tools.settle({ with: { kind: "card", points: 5 } });
  const result = await tools.settle({ with: { kind: "voucher", points: 5 } });
  return result.success && result.data.with?.kind === "voucher" ? result.data.with.points : undefined;
}
