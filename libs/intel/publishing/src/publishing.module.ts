import { Module } from '@nestjs/common';
import { AccessModule } from '@trisage/intel/access';
import { BoardListeners } from './board-listeners';
import { BoardPublisher } from './board/board-publisher';
import { BoardController } from './board/board.controller';
import { BulkController } from './bulk/bulk.controller';
import { Datasets } from './bulk/datasets';
import { SnapshotPublisher } from './bulk/snapshot-publisher';
import { SnapshotStore } from './bulk/snapshot-store';
import { CoverageController } from './editorial/coverage.controller';
import { HistoryController } from './history/history.controller';
import { ListController } from './list/list.controller';
import { OffensiveController } from './offensive/offensive.controller';

@Module({
  imports: [AccessModule],
  controllers: [
    ListController,
    HistoryController,
    BoardController,
    BulkController,
    OffensiveController,
    CoverageController,
  ],
  providers: [BoardListeners, BoardPublisher, Datasets, SnapshotStore, SnapshotPublisher],
  exports: [BoardListeners],
})
export class PublishingModule {}
