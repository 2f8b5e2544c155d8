import { Module } from '@nestjs/common';
import { CvesController } from './cves.controller';

@Module({ controllers: [CvesController] })
export class CvesModule {}
