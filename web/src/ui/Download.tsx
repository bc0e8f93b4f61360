import { useAction } from "../api/hooks";
import { Button } from "./Button";
import { Failure } from "./states";

interface Props {
  file: string;
  from: () => Promise<Response>;
  look?: "plain" | "quiet";
  children: string;
}

/** A plain link can't carry the bearer token. */
export function Download({ file, from, look, children }: Props) {
  const action = useAction();

  async function save() {
    const href = URL.createObjectURL(await (await from()).blob());
    Object.assign(document.createElement("a"), { href, download: file }).click();
    URL.revokeObjectURL(href);
  }

  return (
    <>
      <Button icon="download" look={look} busy={action.busy} onClick={() => action.run(save)}>
        {children}
      </Button>
      <Failure error={action.error} />
    </>
  );
}
