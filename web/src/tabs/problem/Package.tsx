import { useMemo, useState } from "preact/hooks";
import { useJob, type Ask } from "../../engine/job";
import type { Layout } from "../../engine/protocol";
import { useWords } from "../../text/words";
import { Choice, Field } from "../../ui/controls";
import { download } from "../../ui/download";
import { Badge, Status, Warnings } from "../../ui/Outcome";
import type { TabProps } from "../props";

const LAYOUTS = [
  ["icpc", "ICPC"],
  ["polygon", "Polygon"],
  ["oj", "online-judge-tools"],
] as const;
const USUAL_TITLE = "Game";

/** Judges take a problem's short name from its file's, and allow only small letters and digits in it. */
const fileName = (title: string) => `${title.toLowerCase().replace(/[^a-z0-9]/g, "") || "game"}.zip`;

/** A setter's package. It takes long to make, so it waits to be asked for. */
export function Package({ setting }: TabProps) {
  const words = useWords();
  const [title, setTitle] = useState("");
  const [layout, setLayout] = useState<Layout>("icpc");
  const fields = useMemo(
    () => setting && { ...setting, name: title.trim() || USUAL_TITLE, layout },
    [setting, title, layout],
  );
  const [asked, setAsked] = useState<typeof fields>(null);
  const job = useJob(
    useMemo(() => (fields && asked === fields ? (ask: Ask) => ask("package", fields) : null), [fields, asked]),
  );
  const made = job.value;
  return (
    <>
      <p class="aside">{words.aboutPackage}</p>
      <div class="controls">
        <Field label={words.title} value={title} placeholder={USUAL_TITLE} onEdit={setTitle} />
        <Choice label={words.layout} options={LAYOUTS} value={layout} onEdit={setLayout} />
        <button aria-disabled={!fields || job.state !== "idle"} onClick={() => setAsked(fields)}>
          {words.makePackage}
        </button>
      </div>
      <Status job={job} />
      {made && (
        <>
          <Warnings texts={made.warnings} />
          <section class="card heading" aria-label={words.problemJobs.package} aria-live="polite">
            <p>
              <Badge certainty={made.certainty} /> {words.packaged(made.tests)}
            </p>
            <button class="primary" onClick={() => download(made.zip, fileName(title))}>
              {words.saveZip}
            </button>
          </section>
        </>
      )}
    </>
  );
}
