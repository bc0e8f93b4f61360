import type { Schema } from "../api/types";
import { t } from "../base/language";

export function audienceNames() {
  return { public: t("Everybody"), staff: t("Staff only") };
}

export function dispositionNames(): Record<Schema<"Disposition">, string> {
  return {
    answered: t("Answered"),
    not_found: t("Not found"),
    clarify: t("Asked back"),
    proposed: t("Proposed"),
    cancelled: t("Cancelled"),
    handed_off: t("Handed off"),
    refused: t("Refused"),
    out_of_scope: t("Out of scope"),
    sign_in_required: t("Needed sign-in"),
    unavailable: t("Unavailable"),
  };
}
