import { forAReader } from "../base/format";
import { t } from "../base/language";
import { puzzleIn, solve } from "./puzzles";
import type { paths } from "./schema";

type Method = "get" | "post" | "put" | "patch" | "delete";
type Routes = { [P in keyof paths as P extends `/api/v1${infer Rest}` ? Rest : never]: paths[P] };
type Json<T> = T extends { content: { "application/json": infer Content } } ? Content : undefined;
type BodyOf<O> = O extends { requestBody: { content: infer Content } }
  ? { body: Content extends { "application/json": infer Body } ? Body : FormData }
  : { body?: O extends { requestBody?: infer Body } ? Json<Body> : never };
type ParametersOf<O> = O extends { parameters: { path?: infer InPath; query?: infer InQuery } }
  ? ([InPath] extends [undefined] ? unknown : InPath) & ([InQuery] extends [undefined] ? unknown : InQuery)
  : never;
type AnswerOf<O> = O extends { responses: infer All } ? Json<All[keyof All & (200 | 201 | 202 | 204)]> : never;

// Worked out route by route: for any route at once, the combinations are more than TypeScript can hold.
type Inputs = { [M in Method]: { [P in keyof Routes]: ParametersOf<Routes[P][M]> & BodyOf<Routes[P][M]> } };
type Outputs = { [M in Method]: { [P in keyof Routes]: AnswerOf<Routes[P][M]> } };

/** The paths that take this method, less their `/api/v1`. */
export type Path<M extends Method> = keyof Routes &
  { [P in keyof Routes]: Routes[P][M] extends undefined ? never : P }[keyof Routes];
/** Path and query parameters by name, and the `body`. */
export type Input<M extends Method, P extends keyof Routes> = Inputs[M][P];
export type Output<M extends Method, P extends keyof Routes> = Outputs[M][P];

/** The server's problem details. The status is 0 if the server could not be reached. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly details: {
      detail?: string;
      strong_sign_in_required?: boolean;
      recent_sign_in_required?: boolean;
      changed_meanwhile?: boolean;
    } = {},
  ) {
    super(
      details.detail
        ? forAReader(details.detail)
        : t("We can't reach the bank just now. Check your connection, and try again."),
    );
  }
}

/** A sign-in may meet two kinds, and an answer may lapse on its way. */
const MOST_PUZZLES = 12;

export interface Credentials {
  token: string | null;
  /** Called when the token is refused. Resolves to whether there is a new one to try. */
  renew(): Promise<boolean>;
}

export class Api {
  constructor(
    readonly server: string,
    private readonly credentials?: Credentials,
  ) {}

  readonly get = this.caller("get");
  readonly post = this.caller("post");
  readonly put = this.caller("put");
  readonly patch = this.caller("patch");
  readonly delete = this.caller("delete");

  /** For an answer that is not JSON. */
  async request<M extends Method, P extends Path<M>>(method: M, path: P, input?: Input<M, P>, accept = "*/*") {
    const headers = new Headers({ Accept: accept });
    const send = async (puzzlesLeft = MOST_PUZZLES): Promise<Response> => {
      const response = await this.send(method, path, input ?? {}, headers);
      const puzzle = puzzlesLeft > 0 && (await puzzleIn(response));
      if (!puzzle) return response;
      headers.set(puzzle.header, await solve(puzzle));
      return send(puzzlesLeft - 1);
    };
    let response = await send();
    if (response.status === 401 && (await this.credentials?.renew())) response = await send();
    if (!response.ok) throw new Problem(response.status, await response.json().catch(() => ({})));
    return response;
  }

  private caller<M extends Method>(method: M) {
    return async <P extends Path<M>>(path: P, input?: Input<M, P>): Promise<Output<M, P>> => {
      const response = await this.request(method, path, input);
      return response.status === 204 ? (undefined as Output<M, P>) : response.json().catch(unreachable);
    };
  }

  private send(method: Method, path: string, { body, ...parameters }: { body?: unknown }, given: Headers) {
    const headers = new Headers(given);
    if (this.credentials?.token) headers.set("Authorization", `Bearer ${this.credentials.token}`);
    if (body && !(body instanceof FormData)) headers.set("Content-Type", "application/json");
    return fetch(`${this.server}/api/v1${addressOf(path, parameters)}`, {
      method: method.toUpperCase(),
      headers,
      body: body instanceof FormData ? body : JSON.stringify(body),
      credentials: "omit",
    }).catch(unreachable);
  }
}

export function unreachable(): never {
  throw new Problem(0);
}

function addressOf(template: string, parameters: object): string {
  const query = new URLSearchParams();
  let path = template;
  for (const [name, value] of Object.entries(parameters)) {
    if (template.includes(`{${name}}`)) path = path.replace(`{${name}}`, encodeURIComponent(value));
    else if (value != null && value !== "") query.set(name, value);
  }
  return query.size ? `${path}?${query}` : path;
}
