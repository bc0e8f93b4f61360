import { t } from "../base/language";
import { OwnCases } from "../chat/OwnCases";
import { Page } from "../ui/Page";

export function YourCases() {
  return (
    <Page title={t("Your cases")} lead={t("What you have reported or asked for, and how it stands.")} narrow>
      <OwnCases />
    </Page>
  );
}
