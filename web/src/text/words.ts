// The page's own words, in each language. The library's sentences are English in both.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { en, type Words } from "./en";
import { zh } from "./zh";

export const LOCALES = { en, zh };

export const WordsContext = createContext(en);

export function useWords(): Words {
  return useContext(WordsContext);
}

export function systemLocale(): keyof typeof LOCALES {
  return navigator.language.toLowerCase().startsWith("zh") ? "zh" : "en";
}
