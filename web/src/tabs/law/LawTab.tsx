import { useMemo } from "preact/hooks";
import { TYPING_PAUSE_MS, useJob, type Ask } from "../../engine/job";
import type { Found } from "../../engine/protocol";
import { useWords } from "../../text/words";
import { Paragraphs, Rules } from "../../ui/Code";
import { Switch } from "../../ui/controls";
import { Outcome, Result, Status, Warnings } from "../../ui/Outcome";
import { familyOf, type TabProps } from "../props";
import { Subject } from "../Subject";
import { FirstValues } from "./FirstValues";
import { Guess, StatedLaw } from "./Guess";
import { InputLaw } from "./InputLaw";
import { LawCode } from "./LawCode";
import { LeanFile, Statement } from "./Statement";

export function LawTab(props: TabProps) {
  const { work, edit, setting, outline } = props;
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

  // The prover works longer than the search does. If it proves a conjecture, its code takes the place of the search's.
  const law = job.value?.answer;
  const proving = useJob(
    useMemo(() => {
      if (!current || !law || law.law === null) return null;
      const fields = { ...current, family, law: law.law, emit: law.certainty !== "proved" };
      return (ask: Ask) => ask("prove", fields);
    }, [current, family, law]),
  );
  const proof = proving.value?.answer;
  const hasNoLaw = law?.law === null || job.state === "failed";

  const show = ({ answer, warnings, isSequence, family: title }: Found) => {
    if (answer.law === null) {
      return (
        <>
          <h3>{words.noLaw}</h3>
          <Paragraphs text={`${answer.seen}\n\n${words.afterNoLaw}`} />
          {isSequence && <FirstValues setting={current} family={family} winner={winner} />}
        </>
      );
    }
    const lead = (
      <>
        {words.lawOf[answer.of][0]}
        <Rules text={title} />
        {words.lawOf[answer.of][1]}
      </>
    );
    return (
      <>
        <Warnings texts={warnings} />
        <Statement label={words.tabs.law} lead={lead} law={answer} proof={proof}>
          {proof?.holds && <LeanFile setting={current} family={family} law={answer.law} />}
          <Status job={proving} />
        </Statement>
        {isSequence && <FirstValues setting={current} family={family} winner={answer.of === "winner"} />}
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
      {hasNoLaw && outline?.hasProblem && <InputLaw setting={setting} />}
      {family && <Guess {...props} />}
      <Result job={job}>
        {({ emitted }) => emitted && <LawCode {...props} emitted={proving.value?.emitted ?? emitted} />}
      </Result>
    </>
  );
}
