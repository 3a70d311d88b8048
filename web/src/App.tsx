import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import { RulesPane } from "./editor/RulesPane";
import { TYPING_PAUSE_MS, useJob, type Ask } from "./engine/job";
import { firstWork } from "./gallery/entries";
import { Gallery } from "./gallery/Gallery";
import { Header } from "./Header";
import { Results } from "./tabs/Results";
import { systemLocale, LOCALES, useWords, WordsContext } from "./text/words";
import { ThemeContext, useSystemTheme } from "./ui/theme";
import { useWorkspace, type Workspace } from "./work/workspace";

const FIRST_WORK = firstWork(LOCALES[systemLocale()].firstComments);
const askLibrary = (ask: Ask) => ask("library", {});

export function App() {
  const workspace = useWorkspace(FIRST_WORK);
  const locale = workspace.locale ?? systemLocale();
  const systemTheme = useSystemTheme();
  const theme = workspace.theme ?? systemTheme;
  const words = LOCALES[locale];
  useLayoutEffect(() => {
    document.documentElement.lang = words.locale;
    document.documentElement.dataset.theme = theme;
  }, [words, theme]);

  return (
    <WordsContext.Provider value={words}>
      <ThemeContext.Provider value={theme}>
        <Page workspace={workspace} />
      </ThemeContext.Provider>
    </WordsContext.Provider>
  );
}

function Page({ workspace }: { workspace: Workspace }) {
  const words = useWords();
  const [isBrowsing, setBrowsing] = useState(false);
  const { rules } = workspace.work;
  const library = useJob(askLibrary).value;
  const askOutline = useCallback((ask: Ask) => ask("outline", { rules }), [rules]);
  const outline = useJob(askOutline, TYPING_PAUSE_MS);
  const [undone] = workspace.earlier;

  return (
    <>
      <Header workspace={workspace} onBrowse={() => setBrowsing(true)} />
      <main>
        <RulesPane
          workspace={workspace}
          library={library}
          fault={outline.fault?.place ? outline.fault : undefined}
          onBrowse={() => setBrowsing(true)}
        />
        <Results workspace={workspace} outline={outline} />
        {workspace.notice && (
          <div class="notice" role="status">
            <span>{words.notices[workspace.notice]}</span>
            {workspace.notice === "replaced" && undone && (
              <button onClick={() => workspace.open(undone)}>{words.restore}</button>
            )}
            <button class="quiet" onClick={() => workspace.notify(null)}>
              {words.close}
            </button>
          </div>
        )}
      </main>
      {isBrowsing && (
        <Gallery
          library={library}
          earlier={workspace.earlier}
          onOpen={workspace.open}
          onClose={() => setBrowsing(false)}
        />
      )}
    </>
  );
}
