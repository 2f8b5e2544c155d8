import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { CVE_REFUSALS, Describe, Input } from '@trisage/server/http';
import { cveOrAdvisoryId } from './cve-params';
import { EnterpriseScore, PostedContext } from './enterprise-score.dto';
import { EnterpriseScores } from './enterprise-scores';

class ScoreParams {
  @Input(cveOrAdvisoryId, { required: true }) cveId!: string;
}

@ApiTags('CVEs')
@Controller('api/config/enterprise-score')
export class EnterpriseScoreController {
  constructor(private readonly scores: EnterpriseScores) {}

  @Post(':cveId')
  @Needs('read')
  @ApiBody({ type: PostedContext, required: false })
  @Describe(
    "Scores a CVE in a posted context, or its riskiest affected asset's",
    EnterpriseScore,
    CVE_REFUSALS,
  )
  score(
    @CurrentCaller() caller: Caller,
    @Param() { cveId }: ScoreParams,
    @Body() body: PostedContext,
  ): Promise<EnterpriseScore> {
    return this.scores.of(caller, cveId, body);
  }
}
