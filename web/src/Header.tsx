import { useContext } from "preact/hooks";
import { useWords } from "./text/words";
import { CopyButton } from "./ui/Code";
import { ThemeContext } from "./ui/theme";
import type { Workspace } from "./work/workspace";
import { writeLink } from "./work/link";

const MOON = "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5Z";
const SUN =
  "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM12 2v2m0 16v2M2 12h2m16 0h2M5 5l1.4 1.4m11.2 11.2L19 19M5 19l1.4-1.4M17.6 6.4 19 5";

/** Heaps of one, two and three. */
function Logo() {
  return (
    <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
      {[0, 1, 2].map((heap) =>
        [0, 1, 2]
          .slice(0, heap + 1)
          .map((level) => <circle key={level} cx={4 + 8 * heap} cy={20 - 8 * level} r={3.4} />),
      )}
    </svg>
  );
}

export function Header({ workspace, onBrowse }: { workspace: Workspace; onBrowse: () => void }) {
  const words = useWords();
  const isDark = useContext(ThemeContext) === "dark";
  const link = async () => {
    const fragment = await writeLink(workspace.work);
    if (fragment === null) workspace.notify("longLink");
    return fragment && new URL(fragment, location.href).href;
  };
  return (
    <header>
      <h1>
        <Logo />
        sprague
      </h1>
      <p>{words.tagline}</p>
      <button class="quiet" onClick={onBrowse}>
        {words.gallery}
      </button>
      <CopyButton label={words.copyLink} text={link} />
      <button class="quiet" lang={words.other.locale} onClick={() => workspace.prefer({ locale: words.other.locale })}>
        {words.other.name}
      </button>
      <button
        class="quiet icon"
        aria-label={isDark ? words.lightTheme : words.darkTheme}
        onClick={() => workspace.prefer({ theme: isDark ? "light" : "dark" })}
      >
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d={isDark ? SUN : MOON} />
        </svg>
      </button>
    </header>
  );
}
