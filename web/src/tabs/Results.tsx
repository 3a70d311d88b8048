import type { ComponentChild } from "preact";
import { useMemo } from "preact/hooks";
import type { Job } from "../engine/job";
import type { Outline } from "../engine/protocol";
import { useWords } from "../text/words";
import { moveFocus, place } from "../ui/arrows";
import { Switch } from "../ui/controls";
import { Status } from "../ui/Outcome";
import type { Workspace } from "../work/workspace";
import { TABS, type Work } from "../work/work";
import { LawTab } from "./law/LawTab";
import { PlayTab } from "./play/PlayTab";
import { ProblemTab } from "./problem/ProblemTab";
import { SolveTab } from "./solve/SolveTab";
import { TableTab } from "./table/TableTab";

const PANELS = { law: LawTab, table: TableTab, solve: SolveTab, play: PlayTab, problem: ProblemTab };

export function Results({ workspace: { work, edit }, outline }: { workspace: Workspace; outline: Job<Outline> }) {
  const words = useWords();
  const { rules, misere } = work;
  const isValid = outline.value !== undefined;
  // A tab that is left stays as it was until the rules change, so that coming back repeats no work.
  const { setting, shown } = useMemo(
    () => ({ setting: isValid ? { rules, misere } : null, shown: new Map<Work["tab"], ComponentChild>() }),
    [isValid, rules, misere],
  );
  // The engine must not move in a game that is out of sight.
  shown.delete("play");
  const Panel = PANELS[work.tab];
  shown.set(work.tab, <Panel work={work} edit={edit} setting={setting} outline={outline.latest} />);

  return (
    <section class="results" aria-label={words.results}>
      <div class="bar">
        <div role="tablist" aria-label={words.results} onKeyDown={moveFocus}>
          {TABS.map((tab, index) => (
            <button
              key={tab}
              id={`tab-${tab}`}
              role="tab"
              aria-selected={tab === work.tab}
              aria-controls={`panel-${tab}`}
              {...place(0, index, tab === work.tab)}
              onClick={() => edit({ tab })}
              onFocus={() => edit({ tab })}
            >
              {words.tabs[tab]}
            </button>
          ))}
        </div>
        <Switch label={words.misere} hint={words.misereHint} isOn={misere} onEdit={(misere) => edit({ misere })} />
      </div>
      {TABS.map((tab) => (
        <div key={tab} id={`panel-${tab}`} role="tabpanel" aria-labelledby={`tab-${tab}`} hidden={tab !== work.tab}>
          {tab === work.tab &&
            (outline.fault?.place ? <p class="note">{words.mendRules}</p> : <Status job={outline} />)}
          {shown.get(tab)}
        </div>
      ))}
    </section>
  );
}
