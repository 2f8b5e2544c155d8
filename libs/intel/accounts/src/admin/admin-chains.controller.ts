import { Controller, Delete, Post, Query, Req } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import { readValidatedChains } from '@trisage/chain-facts';
import { RequiresAdminKey } from '@trisage/intel/access';
import { Chains } from '@trisage/server/catalog';
import { type Chain, Describe } from '@trisage/server/http';
import { invalid, messageOf, notFound } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { Readable } from 'node:stream';
import { MALFORMED } from '../inputs';
import { Notice } from '../notice.dto';
import { ChainIdQuery, StoredChains } from './admin.dto';

@ApiTags('Admin')
@Controller('v1/admin/chains')
@RequiresAdminKey()
export class AdminChainsController {
  constructor(private readonly chains: Chains) {}

  @Post()
  @ApiBody({
    description: 'What `trisage chains import` reads: a chain, a list of them, or {"chains": [...]}.',
    schema: {
      example: { chains: [{ steps: ['CVE-2023-46805', 'CVE-2024-21887'], evidence: 'How it was run.' }] },
    },
  })
  @Describe('Stores chains that were run in a lab, all or none', StoredChains, { 400: 'A chain is faulty.' })
  async store(@Req() { body }: FastifyRequest): Promise<StoredChains> {
    const chains = await chainsOf(body);
    await this.chains.saveValidated(chains);
    return { chains };
  }

  // The id is in the query because it may be longer than the router allows in a path.
  @Delete()
  @Describe('Removes a validated chain', Notice, { ...MALFORMED, 404: 'There is no such chain.' })
  async remove(@Query() { id }: ChainIdQuery): Promise<Notice> {
    if (!(await this.chains.removeValidated(id))) throw notFound(`There is no validated chain ${id}.`);
    return { message: 'The chain is removed.' };
  }
}

async function chainsOf(body: unknown): Promise<Chain[]> {
  try {
    return await readValidatedChains(Readable.from([Buffer.from(JSON.stringify(body ?? []))]));
  } catch (error) {
    throw invalid('chains', `The chains cannot be stored: ${messageOf(error)}.`);
  }
}
