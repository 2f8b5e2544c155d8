import { Body, Controller, Delete, Param, Post, Put } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { assetRefOfEntry } from '@trisage/finding-model';
import { Estate } from '@trisage/local/estate';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { Describe, IdParams } from '@trisage/server/http';
import { FindingDetail } from '../finding-detail.dto';
import { DeletedFinding, ManualFieldsBody, NewFindingBody, ReasonBody } from './manual.dto';

const MALFORMED = 'A field is missing or malformed.';
const REFUSALS = {
  400: MALFORMED,
  404: 'There is no such finding.',
  409: 'It comes from a scanner, or its state does not allow this.',
};

@ApiTags('Findings')
@Controller('api/findings')
export class ManualFindingsController {
  constructor(private readonly estate: Estate) {}

  @Post()
  @Needs('triage')
  @Describe('Enters a finding by hand. No scan closes it', FindingDetail, {
    400: MALFORMED,
    409: 'An open finding has the same title, asset and location.',
  })
  async enter(
    @CurrentCaller() caller: Caller,
    @Body() { asset: name, foundAt, ...fields }: NewFindingBody,
  ): Promise<FindingDetail> {
    const asset = assetRefOfEntry({ name, addresses: [] });
    const [finding] = await this.estate.manual.enter(caller, [{ asset, fields, foundAt }]);
    return this.detail(caller, finding?.id ?? 0);
  }

  @Put(':id')
  @Needs('triage')
  @Describe('Replaces what was entered by hand, for whoever entered it or an admin', FindingDetail, REFUSALS)
  async correct(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() fields: ManualFieldsBody,
  ): Promise<FindingDetail> {
    await this.estate.manual.correct(caller, id, fields);
    return this.detail(caller, id);
  }

  @Post(':id/close')
  @Needs('triage')
  @Describe('Marks a finding that was entered by hand as fixed', FindingDetail, REFUSALS)
  async close(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() { reason }: ReasonBody,
  ): Promise<FindingDetail> {
    await this.estate.manual.setState(caller, id, 'close', reason);
    return this.detail(caller, id);
  }

  @Post(':id/reopen')
  @Needs('triage')
  @Describe('Opens a finding that was entered by hand again', FindingDetail, REFUSALS)
  async reopen(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() { reason }: ReasonBody,
  ): Promise<FindingDetail> {
    await this.estate.manual.setState(caller, id, 'reopen', reason);
    return this.detail(caller, id);
  }

  @Delete(':id')
  @Needs('triage')
  @Describe(
    'Deletes a finding that was entered by hand, for whoever entered it or an admin',
    DeletedFinding,
    REFUSALS,
  )
  async delete(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<DeletedFinding> {
    await this.estate.manual.delete(caller, id);
    return { id };
  }

  private detail({ scope }: Caller, id: number): Promise<FindingDetail> {
    return this.estate.readEdited(scope).findings.detail(id);
  }
}
