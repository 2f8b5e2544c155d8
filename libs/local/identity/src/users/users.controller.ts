import { Body, Controller, Get, Param, Post, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Describe, IdParams } from '@trisage/server/http';
import type { FastifyRequest } from 'fastify';
import type { Caller } from '../access/caller';
import { Needs } from '../access/roles';
import { CurrentCaller } from '../access/sign-in';
import { type Invitation, Passwords } from './passwords';
import { UserSessions } from './user-sessions';
import { Users } from './users';
import { InvitedUser, NewUserBody, toUser, User, UserList, UserUpdateBody } from './users.dto';

const MALFORMED = { 400: 'A field is missing or malformed.' };
const REFUSALS = { ...MALFORMED, 404: 'There is no such user.' };

@ApiTags('Access')
@Controller('api/users')
export class UsersController {
  constructor(
    private readonly users: Users,
    private readonly passwords: Passwords,
    private readonly sessions: UserSessions,
  ) {}

  @Get()
  @Needs('admin')
  @Describe('Lists the users', UserList)
  async list(): Promise<UserList> {
    const users = await this.users.list();
    return { total: users.length, users: users.map(toUser) };
  }

  @Post()
  @Describe('Adds a user, and gives the link at which they choose a password', InvitedUser, MALFORMED)
  async invite(
    @CurrentCaller() caller: Caller,
    @Body() { name, email, role, teams = null }: NewUserBody,
    @Req() request: FastifyRequest,
  ): Promise<InvitedUser> {
    return this.toAnswer(await this.passwords.invite(caller, { name, email, role, teams }), request);
  }

  @Post(':id')
  @Describe("Changes a user's role or teams, or disables them, with effect at once", User, REFUSALS)
  async update(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Body() update: UserUpdateBody,
  ): Promise<User> {
    return toUser(await this.users.update(caller, id, update));
  }

  @Post(':id/invitation')
  @Describe('Gives a new link at which the user chooses a password', InvitedUser, REFUSALS)
  async inviteAgain(
    @CurrentCaller() caller: Caller,
    @Param() { id }: IdParams,
    @Req() request: FastifyRequest,
  ): Promise<InvitedUser> {
    return this.toAnswer(await this.passwords.inviteAgain(caller, id), request);
  }

  /** The token is in the fragment, which reaches no proxy's log. */
  private toAnswer({ user, token }: Invitation, request: FastifyRequest): InvitedUser {
    return { ...toUser(user), invitationUrl: `${this.sessions.consoleUrlOf(request)}/invitation#${token}` };
  }
}
