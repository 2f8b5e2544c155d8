import { Controller, Get, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { RequiresReadKey } from '@trisage/intel/access';
import { Describe } from '@trisage/server/http';
import type { FastifyReply } from 'fastify';
import { BoardPublisher } from './board-publisher';
import { Board } from './board.dto';

@ApiTags('Board')
@Controller('v1/board')
export class BoardController {
  constructor(private readonly publisher: BoardPublisher) {}

  @Get()
  @RequiresReadKey({ sessions: true })
  @Describe('Splits the catalog across the bands, and ranks the ACT band', Board, {
    404: 'The first sync has not finished.',
  })
  async show(@Res() reply: FastifyReply): Promise<void> {
    const json = await this.publisher.json();
    void reply.type('application/json; charset=utf-8').send(json);
  }
}
