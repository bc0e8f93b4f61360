export function Emblem({ name }: { name: string }) {
  return (
    <span class="emblem" aria-hidden="true">
      {[...name][0]}
    </span>
  );
}
