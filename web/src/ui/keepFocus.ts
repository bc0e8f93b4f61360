const CONTROL = "a, button, input, select, textarea, summary";

/**
 * When what has the focus is taken off the page, the focus goes to what stands in its place.
 * That is never a control, which one more Enter would press unseen.
 */
export function keepFocus(root: HTMLElement) {
  let trail: { element: Element; parent: HTMLElement; at: number }[] = [];

  addEventListener("pointerdown", () => (trail = []), true);
  root.addEventListener("focusin", ({ target }) => {
    trail = [];
    for (let element = target as Element; element !== root && element.parentElement; element = element.parentElement) {
      trail.push({ element, parent: element.parentElement, at: [...element.parentElement.children].indexOf(element) });
    }
  });

  new MutationObserver(() => {
    if (trail[0]?.element.isConnected || document.activeElement !== document.body) return;
    trail.flatMap(({ parent, at }) => [parent.children[at] ?? parent.lastElementChild, parent]).some(takesFocus);
  }).observe(root, { childList: true, subtree: true });
}

function takesFocus(place: Element | null): boolean {
  if (!(place instanceof HTMLElement) || !place.offsetHeight || place.matches(`${CONTROL}, .unseen`)) return false;
  if (!place.hasAttribute("tabindex")) place.tabIndex = -1;
  place.focus({ preventScroll: true });
  if (place.matches(":focus-visible")) place.scrollIntoView({ block: "nearest" });
  return place.matches(":focus");
}
