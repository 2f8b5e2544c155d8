export const EXIT = { ok: 0, findingReachedBand: 1, error: 2 } as const;
