import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Estate } from '@trisage/local/estate';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { answerAboutCves, answerAboutPackages, catalogIntel } from '@trisage/local/ranking';
import { Describe } from '@trisage/server/http';
import { Platform } from '@trisage/server/platform';
import { knownAssets, presentFindings } from './known-assets';
import {
  AdvisoriesQuestion,
  AssetsQuestion,
  CvesQuestion,
  FindingsQuestion,
  KnownAdvisories,
  KnownAssets,
  KnownCves,
  KnownFindings,
  KnownPackages,
  PackagesQuestion,
} from './ranking.dto';

const REFUSALS = { 400: 'A field is missing or malformed.' };

/** What `trisage rank --server` asks. None of it changes anything. */
@ApiTags('Ranking elsewhere')
@Controller('api/rank')
export class RankingController {
  constructor(
    private readonly platform: Platform,
    private readonly catalog: OverlaidCatalog,
    private readonly estate: Estate,
  ) {}

  @Post('cves')
  @Needs('import', 'read')
  @Describe('Gives the intelligence on some CVEs', KnownCves, REFUSALS)
  cves(@Body() { cveIds, notes, ssvc }: CvesQuestion): Promise<KnownCves> {
    const wanted = notes ? 'notes' : ssvc ? 'ssvc' : 'signals';
    return answerAboutCves(catalogIntel(this.catalog, this.platform.stopping), cveIds, wanted);
  }

  @Post('advisories')
  @Needs('import', 'read')
  @Describe('Gives the CVEs that some advisories stand for', KnownAdvisories, REFUSALS)
  async advisories(@Body() { names }: AdvisoriesQuestion): Promise<KnownAdvisories> {
    const known = await this.catalog.cvesOfAdvisories(names);
    return { advisories: [...known].map(([name, cveIds]) => ({ name, cveIds })) };
  }

  @Post('packages')
  @Needs('import', 'read')
  @Describe("Gives OSV's advisories about some packages", KnownPackages, REFUSALS)
  packages(@Body() { packages = [], ids = [] }: PackagesQuestion): Promise<KnownPackages> {
    return answerAboutPackages(this.catalog.advisories, packages, ids);
  }

  @Post('findings')
  @Needs('import', 'read')
  @Describe('Tells which of some rules and CVEs are already found on some assets', KnownFindings, REFUSALS)
  findings(
    @CurrentCaller() caller: Caller,
    @Body() { assets, names }: FindingsQuestion,
  ): Promise<KnownFindings> {
    return presentFindings(this.estate.read(caller.scope), assets, names);
  }

  @Post('assets')
  @Needs('import', 'read')
  @Describe(
    'Gives the context of some assets, the decisions about their findings, and the SLA policies',
    KnownAssets,
    REFUSALS,
  )
  assets(@CurrentCaller() caller: Caller, @Body() { assets }: AssetsQuestion): Promise<KnownAssets> {
    return knownAssets(this.estate.read(caller.scope), assets);
  }
}
