/** What the server asks for in place of a wait, once others have used up an allowance that this browser shares. */
interface Puzzle {
  header: string;
  seed: string;
  tries: number;
}

const ROUNDS = 2000;

export async function puzzleIn(response: Response): Promise<Puzzle | undefined> {
  if (response.status !== 429 || !isSecureContext) return; // a page without TLS is given no `crypto.subtle`
  const problem = response.clone().json();
  return (await problem.catch(() => ({}))).puzzle;
}

export async function solve({ seed, tries }: Puzzle): Promise<string> {
  const bytes = new TextEncoder();
  const hashing = { name: "PBKDF2", hash: "SHA-256", salt: bytes.encode(seed), iterations: ROUNDS };
  for (;;) {
    const answer = crypto.randomUUID();
    const key = await crypto.subtle.importKey("raw", bytes.encode(answer), "PBKDF2", false, ["deriveBits"]);
    if (new DataView(await crypto.subtle.deriveBits(hashing, key, 32)).getUint32(0) * tries < 2 ** 32) return answer;
  }
}
