import type { Finding } from '@trisage/finding-model';
import type { Band } from '@trisage/tris-scoring';

export const MOST_PREVIEWED = 100;

export interface PreviewedFinding {
  title: string;
  asset: string;
  location: string;
  score: number;
  band: Band;
}

/** The highest of the findings that an import would open or close. Informational ones are left out. */
export type ImportPreview = Record<'new' | 'reopened' | 'fixed' | 'held', PreviewedFinding[]>;

export function previewOf({ details, assetName, history, exactScore, band }: Finding): PreviewedFinding {
  return {
    title: details.title,
    asset: assetName,
    location: history.location,
    score: Math.round(exactScore),
    band,
  };
}

export function highestOf(findings: readonly PreviewedFinding[]): PreviewedFinding[] {
  return findings.toSorted((a, b) => b.score - a.score).slice(0, MOST_PREVIEWED);
}
