import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Job } from "../engine/job";
import type { Certainty } from "../engine/reports";
import { useWords } from "../text/words";
import { Rules, Sentence } from "./Code";
import { FaultNote } from "./FaultNote";

/** Quicker work ends before anything is said of it. */
const TICK_MS = 250;

function Working({ job }: { job: Job<unknown> }) {
  const words = useWords();
  const [elapsed, setElapsed] = useState(0);
  useEffect(() => {
    const start = performance.now();
    const timer = setInterval(() => setElapsed(performance.now() - start), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  if (elapsed === 0) return <div class="working" hidden />;
  const { task = words.working, done = 0, total = null, best = null } = job.progress ?? {};
  return (
    <div class="working">
      {total ? (
        <progress aria-label={words.progress} value={done} max={total} />
      ) : (
        <progress aria-label={words.progress} />
      )}
      <span>
        {task.charAt(0).toUpperCase() + task.slice(1)}
        {done > 0 && ` · ${words.positionsDone(done, total)}`}
        {elapsed >= 1000 && ` · ${words.seconds(Math.floor(elapsed / 1000))}`}
      </span>
      <button onClick={job.cancel}>{words.cancel}</button>
      {best && (
        <p class="so-far">
          {words.bestSoFar} <Rules text={best.split("\n", 1).join("").replace(/^law /, "")} />
        </p>
      )}
    </div>
  );
}

/** A job's progress, or why it has no result. */
export function Status({ job }: { job: Job<unknown> }) {
  const words = useWords();
  if (job.state === "running") return <Working job={job} />;
  if (job.state === "cancelled") {
    return (
      <div class="working" role="status">
        <span>{words.cancelled}</span>
        <button onClick={() => job.retry(false)}>{words.runAgain}</button>
      </div>
    );
  }
  if (!job.fault) return null;
  return (
    <FaultNote fault={job.fault}>
      {job.fault.kind === "time" && <button onClick={() => job.retry(true)}>{words.runPatiently}</button>}
      {job.fault.kind === "crash" && <button onClick={() => job.retry(false)}>{words.runAgain}</button>}
    </FaultNote>
  );
}

interface ResultProps<T> {
  job: Job<T>;
  children: (value: T) => ComponentChildren;
}

/** A job's result. One that is out of date is faded, and out of reach, until the next replaces it. */
export function Result<T>({ job, children }: ResultProps<T>) {
  const shown = job.value ?? job.latest;
  if (shown === undefined) return null;
  return (
    <div class="outcome" inert={job.value === undefined}>
      {children(shown)}
    </div>
  );
}

export function Outcome<T>({ job, children }: ResultProps<T>) {
  return (
    <>
      <Status job={job} />
      <Result job={job}>{children}</Result>
    </>
  );
}

export function Badge({ certainty }: { certainty: Certainty }) {
  return <span class={`badge ${certainty}`}>{useWords().certainty[certainty]}</span>;
}

export function Warnings({ texts }: { texts: string[] | undefined }) {
  return (
    <>
      {texts?.map((text) => (
        <div key={text} class="note doubtful">
          <Sentence text={text} />
        </div>
      ))}
    </>
  );
}
