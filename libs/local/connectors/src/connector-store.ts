import { Injectable } from '@nestjs/common';
import { SecretBox } from '@trisage/server/delivery';
import { notFound, Platform } from '@trisage/server/platform';
import type { Repository } from 'typeorm';
import type { Credentials } from './connector';
import { ConnectorEntity } from './entities';

@Injectable()
export class ConnectorStore {
  private readonly box: SecretBox;

  constructor(private readonly platform: Platform) {
    this.box = new SecretBox(platform.secretKey);
  }

  private get rows(): Repository<ConnectorEntity> {
    return this.platform.database.repository(ConnectorEntity);
  }

  all(): Promise<ConnectorEntity[]> {
    return this.rows.find({ order: { id: 'ASC' } });
  }

  async get(id: number): Promise<ConnectorEntity> {
    const row = await this.rows.findOneBy({ id });
    if (!row) throw notFound(`There is no connector ${id}.`);
    return row;
  }

  /** Whether it still exists, and reads what it did. */
  isCurrent({ id, revision }: ConnectorEntity): Promise<boolean> {
    return this.rows.existsBy({ id, revision });
  }

  seal(credentials: Credentials): Buffer {
    return this.box.seal(JSON.stringify(credentials));
  }

  /** Null if they were sealed under another TRISAGE_SECRET_KEY. */
  credentialsOf({ sealed }: ConnectorEntity): Credentials | null {
    return JSON.parse(this.box.open(sealed) ?? 'null') as Credentials | null;
  }
}
