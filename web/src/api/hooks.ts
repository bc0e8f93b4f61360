import { useEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../base/session";
import type { Input, Output, Path } from "./client";

export interface Loading<T> {
  value?: T;
  error?: Error;
  reload(): void;
}

/** Loads again whenever `key` changes, from nothing. A reload or a new `revision` keeps the old value on show. */
export function useLoad<T>(key: string, load: () => Promise<T>, revision?: unknown): Loading<T> {
  const [result, setResult] = useState<{ key: string; value?: T; error?: Error }>();
  const [attempt, setAttempt] = useState(0);
  const latest = useLatest(load);

  useEffect(() => {
    let wanted = true;
    latest.current().then(
      (value) => wanted && setResult({ key, value }),
      (error) => wanted && setResult((old) => ({ key, error, value: old?.key === key ? old.value : undefined })),
    );
    return () => void (wanted = false);
  }, [key, revision, attempt, latest]);

  const { value, error } = result?.key === key ? result : {};
  return { value, error, reload: () => setAttempt((count) => count + 1) };
}

export function useGet<P extends Path<"get">>(path: P, input?: Input<"get", P>, revision?: unknown) {
  const { api } = useSession();
  return useLoad<Output<"get", P>>(path + JSON.stringify(input), () => api.get(path, input), revision);
}

/** Calls `poll` at that interval while the tab is visible. `false` stops it. */
export function usePolling(poll: () => void, seconds: number | false) {
  const latest = useLatest(poll);
  useEffect(() => {
    if (!seconds) return;
    const timer = setInterval(() => document.hidden || latest.current(), seconds * 1000);
    return () => clearInterval(timer);
  }, [seconds, latest]);
}

export interface Action {
  busy: boolean;
  error?: Error;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** Runs one thing at a time, so that a double click does it once, and keeps its error. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const running = useRef(false);

  async function run(work: () => Promise<unknown>) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error as Error });
    }
    running.current = false;
  }

  return { ...state, run };
}

export function useLatest<T>(value: T) {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}
