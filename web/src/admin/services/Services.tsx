import { useGet } from "../../api/hooks";
import type { Schema } from "../../api/types";
import { t } from "../../base/language";
import { useSession } from "../../base/session";
import { addressOf, navigate, useAddress } from "../../shell/router";
import { Confirm } from "../../ui/Confirm";
import { Icon } from "../../ui/Icon";
import { Page } from "../../ui/Page";
import { Noted, Records } from "../../ui/Records";
import { Empty, Loaded, Warnings } from "../../ui/states";
import { destinationName } from "./draft";
import { ServiceEditor } from "./ServiceEditor";

export function Services() {
  const services = useGet("/services");
  const { searchParams } = useAddress();
  const name = searchParams.get("name");

  function onSaved() {
    services.reload();
    navigate("/services");
  }

  if (name || searchParams.has("new")) {
    return (
      <Page title={t("Service")} back={{ href: "/services", name: t("Services") }}>
        <Loaded from={services}>
          {({ items, destinations }) => {
            const stored = items.find(({ service }) => service.name === name);
            if (name && !stored) return <Empty>{t("There is no such service. It may have been deleted.")}</Empty>;
            const group = searchParams.get("group");
            return <ServiceEditor key={name} {...{ stored, destinations, group, onSaved }} />;
          }}
        </Loaded>
      </Page>
    );
  }
  return (
    <Page
      title={t("Services")}
      lead={t("What customers can ask the bank to do. The assistant takes the details, and they approve the request.")}
      actions={
        <a class="button primary" href="/services?new">
          <Icon name="plus" />
          {t("New service")}
        </a>
      }
    >
      <Warnings texts={services.value?.warnings ?? []} />
      <Loaded from={services}>{({ items }) => <ServiceList items={items} onChange={services.reload} />}</Loaded>
    </Page>
  );
}

function ServiceList({ items, onChange }: { items: Schema<"StoredService">[]; onChange: () => void }) {
  const { api } = useSession();
  return (
    <Records
      rows={items}
      empty={t("No services yet. A customer who asks for one is offered a person.")}
      columns={[
        [
          t("Service"),
          ({ service }) => (
            <Noted note={service.examples[0]}>
              <a href={addressOf("/services", { name: service.name })}>{service.title}</a>
            </Noted>
          ),
        ],
        [t("Goes to"), ({ service }) => service.link ?? destinationName(service.goes_to)],
        [t("Written"), ({ is_written_here }) => (is_written_here ? t("On this page") : t("In the bank's folder"))],
        [
          "",
          ({ service: { name, title }, revision }) => (
            <Confirm
              name={t("Delete")}
              title={t("Delete “{title}”?", { title })}
              onConfirm={() => api.delete("/services/{name}", { name, revision }).then(onChange)}
            >
              <p>{t("Nobody can ask for it any more. Requests that were already made go on.")}</p>
            </Confirm>
          ),
        ],
      ]}
    />
  );
}
