import { useEffect, useState } from "preact/hooks";
import { useAction, useGet, useLatest, usePolling } from "../../api/hooks";
import type { Schema } from "../../api/types";
import { forAReader } from "../../base/format";
import { t } from "../../base/language";
import { useSession } from "../../base/session";
import { addressOf } from "../../shell/router";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Dialog } from "../../ui/Dialog";
import { Field, Form, Select, useFields } from "../../ui/forms";
import { Section } from "../../ui/Page";
import { Noted, Records, When } from "../../ui/Records";
import { Badge, Failure, type Tone, Warnings } from "../../ui/states";
import { audienceNames } from "../names";

type State = Schema<"WebsiteState">;
type Keeping = keyof ReturnType<typeof keepingNames>;

const keepingNames = () => ({
  review: t("Daily; a changed figure waits for me"),
  publish: t("Daily; publish every change"),
  manual: t("Only when I ask"),
});

const optionsOf = (keeping: Keeping) => ({ daily: keeping !== "manual", publishes_figures: keeping === "publish" });

export function Websites({ onChecked }: { onChecked: () => void }) {
  const { api } = useSession();
  const sites = useGet("/websites");
  const checking = useAction();
  const [adding, setAdding] = useState(false);
  const [opened, setOpened] = useState<string>();
  const rows = sites.value?.items ?? [];
  const details = rows.find(({ site }) => site.id === opened);
  usePolling(sites.reload, rows.some(({ site }) => site.is_waiting) && 1);

  const checks = rows.map(({ site }) => site.checked_at).join();
  const latest = useLatest(onChecked);
  useEffect(() => void (checks && latest.current()), [checks, latest]);

  const check = (website_id: string) =>
    checking.run(() => api.post("/websites/{website_id}/check", { website_id }).then(sites.reload));

  return (
    <Section title={t("Websites")}>
      <Failure error={sites.error ?? checking.error} onRetry={sites.error && sites.reload} />
      {rows.length > 0 && (
        <Records
          rows={rows}
          columns={[
            [t("Address"), ({ site }) => <Noted note={keepingNames()[keepingOf(site)]}>{site.url}</Noted>],
            [
              t("Pages"),
              ({ pages }) =>
                pages.filter(({ document, state }) => document && (state === "read" || state === "failed")).length,
            ],
            [t("Last checked"), ({ site }) => site.checked_at && <When at={site.checked_at} />],
            [t("Status"), (state) => <Status state={state} />],
            [
              "",
              ({ site }) => (
                <>
                  <Button look="quiet" onClick={() => setOpened(site.id)}>
                    {t("Details")}
                  </Button>
                  {!site.is_waiting && (
                    <Button look="quiet" onClick={() => check(site.id)}>
                      {t("Check now")}
                    </Button>
                  )}
                  <Confirm
                    name={t("Remove")}
                    title={site.url}
                    onConfirm={() => api.delete("/websites/{website_id}", { website_id: site.id }).then(sites.reload)}
                  >
                    <p>{t("It is no longer checked. Its documents stay published.")}</p>
                  </Confirm>
                </>
              ),
            ],
          ]}
        />
      )}
      <div class="row">
        <Button onClick={() => setAdding(true)}>{t("Add a website")}</Button>
      </div>
      {adding && <NewWebsite onAdded={sites.reload} onClose={() => setAdding(false)} />}
      {details && <Details state={details} onChanged={sites.reload} onClose={() => setOpened(undefined)} />}
    </Section>
  );
}

function keepingOf({ daily, publishes_figures }: State["site"]): Keeping {
  return !daily ? "manual" : publishes_figures ? "publish" : "review";
}

function Status({ state: { site, pages, drafts } }: { state: State }) {
  if (site.is_waiting) return <Badge>{t("Reading")}</Badge>;
  const hasFaults = site.notes?.length || pages.some(({ state }) => state === "failed");
  const [tone, name]: [Tone, string] = site.error
    ? ["bad", t("Failed")]
    : drafts.length
      ? ["warning", t("Changes wait for you")]
      : hasFaults
        ? ["warning", t("Partly read")]
        : ["good", t("In step")];
  return (
    <Noted note={site.error && forAReader(site.error)}>
      <Badge tone={tone}>{name}</Badge>
    </Noted>
  );
}

function NewWebsite({ onAdded, onClose }: { onAdded: () => void; onClose: () => void }) {
  const { api } = useSession();
  const [{ url, audience, keeping }, bind] = useFields({
    url: "",
    audience: "public" as "public" | "staff",
    keeping: "review" as Keeping,
  });
  const add = () =>
    api
      .post("/websites", { body: { url, audience, ...optionsOf(keeping) } })
      .then(onAdded)
      .then(onClose);
  return (
    <Dialog title={t("Add a website")} place="middle" onClose={onClose}>
      <Form submit={t("Read and publish")} onSubmit={add}>
        <Field
          label={t("Address")}
          hint={t("A page, a PDF or a sitemap, starting with https://")}
          required
          {...bind("url")}
        />
        <Select label={t("Keep in step")} options={keepingNames()} {...bind("keeping")} />
        <Select label={t("Audience")} options={audienceNames()} {...bind("audience")} />
      </Form>
    </Dialog>
  );
}

function Details({
  state: { site, pages, revision },
  onChanged,
  onClose,
}: {
  state: State;
  onChanged: () => void;
  onClose: () => void;
}) {
  const { api } = useSession();
  const saving = useAction();
  const keep = (keeping: Keeping) =>
    saving.run(() =>
      api.patch("/websites/{website_id}", { website_id: site.id, revision, body: optionsOf(keeping) }).then(onChanged),
    );
  const badges: Record<NonNullable<Schema<"WebPage">["state"]>, [Tone, string]> = {
    read: ["good", t("Was read")],
    left_out: ["plain", t("Left out")],
    failed: ["bad", t("Failed")],
    gone: ["plain", t("Gone")],
  };
  return (
    <Dialog title={site.url} onClose={onClose}>
      <div class="stack">
        <Select label={t("Keep in step")} options={keepingNames()} value={keepingOf(site)} onChange={keep} />
        <Failure error={saving.error} />
        <Warnings texts={site.notes ?? []} />
        <Records
          rows={pages}
          empty={t("Nothing is published yet.")}
          columns={[
            [
              t("Address"),
              ({ url, document }) => {
                const path = url.replace(/^\w+:\/\/[^/]+/, "");
                return document ? <a href={addressOf("/documents", { name: document })}>{path}</a> : path;
              },
            ],
            [
              t("Status"),
              ({ state = "read", note }) => (
                <Noted note={note && forAReader(note)}>
                  <Badge tone={badges[state][0]}>{badges[state][1]}</Badge>
                </Noted>
              ),
            ],
          ]}
        />
      </div>
    </Dialog>
  );
}
