import { useContext, useEffect, useRef } from "preact/hooks";
import { t } from "../base/language";
import { useAddress } from "../shell/router";
import { Button, IconButton } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Failure, Loaded } from "../ui/states";
import { conversationAt, HistoryContext } from "./useHistory";

export function History() {
  const { list, showMore, remove, undo, error } = useContext(HistoryContext);
  const current = useAddress().searchParams.get("conversation");

  return (
    <nav class="history" aria-label={t("Conversations")}>
      <p class="eyebrow">{t("Conversations")}</p>
      <a href="/">
        <Icon name="plus" />
        {t("New conversation")}
      </a>
      {undo && <Undo onUndo={undo} />}
      <Failure error={error} />
      <Loaded from={list}>
        {({ items }) => (
          <ul>
            {items.map((heading) => (
              <li key={heading.id}>
                <a href={conversationAt(heading.id)} aria-current={heading.id === current}>
                  <span>{heading.title}</span>
                </a>
                <IconButton
                  icon="trash"
                  label={t("Delete “{title}”", { title: heading.title })}
                  onClick={() => remove(heading)}
                />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {showMore && (
        <Button look="quiet" onClick={showMore}>
          {t("Show more")}
        </Button>
      )}
    </nav>
  );
}

/** It takes the focus, since the button that had it is gone. */
function Undo({ onUndo }: { onUndo: () => void }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.querySelector("button")?.focus(), []);
  return (
    <div class="undo spread" role="status" ref={box}>
      {t("Deleted")}
      <Button onClick={onUndo}>{t("Undo")}</Button>
    </div>
  );
}
