import { useMemo } from "preact/hooks";
import { TYPING_PAUSE_MS, useJob, type Ask } from "../../engine/job";
import type { Found, Setting } from "../../engine/protocol";
import type { Law } from "../../engine/reports";
import { useWords } from "../../text/words";
import { CopyButton, Listing, Paragraphs, Prose, Rules } from "../../ui/Code";
import { Switch } from "../../ui/controls";
import { FaultNote } from "../../ui/FaultNote";
import { Badge, Outcome, Result, Status, Warnings } from "../../ui/Outcome";
import { EXTENSIONS, LanguageChoice } from "../LanguageChoice";
import { familyOf, type TabProps } from "../props";
import { Subject } from "../Subject";
import { FirstValues } from "./FirstValues";
import { Guess, Refutation, StatedLaw } from "./Guess";

export function LawTab(props: TabProps) {
  const { work, edit, setting } = props;
  const words = useWords();
  const family = familyOf(props);
  const { winner } = work;
  const task = useMemo(
    () => (setting && family ? (ask: Ask) => ask("find", { ...setting, family, winner }) : null),
    [setting, family, winner],
  );
  const job = useJob(task, TYPING_PAUSE_MS);
  // The parts of a law that is out of date ask for nothing.
  const current = job.value ? setting : null;

  const show = (found: Found) => {
    const { answer, warnings } = found;
    if (answer.law === null) {
      return (
        <>
          <h3>{words.noLaw}</h3>
          <Paragraphs text={answer.seen} />
          {found.isSequence && <FirstValues setting={current} family={family} winner={winner} />}
        </>
      );
    }
    return (
      <>
        <Warnings texts={warnings} />
        <Statement law={answer} title={found.family} setting={current} family={family} />
        {found.isSequence && <FirstValues setting={current} family={family} winner={answer.of === "winner"} />}
      </>
    );
  };

  return (
    <>
      <div class="controls">
        <Subject {...props} of="family" />
        <Switch label={words.winnerOnly} isOn={winner} onEdit={(winner) => edit({ winner })} />
      </div>
      {setting && !family && <p class="note">{words.noFamily}</p>}
      {family && <StatedLaw {...props} />}
      <Outcome job={job}>{show}</Outcome>
      {family && <Guess {...props} />}
      <Result job={job}>{({ emitted }) => emitted && <Emitted {...props} emitted={emitted} />}</Result>
    </>
  );
}

function Emitted({ emitted, ...props }: TabProps & { emitted: NonNullable<Found["emitted"]> }) {
  const words = useWords();
  const { language } = props.work;
  const written = emitted[language];
  return (
    <>
      <div class="heading">
        <h3>{words.code}</h3>
        <LanguageChoice {...props} />
      </div>
      {"code" in written ? (
        <Listing label={words.code} text={written.code} file={`law.${EXTENSIONS[language]}`} />
      ) : (
        <FaultNote fault={written.fault} />
      )}
    </>
  );
}

interface StatementProps {
  law: Law;
  title: string;
  setting: Setting | null;
  family: string;
}

/** The law and its grounds. The prover then says how it is proved, or what stands in the way. */
function Statement({ law, title, setting, family }: StatementProps) {
  const words = useWords();
  const task = useMemo(
    () => setting && (async (ask: Ask) => (await ask("prove", { ...setting, family, law: law.law })).answer),
    [setting, family, law],
  );
  const job = useJob(task);
  const proof = job.value;
  const isProved = law.certainty === "proved" || proof?.holds === true;
  const evidence = law.certainty === "proved" ? law.evidence : (proof?.method ?? law.evidence);
  return (
    <section class="card" aria-label={words.tabs.law}>
      <div class="heading">
        <p class="lead">
          {words.lawOf[law.of][0]}
          <Rules text={title} />
          {words.lawOf[law.of][1]}
        </p>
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
          {words.notProved} <Prose text={`${proof.obstacle}.`} />
        </p>
      )}
      {proof?.explanation && (
        <details>
          <summary>{words.proofInWords}</summary>
          <Paragraphs text={proof.explanation} />
        </details>
      )}
      <Status job={job} />
    </section>
  );
}
