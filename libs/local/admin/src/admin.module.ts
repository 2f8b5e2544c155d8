import { Module } from '@nestjs/common';
import { CatalogStatusController } from './catalog-status.controller';

@Module({ controllers: [CatalogStatusController] })
export class AdminModule {}
