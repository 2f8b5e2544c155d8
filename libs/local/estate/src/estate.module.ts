import { Module } from '@nestjs/common';
import { Estate } from './estate';

@Module({ providers: [Estate], exports: [Estate] })
export class EstateModule {}
