import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Icon } from "./Icon";

interface Props {
  title: string;
  lead?: string;
  back?: { href: string; name: string };
  actions?: ComponentChildren;
  narrow?: boolean;
  children: ComponentChildren;
}

export function Page({ title, lead, back, actions, narrow, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), [title]);
  return (
    <div class={narrow ? "page narrow" : "page"}>
      <div class="page-head">
        {back && (
          <a class="button quiet" href={back.href}>
            <Icon name="back" />
            {back.name}
          </a>
        )}
        <div class="spread">
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {actions && <div class="row">{actions}</div>}
        </div>
        {lead && <p>{lead}</p>}
      </div>
      {children}
    </div>
  );
}

export function Section({ title, actions, children }: Pick<Props, "title" | "actions" | "children">) {
  return (
    <section class="stack">
      <div class="spread">
        <h2>{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}
