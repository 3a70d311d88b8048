import { useMemo } from "preact/hooks";
import { Failure } from "../../engine/engine";
import { TYPING_PAUSE_MS, useJob, type Ask } from "../../engine/job";
import type { Setting } from "../../engine/protocol";
import type { Counterexample } from "../../engine/reports";
import { useWords } from "../../text/words";
import { Paragraphs, Prose, Rules } from "../../ui/Code";
import { Field } from "../../ui/controls";
import { OptionList } from "../../ui/Options";
import { Badge, Outcome } from "../../ui/Outcome";
import { familyOf, type TabProps } from "../props";

type Verdict =
  | { counterexample: Counterexample }
  | { method: string; explanation?: string }
  | { evidence: string; obstacle?: string };

/** Tries for a proof, and failing that compares the law with the rules. */
async function judge(ask: Ask, fields: Setting & { family: string; law: string }): Promise<Verdict> {
  const proof = await ask("prove", fields).catch((error: unknown) => {
    if (error instanceof Failure && error.fault.kind === "time") return error;
    throw error;
  });
  if (!(proof instanceof Failure)) {
    const { counterexample, method, explanation } = proof.answer;
    if (counterexample) return { counterexample };
    if (method !== null) return { method, explanation };
  }
  const obstacle = proof instanceof Failure ? proof.fault.message : proof.answer.obstacle;
  const checked = (await ask("check", fields)).answer;
  return checked.counterexample ? { counterexample: checked.counterexample } : { evidence: checked.evidence, obstacle };
}

export function Guess(props: TabProps) {
  const { work, edit, setting } = props;
  const words = useWords();
  const family = familyOf(props);
  const law = work.guess;
  const task = useMemo(
    () => (setting && law.trim() ? (ask: Ask) => judge(ask, { ...setting, family, law }) : null),
    [setting, family, law],
  );
  const job = useJob(task, 2 * TYPING_PAUSE_MS);
  return (
    <section class="guess" aria-label={words.guess}>
      <div class="controls">
        <Field label={words.guess} value={law} placeholder={words.guessExample} onEdit={(guess) => edit({ guess })} />
      </div>
      <div aria-live="polite">
        {law.trim() && <Outcome job={job}>{(verdict) => <Judged verdict={verdict} />}</Outcome>}
      </div>
    </section>
  );
}

/** Says so if the game's own `law` is false. A game with none gives a fault, which is of no interest here. */
export function StatedLaw(props: TabProps) {
  const { setting } = props;
  const words = useWords();
  const family = familyOf(props);
  const task = useMemo(
    () =>
      setting && /^[^#\n]*\blaw\b/m.test(setting.rules)
        ? (ask: Ask) => ask("check", { ...setting, family, law: "" })
        : null,
    [setting, family],
  );
  const counterexample = useJob(task, TYPING_PAUSE_MS).value?.answer.counterexample;
  if (!counterexample) return null;
  return (
    <section class="card" aria-label={words.statedLaw}>
      <h3>{words.statedLaw}</h3>
      <Refutation counterexample={counterexample} />
    </section>
  );
}

function Judged({ verdict }: { verdict: Verdict }) {
  const words = useWords();
  if ("counterexample" in verdict) return <Refutation counterexample={verdict.counterexample} />;
  if ("evidence" in verdict) {
    return (
      <>
        <p class="grounds">
          <Badge certainty="conjectured" /> <Prose text={verdict.evidence} />
        </p>
        <p class="aside">
          {words.notProved} <Prose text={(verdict.obstacle ?? "") + words.stop} />
        </p>
      </>
    );
  }
  return (
    <>
      <p class="grounds">
        <Badge certainty="proved" /> <Prose text={verdict.method} />
      </p>
      {verdict.explanation && (
        <details>
          <summary>{words.proofInWords}</summary>
          <Paragraphs text={verdict.explanation} />
        </details>
      )}
    </>
  );
}

export function Refutation({ counterexample: { at, expected, got, options } }: { counterexample: Counterexample }) {
  const words = useWords();
  const point = Object.entries(at).map(([name, value]) => `${name} = ${value}`);
  return (
    <>
      <p class="grounds">
        <span class="badge false">{words.refuted}</span>{" "}
        {expected === "unknown"
          ? words.contradiction(point.join(", "), got)
          : words.counterexample(point.join(", "), expected, got)}
        {options.length > 0 && words.itsOptions}
      </p>
      {options.length > 0 && (
        <OptionList>
          {options.map(({ position, value }, index) => (
            <li key={index}>
              <Rules text={position} /> <b>{value}</b>
            </li>
          ))}
        </OptionList>
      )}
    </>
  );
}
