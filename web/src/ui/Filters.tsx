import type { ComponentChildren } from "preact";
import { t } from "../base/language";
import { Button } from "./Button";

export function Filters({ onSearch, children }: { onSearch: () => void; children: ComponentChildren }) {
  return (
    <form
      class="filters"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        onSearch();
      }}
    >
      {children}
      <Button submit>{t("Search")}</Button>
    </form>
  );
}
