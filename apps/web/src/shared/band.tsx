import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

export const BANDS = ['ACT', 'ATTEND', 'TRACK', 'MONITOR'] as const;
export type Band = (typeof BANDS)[number];

export const BAND_SCORES: Record<Band, string> = {
  ACT: '80-100',
  ATTEND: '60-79',
  TRACK: '40-59',
  MONITOR: '0-39',
};

export function bandColour(band: Band): string {
  return `var(--${band.toLowerCase()})`;
}

/** Always spells the band out, so that colour is never the only sign of it. */
export function BandBadge({ band, score }: { band: Band | null; score?: number | null }): ReactNode {
  if (!band)
    return (
      <Text span c="dimmed" size="xs">
        No score
      </Text>
    );
  return (
    <span className="band-badge" data-band={band} title={`${band}: a TRIS score of ${BAND_SCORES[band]}`}>
      {score != null && <b>{score}</b>} {band}
    </span>
  );
}
