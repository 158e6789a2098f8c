import type { Signal } from "@preact/signals";

/** `tabs` has each one's name by its key. The arrow keys move between them. */
export function Tabs({ label, tabs, current }: { label: string; tabs: Record<string, string>; current: Signal<string> }) {
  const keys = Object.keys(tabs);
  const move = (event: KeyboardEvent) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const next = (keys.indexOf(current.value) + step + keys.length) % keys.length;
    current.value = keys[next]!;
    ((event.currentTarget as HTMLElement).children[next] as HTMLElement).focus();
  };
  return (
    <nav role="tablist" aria-label={label} onKeyDown={move}>
      {keys.map((key) => (
        <button key={key} role="tab" aria-selected={key === current.value} tabIndex={key === current.value ? 0 : -1} onClick={() => (current.value = key)}>
          {tabs[key]}
        </button>
      ))}
    </nav>
  );
}
