import type { Schema } from "../../api/types";

/** As against an approved answer. */
export function isAFile({ versions }: Schema<"Document">): boolean {
  return versions[0]?.version.origin !== "answer";
}
