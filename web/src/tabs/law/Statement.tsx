import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { useJob, type Ask } from "../../engine/job";
import type { Setting } from "../../engine/protocol";
import type { Law, Proof } from "../../engine/reports";
import { useWords } from "../../text/words";
import { CopyButton, Listing, Paragraphs, Prose, Rules } from "../../ui/Code";
import { Badge, Outcome } from "../../ui/Outcome";
import { Refutation } from "./Guess";

interface StatementProps {
  /** The card's name. */
  label: string;
  /** The words that lead up to the formula. */
  lead: ComponentChildren;
  law: Law;
  /** What the prover has said, if it has been asked. */
  proof?: Proof;
  children?: ComponentChildren;
}

/** A law and its grounds: how it is proved, or what it was tested on and what stands in the way of a proof. */
export function Statement({ label, lead, law, proof, children }: StatementProps) {
  const words = useWords();
  const isProved = law.certainty === "proved" || proof?.holds === true;
  const evidence = law.certainty === "proved" ? law.evidence : (proof?.method ?? law.evidence);
  return (
    <section class="card" aria-label={label}>
      <div class="heading">
        <p class="lead">{lead}</p>
        <CopyButton label={words.copy} text={() => law.law} />
      </div>
      <pre class="formula" tabIndex={0}>
        <Rules text={law.law.trim().replace(/^law\s+/, "")} />
      </pre>
      {/\blaw\(/.test(law.law) && (
        <p class="aside">
          <Rules text="law(…)" /> {words.lawRecurs}
        </p>
      )}
      {law.period && <p class="aside">{words.period(law.period, law.preperiod ?? "0", law.saltus ?? "0")}</p>}
      {proof?.counterexample ? (
        <Refutation counterexample={proof.counterexample} />
      ) : (
        <p class="grounds">
          <Badge certainty={isProved ? "proved" : "conjectured"} /> <Prose text={evidence} />
        </p>
      )}
      {!isProved && proof?.obstacle && (
        <p class="aside">
          {words.notProved} <Prose text={proof.obstacle + words.stop} />
        </p>
      )}
      {proof?.strategy && (
        <div role="group" aria-label={words.strategy}>
          <p class="aside">{words.strategy}</p>
          <pre class="strategy" tabIndex={0}>
            <Rules text={proof.strategy} />
          </pre>
        </div>
      )}
      {proof?.explanation && (
        <details>
          <summary>{words.proofInWords}</summary>
          <Paragraphs text={proof.explanation} />
        </details>
      )}
      {children}
    </section>
  );
}

/** The file is written only once it is asked for. */
export function LeanFile({ setting, family, law }: { setting: Setting | null; family: string; law: string }) {
  const words = useWords();
  const [isOpen, setOpen] = useState(false);
  const task = useMemo(
    () => (setting && isOpen ? (ask: Ask) => ask("prove", { ...setting, family, law, lean: true }) : null),
    [setting, family, law, isOpen],
  );
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{words.proofInLean}</summary>
      <Outcome job={useJob(task)}>
        {({ answer }) =>
          answer.lean ? (
            <>
              <p class="aside">
                <Prose text={words.runLean} />
              </p>
              <Listing label={words.proofInLean} text={answer.lean} file="Law.lean" />
            </>
          ) : (
            <Paragraphs text={answer.obstacle ?? ""} />
          )
        }
      </Outcome>
    </details>
  );
}
