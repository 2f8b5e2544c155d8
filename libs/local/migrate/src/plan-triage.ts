import { maxBy } from '@trisage/collections';
import { type Decision, DEFAULT_ACCEPTANCE_DAYS, type Finding, isClosed } from '@trisage/finding-model';
import type { NewComment } from '@trisage/local/comments';
import type { NotCarried, SourceDecision, SourceFinding } from './source';

const DAY_MS = 86_400_000;

export interface Terms {
  toolName: string;
  now: string;
  longestAcceptanceDays: number | null;
}

type Comment = Omit<NewComment, 'findingId'>;

/** What is still to be brought over for one finding. */
export interface TriagePlan {
  decision?: Omit<Decision, 'knownKevIds'>;
  comments: Comment[];
  /** How many of the comments are notes. */
  notes: number;
  notCarried: NotCarried[];
}

/** Items that are one finding here have a decision only if each has one. The one that ends first counts. */
export function sharedDecision(items: readonly SourceFinding[], now: string): SourceDecision | undefined {
  const decisions = items.flatMap(({ decision }) => (decision && !hasExpired(decision, now) ? decision : []));
  if (decisions.length < items.length) return undefined;
  const accepted = decisions.filter(({ state }) => state === 'accepted');
  return maxBy(accepted, ({ expiresAt }) => (expiresAt ? -Date.parse(expiresAt) : -Infinity)) ?? decisions[0];
}

/** A decision also leaves a comment. By that, a later run knows not to renew what has ended here. */
export function planTriage(
  items: readonly SourceFinding[],
  stored: Finding | undefined,
  thread: readonly Comment[],
  terms: Terms,
): TriagePlan {
  const { toolName, now } = terms;
  const keyOf = ({ author, text }: Comment): string => `${author}\0${text}`;
  const written = new Set(thread.map(keyOf));
  const notes = items
    .flatMap((item) => item.notes)
    .map(({ author, text, at }) => ({
      author: author ? `${author} (${toolName})` : toolName,
      text,
      createdAt: at ?? now,
    }));
  const comments = [...new Map(notes.map((note) => [keyOf(note), note])).values()]
    .filter((note) => !written.has(keyOf(note)))
    .sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
  const plan: TriagePlan = { comments, notes: comments.length, notCarried: [] };
  const decided = items.filter(({ decision }) => decision);
  const listing = (why: string): TriagePlan => ({
    ...plan,
    notCarried: decided.map(({ label }) => ({ what: label, why })),
  });

  const shared = sharedDecision(items, now);
  if (!shared)
    return listing(
      decided.length < items.length
        ? 'its decision covers only part of what is one finding here, so that stays open'
        : 'its acceptance has expired, so it is open',
    );
  const { state, reason, expiresAt: givenEnd } = shared;
  const record = {
    author: toolName,
    text: givenEnd ? `${reason}\nUntil ${givenEnd.slice(0, 10)}.` : reason,
    createdAt: now,
  };
  if (written.has(keyOf(record))) return plan;
  if (stored && isClosed(stored)) return listing('its decision is not needed, since it is closed here');
  const held = stored?.handling.decision;
  // One that was entered by hand has the other tool's decision already.
  if ((held?.source === 'user' || held?.source === 'vex') && held.reason !== reason)
    return listing('its decision would replace one that it has here');

  const { expiresAt, why } =
    state === 'accepted' ? endOf(shared, terms) : { expiresAt: null, why: undefined };
  return {
    ...(why ? listing(why) : plan),
    comments: [...comments, record],
    decision: {
      state,
      reason,
      justification: shared.justification ?? null,
      decidedAt: shared.at && shared.at < now ? shared.at : now,
      decidedBy: shared.by ? `${shared.by} (${toolName})` : toolName,
      expiresAt,
      source: 'user',
      exceptionId: null,
    },
  };
}

function endOf(
  { expiresAt }: SourceDecision,
  { now, longestAcceptanceDays }: Terms,
): { expiresAt: string; why?: string } {
  const days = Math.min(longestAcceptanceDays ?? Infinity, expiresAt ? Infinity : DEFAULT_ACCEPTANCE_DAYS);
  const latest = Date.parse(now) + days * DAY_MS;
  if (expiresAt && Date.parse(expiresAt) <= latest) return { expiresAt };
  const cause = expiresAt
    ? 'its acceptance is longer than is allowed here'
    : 'its acceptance has no end that the key may see';
  return { expiresAt: new Date(latest).toISOString(), why: `${cause}, so it ends in ${days} days` };
}

function hasExpired({ expiresAt }: SourceDecision, now: string): boolean {
  return !!expiresAt && expiresAt <= now;
}
