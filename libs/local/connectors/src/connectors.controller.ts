import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Needs } from '@trisage/local/identity';
import { Describe, IdParams, PageQuery } from '@trisage/server/http';
import { ConnectorRunner } from './connector-runner';
import { ConnectorStore } from './connector-store';
import {
  Connector,
  ConnectorChanges,
  ConnectorList,
  ConnectorRun,
  ConnectorRunPage,
  ConnectorTest,
} from './connector.dto';
import { Connectors } from './connectors';
import { Puller } from './puller';
import { RunLog } from './run-log';

const MALFORMED = { 400: 'A field is missing or malformed, or a URL is not allowed.' };
const UNKNOWN = { 404: 'There is no such connector.' };

@ApiTags('Connectors')
@Controller('api/connectors')
@Needs('admin')
export class ConnectorsController {
  constructor(
    private readonly connectors: Connectors,
    private readonly store: ConnectorStore,
    private readonly runner: ConnectorRunner,
    private readonly puller: Puller,
    private readonly log: RunLog,
  ) {}

  @Get()
  @Describe('Lists the connectors', ConnectorList)
  async list(): Promise<ConnectorList> {
    await this.runner.whenCurrent();
    const connectors = await this.connectors.list();
    return { total: connectors.length, connectors };
  }

  @Post()
  @Describe("Makes a connector. `type`, `url` and the type's credentials are required", Connector, MALFORMED)
  create(@CurrentCaller() caller: Caller, @Body() given: ConnectorChanges): Promise<Connector> {
    return this.connectors.create(caller, given);
  }

  @Get(':id')
  @Describe('Shows a connector and its last run', Connector, UNKNOWN)
  get(@Param() { id }: IdParams): Promise<Connector> {
    return this.connectors.get(id);
  }

  @Post(':id')
  @Describe('Changes the fields that are sent', Connector, { ...MALFORMED, ...UNKNOWN })
  update(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() changes: ConnectorChanges,
  ): Promise<Connector> {
    return this.connectors.update(caller, id, changes);
  }

  @Delete(':id')
  @Describe('Deletes a connector and its runs. Its imports stay', Connector, UNKNOWN)
  delete(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<Connector> {
    return this.connectors.delete(caller, id);
  }

  @Post(':id/test')
  @Describe(
    'Checks that the service answers and accepts the credentials. It imports nothing',
    ConnectorTest,
    UNKNOWN,
  )
  test(@Param() { id }: IdParams): Promise<ConnectorTest> {
    return this.puller.test(id);
  }

  @Post(':id/run')
  @Describe('Runs it now, and waits up to 20 seconds for the result', ConnectorRun, {
    ...UNKNOWN,
    409: 'It is already running.',
  })
  run(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<ConnectorRun> {
    return this.runner.runNow(caller, id);
  }

  @Get(':id/runs')
  @Describe('Lists its last 200 runs', ConnectorRunPage, UNKNOWN)
  async runs(@Param() { id }: IdParams, @Query() page: PageQuery): Promise<ConnectorRunPage> {
    return this.log.page((await this.store.get(id)).id, page);
  }
}
