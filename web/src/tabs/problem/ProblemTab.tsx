import { useMemo, useState } from "preact/hooks";
import { Editor } from "../../editor/Editor";
import { TYPING_PAUSE_MS, useJob, type Ask } from "../../engine/job";
import type { Outline, Written } from "../../engine/protocol";
import { useWords } from "../../text/words";
import { Listing, Rules } from "../../ui/Code";
import { Choice, Field } from "../../ui/controls";
import { Badge, Outcome, Warnings } from "../../ui/Outcome";
import { EXTENSIONS, LanguageChoice } from "../LanguageChoice";
import { InputLaw } from "../law/InputLaw";
import type { TabProps } from "../props";
import { Package } from "./Package";

/** A problem of one position a case: the user's own game, or Nim if a contest could not give that as integers. */
function template({ family, integers }: Outline): string {
  const items = (integers ?? ["n"]).map((name) => `${name} in 1..=1e9`);
  return `problem:
    cases in 1..=100
    read ${items.join(", ")}
    play ${integers && family ? family : "nim(n)"}
    print if wins then "First" else "Second"
`;
}

const JOBS = { judge: Judge, generate: Generate, law: InputLaw, submit: Submit, package: Package };

export function ProblemTab(props: TabProps) {
  const { work, edit, setting, outline } = props;
  const words = useWords();
  const [job, setJob] = useState<keyof typeof JOBS>("judge");
  if (outline && !outline.hasProblem) {
    return (
      <section class="card" aria-label={words.tabs.problem}>
        <p>{words.noProblem}</p>
        <pre tabIndex={0}>
          {template(outline)
            .split(/(?<=\n *)(?=\S)/)
            .map((line) => (
              <Rules key={line} text={line} />
            ))}
        </pre>
        <div>
          <button onClick={() => setting && edit({ rules: `${work.rules.trimEnd()}\n\n${template(outline)}` })}>
            {words.addProblem}
          </button>
        </div>
      </section>
    );
  }
  const Job = JOBS[job];
  const options = (Object.keys(JOBS) as (keyof typeof JOBS)[]).map((each) => [each, words.problemJobs[each]] as const);
  return (
    <>
      <Choice label={words.tabs.problem} options={options} value={job} onEdit={setJob} />
      <Job {...props} />
    </>
  );
}

function Text({ heading, written, file }: { heading: string; written: Written; file: string }) {
  return (
    <>
      <div class="heading">
        <h3>{heading}</h3>
        <Badge certainty={written.certainty} />
      </div>
      <Warnings texts={written.warnings} />
      <Listing label={heading} text={written.text} file={file} />
    </>
  );
}

function Judge({ work: { input }, edit, setting }: TabProps) {
  const words = useWords();
  const isBlank = !/\S/.test(input);
  const task = useMemo(
    () => (setting && !isBlank ? (ask: Ask) => ask("judge", { ...setting, input }) : null),
    [setting, input, isBlank],
  );
  const job = useJob(task, TYPING_PAUSE_MS);
  return (
    <>
      <h3>{words.input}</h3>
      <div class="input">
        <Editor label={words.input} text={input} onEdit={(input) => edit({ input })} />
      </div>
      {isBlank ? (
        <p class="aside">{words.pasteInput}</p>
      ) : (
        <Outcome job={job}>{(output) => <Text heading={words.output} written={output} file="output.txt" />}</Outcome>
      )}
    </>
  );
}

function Generate({ work: { seed, lost, isSmall }, edit, setting }: TabProps) {
  const words = useWords();
  const test = useJob(
    useMemo(
      () => setting && ((ask: Ask) => ask("generate", { ...setting, seed, lost, isSmall })),
      [setting, seed, lost, isSmall],
    ),
    TYPING_PAUSE_MS,
  );
  const input = test.value?.text;
  const answer = useJob(
    useMemo(
      () => (setting && input !== undefined ? (ask: Ask) => ask("judge", { ...setting, input }) : null),
      [setting, input],
    ),
  );
  const sizes = [
    [true, words.small],
    [false, words.largestSize],
  ] as const;
  return (
    <>
      <div class="controls">
        <Field label={words.seed} value={seed} onEdit={(seed) => edit({ seed })} isShort />
        <Field label={words.lostShare} value={lost} onEdit={(lost) => edit({ lost })} isShort />
        <Choice label={words.size} options={sizes} value={isSmall} onEdit={(isSmall) => edit({ isSmall })} />
      </div>
      <Outcome job={test}>
        {(written) => (
          <>
            <Text heading={words.input} written={written} file="test.in" />
            <Outcome job={answer}>
              {(output) => <Text heading={words.output} written={output} file="test.ans" />}
            </Outcome>
          </>
        )}
      </Outcome>
    </>
  );
}

function Submit(props: TabProps) {
  const { setting } = props;
  const { language } = props.work;
  const words = useWords();
  const job = useJob(
    useMemo(() => setting && ((ask: Ask) => ask("submit", { ...setting, language })), [setting, language]),
  );
  return (
    <>
      <LanguageChoice {...props} />
      <Outcome job={job}>
        {(program) => <Text heading={words.program} written={program} file={`main.${EXTENSIONS[language]}`} />}
      </Outcome>
    </>
  );
}
