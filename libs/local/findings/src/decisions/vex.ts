import { Injectable } from '@nestjs/common';
import {
  type OpenVexStatement,
  readVex,
  type UnmatchedStatement,
  VexJudge,
  vexStatementsOf,
} from '@trisage/finding-model';
import { InputError } from '@trisage/scanner-parsers';
import { Clock, Database, notFound, queryOne } from '@trisage/server/platform';
import { hash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { Editor } from '../editing/editor';
import { Rescorer } from '../editing/rescorer';
import { findingConditions, type Ownership } from '../findings/finding-filter';
import { refusalOfFile } from '../imports/file-refusal';
import { assetsById } from '../store/assets.table';
import { findingsWhere } from '../store/findings.table';
import { auditOfHandling } from './handling-audit';

export const LARGEST_VEX_BYTES = 10 * 1024 * 1024;

export interface VexOutcome {
  statements: number;
  matched: number;
  dismissed: number;
  reopened: number;
  unmatched: UnmatchedStatement[];
}

export interface OpenVexDocument {
  '@context': string;
  '@id': string;
  author: string;
  timestamp: string;
  version: number;
  statements: OpenVexStatement[];
}

const NAMED = `WHERE f.state NOT IN ('fixed', 'retired')
  AND EXISTS (SELECT FROM unnest(f.cve_ids || f.aliases || (f.rule COLLATE "default")) AS name WHERE upper(name) = ANY($1))`;

/** Decisions in and out, as OpenVEX. */
@Injectable()
export class Vex {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly editor: Editor,
    private readonly rescorer: Rescorer,
  ) {}

  async import(file: FileHandle, filename: string, dryRun = false): Promise<VexOutcome> {
    const statements = await readVex(
      file.createReadStream({ start: 0, autoClose: false }),
      LARGEST_VEX_BYTES,
    ).catch((error: unknown) => {
      throw error instanceof InputError ? refusalOfFile(filename, error) : error;
    });
    return this.editor.edit(
      async (edit) => {
        const judge = new VexJudge(statements);
        const moves = { dismissed: 0, reopened: 0 };
        for await (const findings of findingsWhere(edit.sql, NAMED, [judge.names])) {
          const circumstances = await edit.circumstancesOf(findings);
          const revisions = (await edit.withAssets(findings)).map(({ previous, asset }) => {
            const decision = judge.decide(previous, asset, circumstances);
            return { previous, asset, draft: { ...previous, handling: { ...previous.handling, decision } } };
          });
          const moved = (await edit.write(revisions)).filter(
            ({ previous, next }) => next.state !== previous.state,
          );
          for (const { next } of moved) moves[next.state === 'dismissed' ? 'dismissed' : 'reopened']++;
          edit.audit(...moved.map((revision) => auditOfHandling(revision, `OpenVEX document ${filename}`)));
        }
        const unmatched = judge.unmatched();
        return {
          statements: statements.length,
          matched: statements.length - unmatched.length,
          ...moves,
          unmatched,
        };
      },
      { rehearsal: dryRun },
    );
  }

  async export({
    author = 'Trisage',
    ...ownership
  }: Ownership & { author?: string }): Promise<OpenVexDocument> {
    const { database } = this;
    await this.rescorer.catchUpBriefly();
    const { where, values } = findingConditions({ ...ownership, state: 'all' }).when(
      true,
      `f.state IN ('accepted', 'dismissed')`,
    );
    const statements: OpenVexStatement[] = [];
    for await (const findings of findingsWhere(database, where, values)) {
      const assets = await assetsById(
        database,
        findings.map(({ assetId }) => assetId),
      );
      for (const finding of findings) {
        const asset = assets.get(finding.assetId);
        if (asset) statements.push(...vexStatementsOf(finding, asset));
      }
    }
    if (statements.length === 0) {
      throw notFound(
        'No finding with a CVE or an advisory is accepted or dismissed, and an OpenVEX document cannot be empty.',
      );
    }
    const { generation } = await queryOne<{ generation: number }>(database, 'SELECT generation FROM ledger');
    return {
      '@context': 'https://openvex.dev/ns/v0.2.0',
      '@id': `urn:trisage:vex:${hash('sha256', JSON.stringify(statements))}`,
      author,
      timestamp: this.clock.now().toISOString(),
      version: generation,
      statements,
    };
  }
}
