import { Module } from '@nestjs/common';
import { CveDetails } from './cve-details';
import { CvesController } from './cves.controller';

@Module({ controllers: [CvesController], providers: [CveDetails] })
export class CvesModule {}
