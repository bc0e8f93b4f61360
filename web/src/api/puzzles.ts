import { pbkdf2 } from "@noble/hashes/pbkdf2.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { randomId } from "../base/resending";

/** What the server asks for in place of a wait, once others have used up an allowance that this browser shares. */
interface Puzzle {
  header: string;
  seed: string;
  tries: number;
}

const ROUNDS = 2000;
const MILLISECONDS_BETWEEN_PAUSES = 50;

export async function puzzleIn(response: Response): Promise<Puzzle | undefined> {
  if (response.status !== 429) return;
  const problem = response.clone().json();
  return (await problem.catch(() => ({}))).puzzle;
}

export async function solve({ seed, tries }: Puzzle): Promise<string> {
  let paused = performance.now();
  for (;;) {
    const answer = randomId();
    if (new DataView(await digestOf(answer, seed)).getUint32(0) * tries < 2 ** 32) return answer;
    if (!crypto.subtle && performance.now() - paused > MILLISECONDS_BETWEEN_PAUSES) {
      await pause();
      paused = performance.now();
    }
  }
}

/** Lets the page draw and take input. A timer would crawl in a hidden tab. */
function pause() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resume) => (port1.onmessage = resume)).then(() => port1.close());
}

/** A page without TLS is given no `crypto.subtle`, which is several times as quick. */
async function digestOf(answer: string, seed: string): Promise<ArrayBuffer> {
  if (!crypto.subtle) return pbkdf2(sha256, answer, seed, { c: ROUNDS, dkLen: 4 }).buffer;
  const bytes = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", bytes.encode(answer), "PBKDF2", false, ["deriveBits"]);
  const hashing = { name: "PBKDF2", hash: "SHA-256", salt: bytes.encode(seed), iterations: ROUNDS };
  return crypto.subtle.deriveBits(hashing, key, 32);
}
