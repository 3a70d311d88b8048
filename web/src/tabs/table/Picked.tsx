import { useMemo } from "preact/hooks";
import { useJob, type Ask } from "../../engine/job";
import type { Options } from "../../engine/protocol";
import { pointAt, type Table } from "../../engine/table";
import { useWords } from "../../text/words";
import { Rules } from "../../ui/Code";
import { OptionList } from "../../ui/Options";
import { Badge, Outcome } from "../../ui/Outcome";
import { familyOf, type TabProps } from "../props";

/** An arrow key that is held down picks faster than this. */
const PICKING_PAUSE_MS = 60;
const MOST_RUNS = 16;
/** Fewer consecutive values are written out. */
const SHORTEST_SPAN = 5n;

/** Ascending values, with each long run as a range. */
function abridged(values: string[]): string {
  const runs: { first: bigint; last: bigint }[] = [];
  for (const value of values.map(BigInt)) {
    const run = runs.at(-1);
    if (run?.last === value - 1n) run.last = value;
    else runs.push({ first: value, last: value });
  }
  const written = runs.map(({ first, last }) => {
    const length = last - first + 1n;
    if (length >= SHORTEST_SPAN) return `${String(first)}..=${String(last)}`;
    return Array.from({ length: Number(length) }, (_, step) => first + BigInt(step)).join(", ");
  });
  return (written.length > MOST_RUNS ? [...written.slice(0, MOST_RUNS), "…"] : written).join(", ");
}

/** Why a row holds what it does: its options, and their mex. */
export function Picked(props: TabProps & { table: Table; row: number | null }) {
  const { table, row, setting, edit } = props;
  const words = useWords();
  const family = familyOf(props);
  const task = useMemo(() => {
    if (row === null || !setting) return null;
    return (ask: Ask) => ask("options", { ...setting, family, at: pointAt(table, row), winner: table.of === "winner" });
  }, [setting, family, table, row]);
  const job = useJob(task, PICKING_PAUSE_MS);

  const show = ({ position, options, count, values, mex, certainty }: Options) => {
    return (
      <>
        <div class="heading">
          <p>
            <Rules text={position} /> {words.optionCount(count, options.length)}{" "}
            {certainty !== "proved" && <Badge certainty={certainty} />}
          </p>
          <button class="quiet" onClick={() => edit({ tab: "play", position })}>
            {words.playThis}
          </button>
        </div>
        {options.length > 0 && (
          <OptionList>
            {options.map(({ position, value, winner }, index) => (
              <li key={index} class={winner === "second" ? "lost" : ""}>
                <Rules text={position} /> <b>{value ?? words.marks[winner]}</b>
              </li>
            ))}
          </OptionList>
        )}
        {mex !== null && (
          <p>
            {words.mex} <code class="mex">{`mex {${abridged(values)}} = ${mex}`}</code>
          </p>
        )}
        {table.of === "winner" && count !== 0 && <p>{words.wonIfLostOption}</p>}
      </>
    );
  };

  return (
    <section class="card picked" aria-label={words.picked} aria-live="polite">
      {row === null ? <p class="aside">{words.pickOne}</p> : <Outcome job={job}>{show}</Outcome>}
    </section>
  );
}
