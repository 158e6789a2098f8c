/** The design being worked on. It lives in the URL's fragment, which browsers never send. */

export interface Named {
  name: string;
  text: string;
}

export interface Design extends Named {
  inputs: Record<string, number>;
  drop?: string;
  pinned?: Named;
  tab: string;
}

export function fromUrl(): Design | undefined {
  const keys = new URLSearchParams(location.hash.slice(1));
  const [text, pinned] = [keys.get("spec"), keys.get("pinned")];
  if (text === null) return undefined;
  const inputs = keys.getAll("with").map((pair) => pair.split("=")).map(([name, value]) => [name, Number(value)]);
  return {
    name: keys.get("name") ?? "design",
    text,
    inputs: Object.fromEntries(inputs.filter(([, value]) => Number.isSafeInteger(value))),
    drop: keys.get("drop") ?? undefined,
    pinned: pinned === null ? undefined : { name: keys.get("pinnedName") ?? "pinned", text: pinned },
    tab: keys.get("tab") ?? "analysis",
  };
}

export function toUrl({ name, text, inputs, drop, pinned, tab }: Design): string {
  const keys = { name, tab, spec: text, drop, pinned: pinned?.text, pinnedName: pinned?.name };
  const pairs = Object.entries(keys).filter((pair): pair is [string, string] => pair[1] !== undefined);
  return `#${new URLSearchParams([...pairs, ...Object.entries(inputs).map((pair) => ["with", pair.join("=")])])}`;
}
