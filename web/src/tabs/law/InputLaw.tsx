import { useMemo } from "preact/hooks";
import { useJob, type Ask } from "../../engine/job";
import type { Setting } from "../../engine/protocol";
import { useWords } from "../../text/words";
import { Sentence } from "../../ui/Code";
import { Outcome, Warnings } from "../../ui/Outcome";
import { Statement } from "./Statement";

/** A law of the problem's answer, in the names that it reads. */
export function InputLaw({ setting }: { setting: Setting | null }) {
  const words = useWords();
  const job = useJob(useMemo(() => setting && ((ask: Ask) => ask("findForInput", setting)), [setting]));
  return (
    <Outcome job={job}>
      {({ answer, warnings }) => (
        <>
          <Warnings texts={warnings} />
          {answer.law === null ? (
            <Sentence text={answer.seen + words.stop} />
          ) : (
            <Statement label={words.problemJobs.law} lead={words.lawOfInput[answer.of]} law={answer} />
          )}
        </>
      )}
    </Outcome>
  );
}
