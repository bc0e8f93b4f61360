import { useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { forAReader, inWords, moment } from "../base/format";
import { t } from "../base/language";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { Page, Section } from "../ui/Page";
import { Noted, Records } from "../ui/Records";
import { Badge, Empty, Loaded } from "../ui/states";
import { Arrival } from "./Arrival";
import { Models } from "./Models";

export function System() {
  const model = useGet("/model");
  const servers = useGet("/tool-servers");
  const arrival = useGet("/arrival");
  function check() {
    arrival.reload();
    model.reload();
    servers.reload();
  }

  return (
    <Page
      title={t("System")}
      lead={t("What the assistant depends on, and whether it answers.")}
      actions={<Button onClick={check}>{t("Check again")}</Button>}
    >
      <Section title={t("Imported records")}>
        <Loaded from={arrival}>{(arrival) => <Arrival arrival={arrival} />}</Loaded>
      </Section>
      <Section title={t("Language models")}>
        <Loaded from={model}>{(model) => <Models model={model} />}</Loaded>
      </Section>
      <Section title={t("Tool servers")}>
        <Loaded from={servers}>
          {({ items }) =>
            items.length ? (
              items.map((server) => <Server key={server.name} server={server} />)
            ) : (
              <Empty>{t("This bank uses only the built-in tools.")}</Empty>
            )
          }
        </Loaded>
      </Section>
    </Page>
  );
}

function Server({ server }: { server: Schema<"ServerStatus"> }) {
  const { title, url, up, down_since, last_fault, last_fault_at, tools = [] } = server;
  return (
    <div class="card padded stack">
      <div class="spread">
        <h3>{title}</h3>
        <Badge tone={up ? "good" : "bad"}>{up ? t("Up") : t("Down")}</Badge>
      </div>
      <Facts
        lines={[
          [t("Address"), <code>{url}</code>],
          [t("Down since"), down_since && moment(down_since)],
          [t("Last fault"), last_fault && [forAReader(last_fault), last_fault_at && moment(last_fault_at)].join(" · ")],
        ]}
      />
      {tools.length > 0 && (
        <Records
          rows={tools}
          columns={[
            [
              t("Tools"),
              (tool) => (
                <Noted note={tool.why_off && forAReader(tool.why_off)}>
                  <code>{tool.name}</code>
                </Noted>
              ),
            ],
            [t("Tier"), (tool) => inWords(tool.tier ?? "")],
            [t("Permission"), (tool) => inWords(tool.permission ?? "")],
            [t("Status"), (tool) => (tool.on ? <Badge tone="good">{t("On")}</Badge> : <Badge>{t("Off")}</Badge>)],
          ]}
        />
      )}
    </div>
  );
}
