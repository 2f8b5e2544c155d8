import { groupBy } from '@trisage/collections';
import {
  type Asset,
  AssetDirectory,
  type AssetRef,
  type Decision,
  type Finding,
  isClosed,
  type ManualFields,
  mappingIdsOf,
} from '@trisage/finding-model';
import { type AuditedChange, type Caller, holds, isInScope } from '@trisage/local/identity';
import { invalid, notFound, Refusal } from '@trisage/server/platform';
import { isDeepStrictEqual } from 'node:util';
import { withTeamAsOwner } from '../scope/team-edit';
import { eventsOfAssets, type StoredEvent } from '../tables/asset-events.table';
import { assetsLike } from '../tables/assets.table';
import { findingsOfAssets } from '../tables/findings.table';
import { selectOwnerRules } from '../tables/rules.table';
import type { Edit } from './edit';
import type { Editor } from './editor';
import { recordEntries, type Statement } from './record-entries';
import { removeEvents } from './rewrite-history';

export interface NewManualFinding {
  asset: AssetRef;
  fields: ManualFields;
  /** By default, now. */
  foundAt?: string;
  /** For one that is brought over from another tool, which may repeat another's title and location. */
  migrationKey?: string;
  /** The other tool's. Without it, an old finding would count as a breach from the start. */
  decision?: Decision;
}

interface Held {
  previous: Finding;
  asset: Asset;
}

/** Findings that people enter, correct and close themselves. */
export class ManualFindings {
  constructor(private readonly editor: Editor) {}

  /** All or none. Returns them in the order given. */
  enter(caller: Caller, given: readonly NewManualFinding[]): Promise<Finding[]> {
    const refs = given.map(({ asset }) => asset);
    return this.editor.editAssets(
      caller,
      () => refs,
      async (edit) => {
        const entered: Finding[] = [];
        for (const ofAsset of groupBy(await withAssets(edit, given), ({ asset }) => asset.id).values()) {
          const statements: Statement[] = [];
          for (const { asset, fields, foundAt = edit.now, migrationKey, decision } of ofAsset) {
            if (foundAt > edit.now) throw invalid('foundAt', 'foundAt must not be in the future.');
            if (!migrationKey) await refuseRepeat(edit, asset, fields);
            statements.push({ action: 'enter', description: { fields, foundAt, migrationKey, decision } });
          }
          const findings = await recordEntries(edit, ofAsset[0]?.asset as Asset, statements);
          ofAsset.forEach(({ place }, at) => (entered[place] = findings[at] as Finding));
        }
        for (const finding of entered) edit.audit(auditOf('create', null, finding));
        return entered;
      },
    );
  }

  /** Replaces all that was said of it, except its asset and the day on which it was found. */
  correct(caller: Caller, id: number, fields: ManualFields): Promise<void> {
    return this.change(caller, id, async (edit, { previous: finding, asset }) => {
      requireAuthor(caller, finding, 'edit');
      if (isClosed(finding)) throw conflict(`Finding ${id} is ${finding.state}. Reopen it first.`);
      await refuseRepeat(edit, asset, fields, id);
      const description = { fields, foundAt: finding.history.periods[0]?.from ?? edit.now };
      const [next = null] = await recordEntries(edit, asset, [{ action: 'correct', finding, description }]);
      if (next) refuseIfDecided(caller, finding, next);
      edit.audit(auditOf('correct', finding, next));
    });
  }

  setState(caller: Caller, id: number, action: 'close' | 'reopen', note: string): Promise<void> {
    return this.change(caller, id, async (edit, { previous: finding, asset }) => {
      if (isClosed(finding) === (action === 'close'))
        throw conflict(`Finding ${id} is ${isClosed(finding) ? `${finding.state} already` : 'not closed'}.`);
      const [next = null] = await recordEntries(edit, asset, [{ action, finding, note }]);
      edit.audit({ ...auditOf(action, finding, next), reason: note });
    });
  }

  /** As if it had never been entered. An asset that nothing else names goes with it. */
  delete(caller: Caller, id: number): Promise<void> {
    return this.change(caller, id, async (edit, { previous: finding, asset }) => {
      requireAuthor(caller, finding, 'delete');
      const events = await eventsOfAssets(edit.sql, [asset]);
      const findings = await findingsOfAssets(edit.sql, [asset]);
      const isOwn = (event: StoredEvent): boolean =>
        event.type === 'manual' && event.key === finding.history.manual?.key;
      await removeEvents(edit, [{ asset, events, findings }], isOwn);
      edit.audit(auditOf('delete', finding, null));
    });
  }

