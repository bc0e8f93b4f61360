/** A bank may pick any colour. Each use of it is moved towards black or white until its text can be read. */

type Rgb = number[];

const BLACK = [0, 0, 0];
const WHITE = [255, 255, 255];
// The hardest backgrounds in tokens.css, with room for the tint.
const DIMMEST_LIGHT = [228, 226, 220];
const BRIGHTEST_DARK = [52, 56, 56];

export function applyBrand(element: HTMLElement, colour: string) {
  const hex = colour.length === 4 ? colour.replace(/\w/g, "$&$&") : colour;
  const brand = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  element.style.setProperty("--brand-deep", readable(brand, WHITE, 11));
  element.style.setProperty("--brand-on-light", readable(brand, DIMMEST_LIGHT, 5));
  element.style.setProperty("--brand-on-dark", readable(brightened(brand), BRIGHTEST_DARK, 6.5));
}

function readable(colour: Rgb, against: Rgb, ratio: number): string {
  const towards = luminance(against) > 0.5 ? BLACK : WHITE;
  let shade = colour;
  while (contrast(shade, against) < ratio) shade = shade.map((part, at) => part + ((towards[at] ?? 0) - part) * 0.03);
  return `rgb(${shade.map(Math.round).join(" ")})`;
}

/** Keeps the hue of a dark colour, which white alone would wash to grey. */
function brightened(colour: Rgb): Rgb {
  const gain = Math.max(1, 150 / Math.max(...colour, 1));
  return colour.map((part) => part * gain);
}

function contrast(one: Rgb, other: Rgb): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function luminance(colour: Rgb): number {
  const linear = (part: number) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  const [red = 0, green = 0, blue = 0] = colour.map((part) => linear(part / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
