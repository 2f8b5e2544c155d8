import { Injectable } from '@nestjs/common';
import { inBatches } from '@trisage/collections';
import type { Finding } from '@trisage/finding-model';
import { Estate } from '@trisage/local/estate';
import { type Caller, SYSTEM } from '@trisage/local/identity';
import { Database } from '@trisage/server/platform';
import { TicketEntity } from './entities';

const FINDINGS_PER_EDIT = 500;

/** Writes tickets' keys into their findings. It never replaces what a person typed there. */
@Injectable()
export class FindingKeys {
  constructor(
    private readonly database: Database,
    private readonly estate: Estate,
  ) {}

  /** Also replaces a key that the same webhook gave, as when a finding changes teams or a ticket is moved. */
  async write({ webhookId, findingIds }: TicketEntity, key: string): Promise<void> {
    const others = await this.database
      .repository(TicketEntity)
      .find({ select: { key: true }, where: { webhookId } });
    await this.replace(SYSTEM, findingIds, new Set([null, ...others.map((other) => other.key)]), key);
  }

  async erase(caller: Caller, { findingIds, key }: TicketEntity): Promise<void> {
    if (key) await this.replace(caller, findingIds, new Set([key]), null);
  }

  private async replace(
    caller: Caller,
    findingIds: readonly number[],
    replaced: ReadonlySet<string | null>,
    ticket: string | null,
  ): Promise<void> {
    const isToChange = ({ handling }: Finding): boolean =>
      handling.ticket !== ticket && replaced.has(handling.ticket);
    for (const ids of inBatches(findingIds, FINDINGS_PER_EDIT)) {
      if (!(await this.estate.readEdited(caller.scope).findings.byIds(ids)).some(isToChange)) continue;
      await this.estate.editNow(caller, async (edit) => {
        const held = await edit.read.findings.withAssets(
          (await edit.read.findings.byIds(ids)).filter(isToChange),
        );
        await edit.write(
          held.map(({ previous, asset }) => ({
            previous,
            asset,
            draft: { ...previous, handling: { ...previous.handling, ticket } },
          })),
        );
        const after = { ticket, findingIds: held.map(({ previous }) => previous.id) };
        edit.audit({ action: 'ticket.link', subject: ticket ?? [...replaced].join(), after });
      });
    }
  }
}