  private async change(
    caller: Caller,
    id: number,
    work: (edit: Edit, held: Held) => Promise<void>,
  ): Promise<void> {
    // Read twice: to learn which asset's imports to wait for, and then as those have left it.
    const { asset } = await heldOf(this.editor.readerFor(caller), id);
    await this.editor.editAssets(
      caller,
      () => [asset],
      async (edit) => work(edit, await heldOf(edit.read, id)),
    );
  }
}

async function heldOf({ findings }: Edit['read'], id: number): Promise<Held> {
  const [held] = await findings.withAssets(await findings.byIds([id]));
  if (!held) throw notFound(`There is no finding ${id}.`);
  const { history } = held.previous;
  if (mappingIdsOf(history).length > 0)
    throw conflict(
      `Finding ${id} comes from a CSV file. To close it, import the file again with a status in its row that means fixed.`,
    );
  if (!history.manual)
    throw conflict(`Finding ${id} comes from a scanner, so only scans change or close it.`);
  return held;
}

async function withAssets(
  edit: Edit,
  given: readonly NewManualFinding[],
): Promise<(Omit<NewManualFinding, 'asset'> & { asset: Asset; place: number })[]> {
  const refs = given.map(({ asset }) => asset);
  const directory = new AssetDirectory(await assetsLike(edit.sql, refs));
  const rules = await selectOwnerRules(edit.sql);
  return given.map((one, place) => {
    const found = directory.find(one.asset) ?? directory.findByShortName(one.asset);
    if (found === 'ambiguous')
      throw invalid('asset', `Several hosts are called ${one.asset.name}. Give the full name.`);
    if (!found && !one.migrationKey) refusePlace(one.asset);
    const asset = found ?? withTeamAsOwner(edit.caller, edit.newAsset(one.asset, rules));
    if (!isInScope(edit.caller.scope, asset.owner))
      throw new Refusal('forbidden', `${one.asset.name} is not one of your teams' assets.`, 'asset');
    directory.put(asset);
    return { ...one, asset, place };
  });
}

/** A page or a port would become an asset of its own, without the owner and context of the real one. */
function refusePlace({ kind, name }: AssetRef): void {
  const isPage = kind !== 'site' && /^https?:\/\//i.test(name);
  if (isPage || /^[^:/]+:\d{1,5}(?:\/(?:tcp|udp))?$/i.test(name))
    throw invalid(
      'asset',
      `No asset is called ${name}. Give only the host or the site here, and the port or the path as the location.`,
    );
}

/** So that a form which is sent twice enters one finding. */
async function refuseRepeat(edit: Edit, asset: Asset, fields: ManualFields, ownId?: number): Promise<void> {
  const keyOf = (title: string, location = ''): string => `${title}\0${location}`.toLowerCase();
  const others = await edit.read.findings.all({ assetIds: [asset.id], scanner: 'manual', state: 'all' });
  const same = others.find(
    (other) =>
      other.id !== ownId &&
      !isClosed(other) &&
      keyOf(other.details.title, other.history.location) === keyOf(fields.title, fields.location),
  );
  if (same) throw conflict(`Finding ${same.id} already has this title, asset and location.`);
}

/** Otherwise a team could lower the rating of what a tester found, which needs approval. */
function requireAuthor(caller: Caller, { id, history: { manual } }: Finding, verb: string): void {
  if (manual?.enteredBy !== caller.name && !holds(caller, 'admin'))
    throw new Refusal(
      'forbidden',
      `Only ${manual?.enteredBy}, who entered finding ${id}, or an admin can ${verb} it.`,
    );
}

/** Otherwise what was approved for a small flaw would cover the grave one that it is edited into. */
function refuseIfDecided(caller: Caller, before: Finding, after: Finding): void {
  const { decision, override } = before.handling;
  if (
    (decision ?? override) &&
    !holds(caller, 'admin') &&
    !isDeepStrictEqual(factsOf(before), factsOf(after))
  )
    throw new Refusal(
      'forbidden',
      `Finding ${before.id} has ${decision ? 'a decision' : 'an override'}. Until that is withdrawn, only an admin can change what the flaw is or how it is rated.`,
    );
}

function conflict(message: string): Refusal {
  return new Refusal('conflict', message);
}

function factsOf({ state, band, history: { location }, details }: Finding): object {
  const { title, severity, cveIds, cvssScore, cvssVector, detection } = details;
  return {
    state,
    band,
    title,
    location,
    severity,
    cveIds,
    cvssScore,
    cvssVector,
    method: detection?.method ?? null,
  };
}

function auditOf(action: string, before: Finding | null, after: Finding | null): AuditedChange {
  const { id, assetName } = (after ?? before) as Finding;
  return {
    action: `finding.${action}`,
    subject: `finding ${id} on ${assetName}`,
    before: before && factsOf(before),
    after: after && factsOf(after),
  };
}
