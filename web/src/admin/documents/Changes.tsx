import type { Schema } from "../../api/types";
import { t } from "../../base/language";
import { Badge, Empty } from "../../ui/states";

export function Changes({ difference: { changes, old } }: { difference: Schema<"Difference"> }) {
  if (!changes.length) return <Empty>{t("No clause differs from version {version}.", { version: old.number })}</Empty>;
  const kinds = {
    figures: t("Figures"),
    wording: t("Wording"),
    added: t("Added"),
    removed: t("Removed"),
    renumbered: t("Renumbered"),
  };
  return (
    <>
      <small>{t("Against version {version}, with changed figures first.", { version: old.number })}</small>
      <ul class="changes card">
        {changes.map((change, at) => (
          <li key={at}>
            <div class="spread">
              <span class="row">
                <Badge tone={change.kind === "figures" ? "warning" : "plain"}>{kinds[change.kind]}</Badge>
                <small>{(change.new ?? change.old)?.headings?.at(-1)}</small>
              </span>
              {change.kind === "figures" && (
                <strong>{`${change.old_figures?.join(", ") || "—"} → ${change.new_figures?.join(", ") || "—"}`}</strong>
              )}
            </div>
            {change.old && <del>{[change.old.text, ...(change.old.notes ?? [])].join(" ")}</del>}
            {change.new && <ins>{[change.new.text, ...(change.new.notes ?? [])].join(" ")}</ins>}
          </li>
        ))}
      </ul>
    </>
  );
}
