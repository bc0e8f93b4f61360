import type { Schema } from "../api/types";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { VersionBadge } from "../chat/Source";
import { addressOf } from "../shell/router";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Confirm";
import { Noted, Records } from "../ui/Records";
import { audienceNames } from "./names";

type Answer = Schema<"StoredAnswer">;

export function ApprovedAnswers(props: { answers: Answer[]; onEdit: (answer: Answer) => void; onChange: () => void }) {
  const { api } = useSession();
  const withdraw = ({ document: name, revision }: Answer) =>
    api.post("/documents/{name}/withdraw", { name, revision, body: {} }).then(props.onChange);
  return (
    <Records
      rows={props.answers}
      empty={t("Nothing is published yet.")}
      columns={[
        [
          t("Answer"),
          ({ document: name, title, text }) => (
            <Noted note={text}>
              <a href={addressOf("/documents", { name })}>{title}</a>
            </Noted>
          ),
        ],
        [t("Question"), ({ wordings }) => wordings[0]],
        [t("Audience"), ({ audience }) => audienceNames()[audience]],
        [t("Status"), ({ status }) => <VersionBadge status={status} />],
        [
          "",
          (answer) => (
            <>
              <Button look="quiet" onClick={() => props.onEdit(answer)}>
                {t("Edit")}
              </Button>
              {answer.status !== "withdrawn" && (
                <Confirm name={t("Withdraw")} title={answer.title} onConfirm={() => withdraw(answer)}>
                  <p>{t("It stops answering at once, and its questions wait for an answer again.")}</p>
                </Confirm>
              )}
            </>
          ),
        ],
      ]}
    />
  );
}
