import { Body, Controller, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Needs } from '@trisage/local/admin';
import { Describe } from '@trisage/server/http';
import { SlaPolicies } from './sla-policies';
import { SlaPoliciesBody, SlaPolicyList, SlaPolicyResult, toPolicyList } from './sla.dto';

@ApiTags('Configuration')
@Controller('api/config/sla-policies')
export class SlaController {
  constructor(private readonly policies: SlaPolicies) {}

  @Get()
  @Describe('Lists the SLA policies in force, and those on offer', SlaPolicyList)
  async list(): Promise<SlaPolicyList> {
    return toPolicyList(await this.policies.chosen());
  }

  @Post()
  @Needs('admin')
  @Describe('Chooses the SLA policies, and works out the deadlines again', SlaPolicyResult, {
    400: 'A policy or a tag is malformed.',
  })
  async choose(@Body() { policies }: SlaPoliciesBody): Promise<SlaPolicyResult> {
    const deadlinesChanged = await this.policies.choose(policies);
    return { ...toPolicyList(await this.policies.chosen()), deadlinesChanged };
  }
}
