import { hash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { groupBy } from '@trisage/collections';
import {
  type Asset,
  type Decision,
  type OpenVexStatement,
  readVex,
  type UnmatchedStatement,
  VexEvaluator,
  type VexStatement,
  vexStatementsOf,
} from '@trisage/finding-model';
import { Estate, type Ownership, refusalOfFile } from '@trisage/local/estate';
import { type Caller, mustAskToDismiss, readApprovalRules } from '@trisage/local/identity';
import { ExceptionRequests } from '@trisage/local/requests';
import { InputError } from '@trisage/scanner-parsers';
import { Clock, Database, notFound, type Queryable } from '@trisage/server/platform';
import { auditOfHandling } from './handling-audit';

export const LARGEST_VEX_BYTES = 10 * 1024 * 1024;

export interface VexOutcome {
  statements: number;
  matched: number;
  dismissed: number;
  reopened: number;
  requested: number;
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

/** A dismissal that the uploader may not make alone. */
interface Waiting {
  id: number;
  asset: Asset;
  decision: Decision;
}

const UNCLOSED = ['open', 'accepted', 'dismissed'] as const;

/** Decisions in and out, as OpenVEX. */
@Injectable()
export class Vex {
  constructor(
    private readonly estate: Estate,
    private readonly clock: Clock,
    private readonly database: Database,
    private readonly requests: ExceptionRequests,
  ) {}

  async import(caller: Caller, file: FileHandle, filename: string, dryRun = false): Promise<VexOutcome> {
    try {
      const statements = await readVex(
        file.createReadStream({ start: 0, autoClose: false }),
        LARGEST_VEX_BYTES,
      );
      return await this.apply(caller, statements, filename, dryRun);
    } catch (error) {
      throw error instanceof InputError ? refusalOfFile(filename, error) : error;
    }
  }

  private apply(
    caller: Caller,
    statements: VexStatement[],
    filename: string,
    dryRun: boolean,
  ): Promise<VexOutcome> {
    return this.estate.edit(
      caller,
      async (edit) => {
        const judge = new VexEvaluator(statements, caller.name);
        const moves = { dismissed: 0, reopened: 0 };
        const rules = await readApprovalRules(this.database);
        const waiting: Waiting[] = [];
        for await (const findings of edit.read.findings.batches({
          state: UNCLOSED,
          informational: true,
          names: judge.names,
        })) {
          const circumstances = await edit.circumstancesOf(findings);
          const revisions = (await edit.read.findings.withAssets(findings)).flatMap(({ previous, asset }) => {
            const decision = judge.decide(previous, asset, circumstances);
            if (
              decision &&
              decision !== previous.handling.decision &&
              mustAskToDismiss(caller, rules, previous.band)
            ) {
              if (previous.state !== 'dismissed') waiting.push({ id: previous.id, asset, decision });
              return [];
            }
            return { previous, asset, draft: { ...previous, handling: { ...previous.handling, decision } } };
          });
          const moved = (await edit.write(revisions)).filter(
            ({ previous, next }) => next.state !== previous.state,
          );
          for (const { next } of moved) moves[next.state === 'dismissed' ? 'dismissed' : 'reopened']++;
          edit.audit(...moved.map((revision) => auditOfHandling(revision, `OpenVEX document ${filename}`)));
        }
        if (waiting.length > 0) edit.alsoCommit((sql) => this.ask(sql, caller, waiting));
        const unmatched = judge.unmatched();
        return {
          statements: statements.length,
          matched: statements.length - unmatched.length,
          ...moves,
          requested: waiting.length,
          unmatched,
        };
      },
      { dryRun },
    );
  }

  /** One request for each reason that the document gives. */
  private async ask(sql: Queryable, caller: Caller, waiting: readonly Waiting[]): Promise<void> {
    for (const alike of groupBy(
      waiting,
      ({ decision }) => `${decision.justification} ${decision.reason}`,
    ).values()) {
      const { reason, justification } = alike[0]?.decision ?? {};
      const change = {
        state: 'dismissed',
        reason,
        justification: justification ?? undefined,
        source: 'vex',
      } as const;
      await this.requests.make(sql, caller, change, alike);
    }
  }

  async export(
    caller: Caller,
    { author = 'Trisage', ...ownership }: Ownership & { author?: string },
  ): Promise<OpenVexDocument> {
    const { findings } = this.estate.read(caller.scope);
    const statements: OpenVexStatement[] = [];
    for await (const batch of findings.batches({
      ...ownership,
      state: ['accepted', 'dismissed'],
      informational: true,
    }))
      for (const { previous, asset } of await findings.withAssets(batch))
        statements.push(...vexStatementsOf(previous, asset));
    if (statements.length === 0) {
      throw notFound(
        'No finding with a CVE or an advisory is accepted or dismissed, and an OpenVEX document cannot be empty.',
      );
    }
    return {
      '@context': 'https://openvex.dev/ns/v0.2.0',
      '@id': `urn:trisage:vex:${hash('sha256', JSON.stringify(statements))}`,
      author,
      timestamp: this.clock.now().toISOString(),
      version: await this.estate.read(caller.scope).version(),
      statements,
    };
  }
}
