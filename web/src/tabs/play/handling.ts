// What every figure shares. The library judges every move.

import { useLayoutEffect, useState } from "preact/hooks";

export interface Handling {
  /** The picks are forgotten whenever this changes. */
  position: string;
  /** The hinted move, if it is in this figure. */
  hint: string;
  onMove: (move: string) => void;
}

export function usePicks<T>(position: string) {
  const [picks, setPicks] = useState<T[]>([]);
  useLayoutEffect(() => setPicks([]), [position]);
  return [picks, setPicks] as const;
}

export const classes = (wanted: Record<string, boolean>) =>
  Object.keys(wanted)
    .filter((name) => wanted[name])
    .join(" ");
