import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

/** Its first control takes the keyboard's focus, for when it replaces the button that had it. */
export function Focused({ when = true, children }: { when?: boolean; children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (when) box.current?.querySelector<HTMLElement>("a, button, input, textarea")?.focus();
  }, [when]);
  return <div ref={box}>{children}</div>;
}
