import type { ComponentType } from "preact";
import SCREENS from "../../../src/counterfoil/screens.json";
import type { Me } from "../api/types";
import { Accounts } from "../customer/Accounts";
import { Assistant } from "../customer/Assistant";
import { YourCases } from "../customer/YourCases";
import { Settings } from "./Settings";

export type Screen = (typeof SCREENS)[number];

const staff = () => import("../staff");
const admin = () => import("../admin");

export const VIEWS: Record<string, () => Promise<ComponentType>> = {
  "/": async () => Assistant,
  "/accounts": async () => Accounts,
  "/your-cases": async () => YourCases,
  "/settings": async () => Settings,
  "/cases": async () => (await staff()).Cases,
  "/requests": async () => (await staff()).Requests,
  "/checks": async () => (await staff()).Checks,
  "/documents": async () => (await admin()).Documents,
  "/rules": async () => (await admin()).Rules,
  "/services": async () => (await admin()).Services,
  "/unanswered": async () => (await admin()).Unanswered,
  "/quality": async () => (await admin()).Quality,
  "/traces": async () => (await admin()).Traces,
  "/audit": async () => (await admin()).Audit,
  "/mode": async () => (await admin()).Mode,
  "/users": async () => (await admin()).Users,
  "/system": async () => (await admin()).System,
};

export function screensFor(me: Me): Screen[] {
  return SCREENS.filter((screen) => me.permissions.some((permission) => permission === screen.permission));
}
