// Keeps a result in step with what it depends on.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useWords } from "../text/words";
import { ask, Failure } from "./engine";
import { plainFault, type Fault, type Fields, type Progress, type Reply, type Verb } from "./protocol";

export type Ask = <V extends Verb>(verb: V, fields: Fields<V>) => Promise<Reply<V>>;

/** Some work with the engine. A new function means that the old one's result is out of date. */
export type Task<T> = (ask: Ask) => Promise<T>;

export interface Job<T> {
  /** The task's result, once there is one. */
  value: T | undefined;
  /** The last result of any task, to show faded until the next comes. */
  latest: T | undefined;
  fault: Fault | undefined;
  state: "idle" | "running" | "done" | "failed" | "cancelled";
  progress: Progress | undefined;
  cancel: () => void;
  /** Runs the task again. If `patient`, it has no time limit. */
  retry: (patient: boolean) => void;
}

interface Report<T> {
  /** The run that this tells of. */
  run: object;
  state: Job<T>["state"];
  value?: T;
  fault?: Fault;
  progress?: Progress;
}

/** The delay for a task that changes with every key. */
export const TYPING_PAUSE_MS = 250;

/**
 * Runs `task` whenever it or the language changes, and ends the run before it. `null` runs nothing. A task that replaces another
 * waits for `delay` milliseconds.
 */
export function useJob<T>(task: Task<T> | null, delay = 0): Job<T> {
  const { locale } = useWords();
  const previous = useRef<Task<T> | null>(null);
  const wait = useRef(delay);
  wait.current = delay;
  const [retried, setRetried] = useState<{ task: Task<T> | null; patient: boolean }>();
  const [report, setReport] = useState<Report<T>>();
  const [latest, setLatest] = useState<T>();
  const run = useMemo(
    () => ({ task, locale, patient: retried?.task === task && retried.patient, control: new AbortController() }),
    [task, locale, retried],
  );

  useLayoutEffect(() => {
    const { task, locale, patient, control } = run;
    const tell = (news: Omit<Report<T>, "run">) => {
      if (control.signal.aborted) return;
      setReport({ run, ...news });
      if (news.state !== "running") setLatest(() => news.value);
    };
    const onProgress = (progress: Progress) => tell({ state: "running", progress });
    const start = () =>
      void task?.((verb, fields) => ask(verb, { ...fields, locale, patient }, control.signal, onProgress)).then(
        (value) => tell({ state: "done", value }),
        (error: unknown) => {
          tell({ state: "failed", fault: error instanceof Failure ? error.fault : plainFault("crash", String(error)) });
        },
      );
    const timer = setTimeout(start, previous.current && previous.current !== task ? wait.current : 0);
    previous.current = task;
    return () => {
      clearTimeout(timer);
      control.abort();
    };
  }, [run]);

  const current = report?.run === run ? report : undefined;
  return {
    value: current?.value,
    latest,
    fault: current?.fault,
    state: current?.state ?? (task ? "running" : "idle"),
    progress: current?.progress,
    cancel: () => {
      run.control.abort();
      setReport({ run, state: "cancelled" });
      setLatest(undefined);
    },
    retry: (patient) => setRetried({ task, patient }),
  };
}
