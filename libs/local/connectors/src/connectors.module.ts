import { Module } from '@nestjs/common';
import { EstateModule } from '@trisage/local/estate';
import { ImportsModule } from '@trisage/local/imports';
import { AddressGuard, localAddressGuard } from '@trisage/server/delivery';
import { Settings } from '@trisage/server/platform';
import { ConnectorRunner } from './connector-runner';
import { ConnectorStore } from './connector-store';
import { Connectors } from './connectors';
import { ConnectorsController } from './connectors.controller';
import { Puller } from './puller';
import { RunLog } from './run-log';

@Module({
  imports: [EstateModule, ImportsModule],
  controllers: [ConnectorsController],
  providers: [
    { provide: AddressGuard, inject: [Settings], useFactory: localAddressGuard },
    ConnectorRunner,
    Connectors,
    ConnectorStore,
    Puller,
    RunLog,
  ],
})
export class ConnectorsModule {}
