import { Injectable } from '@nestjs/common';
import { Database } from '@trisage/server/platform';
import type { SlaChoice } from '@trisage/tris-scoring';
import { Editor } from '../editing/editor';
import { findingsWhere } from '../store/findings.table';
import { selectSlaChoices, SLA_CHOICES } from '../store/rules.table';

const BY_BAND: SlaChoice[] = [{ policy: 'tris', tag: null }];

@Injectable()
export class SlaPolicies {
  constructor(
    private readonly database: Database,
    private readonly editor: Editor,
  ) {}

  async chosen(): Promise<SlaChoice[]> {
    const stored = await selectSlaChoices(this.database);
    return stored.length > 0 ? stored.map(({ policy, tag }) => ({ policy, tag })) : BY_BAND;
  }

  /** Replaces the choices, and the deadlines of the findings that are not closed. Returns how many moved. */
  choose(choices: readonly SlaChoice[]): Promise<number> {
    return this.editor.edit(async (edit) => {
      const { sql, change } = edit;
      await change.remove(
        SLA_CHOICES,
        (await selectSlaChoices(sql)).map(({ id }) => id),
      );
      await change.insert(
        SLA_CHOICES,
        choices.map((choice) => ({ ...choice, id: change.nextId('sla_policy') })),
      );
      edit.audit({
        action: 'sla_policies.update',
        subject: 'SLA policies',
        before: await this.chosen(),
        after: choices,
      });
      edit.policies = choices;
      let moved = 0;
      for await (const findings of findingsWhere(sql, 'WHERE f.closed_at IS NULL AND NOT f.informational')) {
        const before = new Map(findings.map(({ id, dueAt }) => [id, dueAt]));
        moved += (await edit.resettle(findings)).filter(({ id, dueAt }) => dueAt !== before.get(id)).length;
      }
      return moved;
    });
  }
}
