/** As much of a tool in jsgen/runtime/core/spec.ts as is read here. */
interface Spec {
  confirm?: boolean;
  form?: string;
  personFields?: string[];
}

/** Reports whether one of this SDK's bundles declares the tool, and shows that a call to it asks the person nothing. */
export default function neverAsks(name: string): boolean {
  type Shared = { runtimes?: { specs: Map<string, Spec> }[] } | undefined;
  const page = (window as unknown as Record<symbol, Shared>)[Symbol.for("webmcp.page.3")];
  const spec = page?.runtimes?.map(({ specs }) => specs.get(name)).find(Boolean);
  return !!spec && !spec.confirm && spec.form !== "review" && !spec.personFields?.length;
}
