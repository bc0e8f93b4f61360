import type { components } from "./schema";

export type Schema<Name extends keyof components["schemas"]> = components["schemas"][Name];

export type Account = Schema<"AccountView">;
export type Approval = Schema<"Approval"> & Partial<Pick<Schema<"Reviewed">, "review" | "case_outcome">>;
export type Bank = Schema<"Branding">;
export type Citation = Omit<Schema<"Citation">, "url" | "links">;
export type Clause = Schema<"Clause">;
export type Exchange = Schema<"Exchange">;
export type Me = Schema<"Me">;
export type Receipt = Schema<"Receipt">;
export type Reply = Schema<"Reply">;
export type Block = Reply["blocks"][number];
