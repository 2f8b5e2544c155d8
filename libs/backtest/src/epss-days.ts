import { compareText, maxBy } from '@trisage/collections';
import { cveIdOfKey, type Day, daysBetween } from '@trisage/cve-model';
import { epssDayOf, type FeedFile, type OnSkip, readEpss } from '@trisage/feeds';
import type { EpssDay, History } from '@trisage/tris-scoring';

/** Older scores would handicap EPSS alone, which has no other signal to make up for them. */
const MAX_DAYS_OLD = 7;
/** How far back an EPSS rise is measured. The catalog keeps files for as long, so that both see the same rise. */
export const EPSS_DAYS_KEPT = 14;

interface DatedFile {
  file: FeedFile;
  day: Day;
}

/** The newest scores by the day, and the earlier ones that a server would measure a rise from. */
export async function readEpssDays(
  files: readonly FeedFile[],
  asOf: Day,
  onSkip: OnSkip,
): Promise<Pick<History, 'epss' | 'earlierEpss'>> {
  const dated = await oldestFirst(files, onSkip);
  const chosen = dated.findLast(({ day }) => day <= asOf);
  if (!chosen || daysBetween(chosen.day, asOf) > MAX_DAYS_OLD) throw new Error(noFileNear(asOf, dated));

  const epss = await readDay(chosen, onSkip);
  for (const older of dated.filter(
    ({ day }) => day < epss.day && daysBetween(day, epss.day) <= EPSS_DAYS_KEPT,
  )) {
    const earlierEpss = await readDay(older, onSkip);
    if (earlierEpss.modelVersion === epss.modelVersion) return { epss, earlierEpss };
  }
  return { epss, earlierEpss: null };
}

async function oldestFirst(files: readonly FeedFile[], onSkip: OnSkip): Promise<DatedFile[]> {
  const dated: DatedFile[] = [];
  for (const file of files) {
    const day = await epssDayOf(file);
    if (day) dated.push({ file, day });
    else onSkip(`${file.name}: neither its first line nor its name gives the day of its EPSS scores`);
  }
  return dated.sort((a, b) => compareText(a.day, b.day));
}

async function readDay({ file, day }: DatedFile, onSkip: OnSkip): Promise<EpssDay> {
  const { modelVersion, keys, scores } = await readEpss(file, onSkip);
  const byId = new Map<string, number>();
  keys.forEach((key, row) => byId.set(cveIdOfKey(key), scores[row] ?? 0));
  return { day, modelVersion, scores: byId };
}

function noFileNear(asOf: Day, dated: readonly DatedFile[]): string {
  const nearest = maxBy(dated, ({ day }) => -Math.abs(daysBetween(day, asOf)));
  const found = nearest ? `The nearest is of ${nearest.day}.` : 'No dated EPSS file was found.';
  return `The back-test needs an EPSS file of ${asOf}, or of the ${MAX_DAYS_OLD} days before it. ${found}`;
}
