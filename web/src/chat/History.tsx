import type { ComponentChildren } from "preact";
import { useContext, useState } from "preact/hooks";
import { t } from "../base/language";
import { Button, IconButton } from "../ui/Button";
import { Focused } from "../ui/Focused";
import { Field, Form } from "../ui/forms";
import { Icon } from "../ui/Icon";
import { Failure, Loaded, Unread } from "../ui/states";
import { type Heading, HistoryContext, useHeadings } from "./useHistory";

export function History() {
  const { list, undo, error } = useContext(HistoryContext);
  const [showsDeleted, showDeleted] = useState(false);

  return (
    <nav class="history" aria-label={t("Conversations")}>
      <p class="eyebrow">{t("Conversations")}</p>
      <Opener id={null}>
        <Icon name="plus" />
        {t("New conversation")}
      </Opener>
      {undo && (
        <Focused>
          <div class="undo spread" role="status">
            {t("Deleted")}
            <Button onClick={undo}>{t("Undo")}</Button>
          </div>
        </Focused>
      )}
      <Failure error={error} />
      <Headings list={list}>{(heading) => <Entry heading={heading} />}</Headings>
      <details onToggle={(event) => showDeleted(event.currentTarget.open)}>
        <summary>{t("Deleted conversations")}</summary>
        {showsDeleted && <Deleted />}
      </details>
    </nav>
  );
}

function titleOf({ title }: Heading): string {
  return title || t("Conversation");
}

function Opener({ id, children }: { id: string | null; children: ComponentChildren }) {
  const { current, open, addressOf } = useContext(HistoryContext);
  const shared = { class: "entry", "aria-current": !!id && id === current, children };
  return addressOf ? (
    <a href={addressOf(id)} {...shared} />
  ) : (
    <button type="button" onClick={() => open(id)} {...shared} />
  );
}

function Headings(props: { list: ReturnType<typeof useHeadings>; children: (heading: Heading) => ComponentChildren }) {
  const { list, children } = props;
  return (
    <>
      <Loaded from={list}>
        {(items) => (
          <ul>
            {items.map((heading) => (
              <li key={heading.id}>{children(heading)}</li>
            ))}
          </ul>
        )}
      </Loaded>
      {list.showMore && (
        <Button look="quiet" onClick={list.showMore}>
          {t("Show more")}
        </Button>
      )}
    </>
  );
}

function Entry({ heading }: { heading: Heading }) {
  const { rename, remove } = useContext(HistoryContext);
  const [title, setTitle] = useState(heading.title);
  const [state, setState] = useState<"renaming" | "renamed">();
  const name = { title: titleOf(heading) };
  const finish = () => setState("renamed");

  return (
    <Focused key={state} when={!!state}>
      {state === "renaming" ? (
        <Form
          submit={t("Rename")}
          onSubmit={() => rename(heading.id, title).then(finish)}
          beside={<Button onClick={finish}>{t("Cancel")}</Button>}
        >
          <Field label={t("Name")} required maxLength={80} value={title} onChange={setTitle} />
        </Form>
      ) : (
        <>
          <Opener id={heading.id}>
            <span>{name.title}</span>
            <Unread count={heading.unread} />
          </Opener>
          <IconButton icon="pencil" label={t("Rename “{title}”", name)} onClick={() => setState("renaming")} />
          <IconButton icon="trash" label={t("Delete “{title}”", name)} onClick={() => remove(heading.id)} />
        </>
      )}
    </Focused>
  );
}

function Deleted() {
  const { changes, restore } = useContext(HistoryContext);
  const list = useHeadings(true, changes);
  if (list.value?.length === 0) return <small class="entry">{t("None")}</small>;
  return (
    <Headings list={list}>
      {(heading) => (
        <div>
          <span class="entry">
            <span>{titleOf(heading)}</span>
          </span>
          <Button look="quiet" onClick={() => restore(heading.id, true)}>
            {t("Restore")}
          </Button>
        </div>
      )}
    </Headings>
  );
}
