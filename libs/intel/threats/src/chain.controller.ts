import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { RequiresReadKey } from '@trisage/intel/access';
import { Catalog, Chains } from '@trisage/server/catalog';
import { CVE_REFUSALS, CveParams, Describe } from '@trisage/server/http';
import {
  ChainFacts,
  ChainLists,
  ChainsQuery,
  FollowOnQuery,
  FollowOns,
  toCandidate,
  toChainFacts,
} from './chain.dto';

@ApiTags('Chains')
@Controller('v1/chain')
export class ChainController {
  constructor(
    private readonly catalog: Catalog,
    private readonly chains: Chains,
  ) {}

  @Get('facts/:id')
  @RequiresReadKey()
  @Describe('Tells what exploiting a CVE requires and grants', ChainFacts, CVE_REFUSALS)
  async facts(@Param() { id }: CveParams): Promise<ChainFacts> {
    return toChainFacts(await this.catalog.get(id));
  }

  @Get('from/:id')
  @RequiresReadKey({ feature: 'chain_resolution' })
  @Describe('Lists CVEs that could follow this one on a shared product', FollowOns, CVE_REFUSALS)
  async followOns(@Param() { id }: CveParams, @Query() { kev }: FollowOnQuery): Promise<FollowOns> {
    return {
      cve_id: id,
      candidates: (await this.chains.followOns(await this.catalog.get(id), kev)).map(toCandidate),
    };
  }

  @Get('validated')
  @RequiresReadKey({ feature: 'validated_chains' })
  @Describe('Lists chains that were run in a lab', ChainLists, { 400: 'An option is malformed.' })
  async validated(
    @Query() { platform, include_derived, include_reported }: ChainsQuery,
  ): Promise<ChainLists> {
    return {
      chains: await this.chains.list('validated', platform),
      derived: include_derived ? await this.chains.list('derived', platform) : undefined,
      reported: include_reported ? await this.chains.list('reported', platform) : undefined,
    };
  }
}
