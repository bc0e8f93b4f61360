import { useState } from "preact/hooks";
import { useAction, useGet, usePolling } from "../../api/hooks";
import type { Schema } from "../../api/types";
import { forAReader } from "../../base/format";
import { t } from "../../base/language";
import { useSession } from "../../base/session";
import { addressOf } from "../../shell/router";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Section } from "../../ui/Page";
import { Noted, Records, When } from "../../ui/Records";
import { Badge, Failure, Notice } from "../../ui/states";

type Draft = Schema<"Draft">;

export function Uploads({ revision }: { revision: number }) {
  const { api } = useSession();
  const drafts = useGet("/drafts", undefined, revision);
  const discarding = useAction();
  const rows = drafts.value?.items ?? [];
  usePolling(drafts.reload, rows.some(({ status }) => status !== "ready" && status !== "failed") && 1);

  const discard = ({ id }: Draft) =>
    discarding.run(() => api.delete("/drafts/{draft_id}", { draft_id: id }).then(drafts.reload));

  return (
    <>
      <DropZone onUploaded={drafts.reload} />
      <Failure error={drafts.error ?? discarding.error} onRetry={drafts.error && drafts.reload} />
      {rows.length > 0 && (
        <Section title={t("Drafts")}>
          <Records
            rows={rows}
            columns={[
              [t("File"), (draft) => <FileName draft={draft} />],
              [t("Uploaded"), (draft) => <When at={draft.created_at} />],
              [t("Status"), (draft) => <Progress draft={draft} />],
              [
                "",
                (draft) => (
                  <Button look="quiet" onClick={() => discard(draft)}>
                    {t("Discard")}
                  </Button>
                ),
              ],
            ]}
          />
        </Section>
      )}
    </>
  );
}

function DropZone({ onUploaded }: { onUploaded: () => void }) {
  const { api } = useSession();
  const [over, setOver] = useState(false);
  const [sending, setSending] = useState<string>();
  const [faults, setFaults] = useState<string[]>([]);

  async function upload(files: File[]) {
    setFaults([]);
    for (const file of files) {
      const body = new FormData();
      body.set("file", file);
      setSending(file.name);
      await api
        .post("/drafts", { body })
        .then(onUploaded, (error) => setFaults((old) => [...old, `${file.name}: ${error.message}`]));
    }
    setSending(undefined);
  }

  function onDrag(event: DragEvent) {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") upload([...(event.dataTransfer?.files ?? [])]);
  }

  function onPick({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    upload([...(input.files ?? [])]);
    input.value = "";
  }

  return (
    <>
      <label class={over ? "drop over" : "drop"} onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
        <Icon name="upload" />
        <strong>{sending ? t("Uploading {file}…", { file: sending }) : t("Drop files here, or choose them")}</strong>
        <small>{t("PDF, Word, Excel, HTML, Markdown or text. Nothing is published until you say so.")}</small>
        <input class="unseen" type="file" multiple onChange={onPick} />
      </label>
      {faults.map((fault) => (
        <Notice key={fault} tone="bad">
          {fault}
        </Notice>
      ))}
    </>
  );
}

function FileName({ draft: { id, file_name, status, error, url } }: { draft: Draft }) {
  return (
    <Noted
      note={
        error
          ? forAReader(error)
          : url && t("The page has changed. Its old figures are withheld until you publish or discard this.")
      }
    >
      {status === "ready" ? <a href={addressOf("/documents", { draft: id })}>{file_name}</a> : file_name}
    </Noted>
  );
}

function Progress({ draft: { status, progress } }: { draft: Draft }) {
  if (status === "ready") return <Badge tone="good">{t("Ready to review")}</Badge>;
  if (status === "failed") return <Badge tone="bad">{t("Failed")}</Badge>;
  const stage = { waiting: t("Waiting"), reading: t("Reading"), embedding: t("Indexing") }[status];
  return (
    <Noted note={stage}>
      <progress aria-label={stage} value={progress} />
    </Noted>
  );
}
