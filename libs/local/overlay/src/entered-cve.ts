import { type CvssSeverity, cvssSeverity } from '@trisage/cve-model';
import type { CveIntel } from '@trisage/server/catalog';
import type { Signals } from '@trisage/tris-scoring';

const SOURCE = 'manual';
const SCANNER_SEVERITIES = {
  CRITICAL: 'critical',
  HIGH: 'high',
  MEDIUM: 'medium',
  LOW: 'low',
  NONE: 'info',
} as const;

/** What a user says about a CVE. Each field given replaces the catalog's. */
export interface EnteredCve {
  id: string;
  title?: string;
  description?: string;
  severity?: CvssSeverity;
  cvssScore?: number;
  affectedProducts?: string[];
  /** When it was first entered, which stands in for a missing publication time. */
  enteredAt: string;
}

/** An entered severity counts only where there is no CVSS score, as a scanner's does. */
export function overlaySignals(signals: Signals, { cvssScore, severity }: EnteredCve): Signals {
  const isNewScore = cvssScore !== undefined && cvssScore !== signals.cvss?.score;
  return {
    ...signals,
    rejected: false,
    ...(isNewScore && { cvss: { score: cvssScore, vector: null } }),
    ...(severity && { scanner: { severity: SCANNER_SEVERITIES[severity] } }),
  };
}

export function overlayIntel(intel: CveIntel, entered: EnteredCve): CveIntel {
  const { record } = intel;
  const { title, description, severity, cvssScore, affectedProducts } = entered;
  const rating =
    cvssScore === undefined || cvssScore === record.cvss?.score
      ? null
      : { version: '3.1' as const, score: cvssScore, vector: null, ratedBy: SOURCE, primary: true };
  return {
    ...intel,
    signals: overlaySignals(intel.signals, entered),
    record: {
      ...record,
      status: 'published',
      title: title ?? record.title,
      summary: title ?? description?.replace(/\s+/g, ' ').slice(0, 200) ?? record.summary,
      description: description ?? record.description,
      publishedAt: record.publishedAt ?? entered.enteredAt,
      cvss: rating ?? record.cvss,
      severity: severity ?? (rating ? cvssSeverity(rating.score, rating.version) : record.severity),
      ratings: rating ? [rating, ...record.ratings] : record.ratings,
      products: affectedProducts ?? record.products,
      provenance: {
        ...record.provenance,
        status: SOURCE,
        ...(description && { description: SOURCE }),
        ...(rating && { cvss: SOURCE }),
        ...(affectedProducts && { products: SOURCE }),
      },
    },
  };
}
