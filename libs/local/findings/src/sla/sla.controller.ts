import { Body, Controller, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Estate } from '@trisage/local/estate';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { Describe } from '@trisage/server/http';
import { policyWarnings } from './policy-warnings';
import { SlaPoliciesBody, SlaPolicyList, SlaPolicyResult, toPolicyList } from './sla.dto';

@ApiTags('Configuration')
@Controller('api/config/sla-policies')
export class SlaController {
  constructor(private readonly estate: Estate) {}

  @Get()
  @Describe('Lists the SLA policies in force, and those on offer', SlaPolicyList)
  async list(@CurrentCaller() caller: Caller): Promise<SlaPolicyList> {
    const estate = this.estate.read(caller.scope);
    const policies = await estate.rules.slaPolicies();
    return toPolicyList(policies, await policyWarnings(estate, policies));
  }

  @Post()
  @Needs('admin')
  @Describe('Chooses the SLA policies, and works out the deadlines again', SlaPolicyResult, {
    400: 'A policy, its hours or its tag is malformed.',
  })
  async choose(
    @CurrentCaller() caller: Caller,
    @Body() { policies }: SlaPoliciesBody,
  ): Promise<SlaPolicyResult> {
    const deadlinesChanged = await this.estate.edit(caller, (edit) => edit.setSlaPolicies(policies));
    return { ...(await this.list(caller)), deadlinesChanged };
  }
}
