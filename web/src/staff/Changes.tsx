import { useState } from "preact/hooks";
import { useGet, useLoad, usePolling } from "../api/hooks";
import type { Approval } from "../api/types";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { ApprovalCard, isLive } from "../chat/ApprovalCard";
import { useOffset } from "../shell/router";
import { Page } from "../ui/Page";
import { PAGE, Pager } from "../ui/Records";
import { Empty, Loaded } from "../ui/states";

export function Requests() {
  const [offset, setOffset] = useOffset();
  const own = useGet("/approvals", { view: "own", offset, limit: PAGE });
  usePolling(own.reload, 10);
  return (
    <Page
      title={t("Drafts and requests")}
      lead={t("A change that you prepare is made only when a checker approves it.")}
    >
      <Loaded from={own}>
        {({ items }) => (
          <>
            <Cards
              approvals={items}
              empty={t("Nothing yet. Ask the assistant to prepare a change.")}
              onDecided={own.reload}
            />
            <Pager offset={offset} more={items.length === PAGE} onMove={setOffset} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** A request keeps its place once it is shown, so that another never slides under the checker's pointer. */
export function Checks() {
  const { api } = useSession();
  const [shown] = useState(() => new Map<string, Approval>());

  const queue = useLoad("queue", async () => {
    const { items: waiting } = await api.get("/approvals", { view: "to_check", limit: 200 });
    const gone = [...shown.values()].filter((one) => isLive(one) && !waiting.some(({ id }) => id === one.id));
    const decided = await Promise.all(gone.map(({ id }) => api.get("/approvals/{approval_id}", { approval_id: id })));
    for (const approval of [...waiting, ...decided]) shown.set(approval.id, approval);
    return [...shown.values()];
  });
  usePolling(queue.reload, 10);

  return (
    <Page title={t("To check")} lead={t("Approving makes exactly the change that is shown, once.")}>
      <Loaded from={queue}>
        {(approvals) => (
          <Cards approvals={approvals} empty={t("Nothing is waiting for a check.")} onDecided={queue.reload} />
        )}
      </Loaded>
    </Page>
  );
}

function Cards({ approvals, empty, onDecided }: { approvals: Approval[]; empty: string; onDecided: () => void }) {
  if (!approvals.length) return <Empty>{empty}</Empty>;
  return (
    <div class="cards">
      {approvals.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} onDecided={onDecided} />
      ))}
    </div>
  );
}
