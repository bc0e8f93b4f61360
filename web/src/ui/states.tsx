/** How every view says that it is loading, is empty, or has failed. */
import type { ComponentChildren } from "preact";
import { Problem } from "../api/client";
import type { Loading } from "../api/hooks";
import { forAReader } from "../base/format";
import { t } from "../base/language";
import { Button } from "./Button";
import { Icon } from "./Icon";

export type Tone = "plain" | "good" | "warning" | "bad";

export function Loaded<T>({
  from,
  children,
}: {
  from: Loading<T>;
  children: (value: Exclude<T, undefined>) => ComponentChildren;
}) {
  return (
    <>
      <Failure error={from.error} onRetry={from.reload} />
      {from.value === undefined ? !from.error && <Skeleton /> : children(from.value as Exclude<T, undefined>)}
    </>
  );
}

export function Skeleton() {
  return (
    <div class="skeleton" role="status" aria-label={t("Loading")}>
      <span />
      <span />
      <span />
    </div>
  );
}

export function Failure({ error, onRetry }: { error?: Error; onRetry?: () => void }) {
  if (!error) return null;
  const isStale = error instanceof Problem && error.details.changed_meanwhile;
  const reload = isStale && <Button onClick={() => location.reload()}>{t("Load it again")}</Button>;
  return (
    <Notice tone="bad" action={reload || (onRetry && <Button onClick={onRetry}>{t("Try again")}</Button>)}>
      {error.message}
    </Notice>
  );
}

export function Notice(props: { tone?: Tone; action?: ComponentChildren; children: ComponentChildren }) {
  const { tone = "plain", action, children } = props;
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={tone === "good" ? "check" : "alert"} />
      <div>{children}</div>
      {action}
    </div>
  );
}

export function Warnings({ texts }: { texts: readonly string[] }) {
  return texts.map((text) => (
    <Notice key={text} tone="warning">
      {forAReader(text)}
    </Notice>
  ));
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Unread({ count }: { count?: number }) {
  if (!count) return null;
  return (
    <b class="unread" role="img" aria-label={t("{count} unread", { count })}>
      {count}
    </b>
  );
}
