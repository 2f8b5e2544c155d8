import { Body, Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Describe, IdParams } from '@trisage/server/http';
import { Database, Settings } from '@trisage/server/platform';
import { Licence } from '../licence/licence';
import {
  DeploymentBody,
  DeploymentState,
  Identity,
  IssuedToken,
  Token,
  TokenBody,
  TokenList,
} from './access.dto';
import { mustAsk, readApprovalRules } from './approval-rules';
import { type Caller, ROLES } from './caller';
import { Deployment } from './deployment';
import { NamedTokens } from './named-tokens';
import { Needs } from './roles';
import { CurrentCaller } from './sign-in';

const MALFORMED = { 400: 'A field is missing or malformed.' };

@ApiTags('Access')
@Controller('api')
export class AccessController {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly deployment: Deployment,
    private readonly tokens: NamedTokens,
    private readonly licence: Licence,
  ) {}

  @Get('me')
  @Needs(...ROLES)
  @Describe('Says who is calling, and what the licence allows', Identity)
  async me(@CurrentCaller() caller: Caller): Promise<Identity> {
    const { name, role, scope, isUser = false } = caller;
    const { mode } = await this.deployment.state();
    return {
      name,
      role,
      teams: scope === 'everything' ? null : [...scope.teams],
      isUser,
      mustAsk: mustAsk(caller, await readApprovalRules(this.database)),
      mode,
      licence: await this.licence.level(),
    };
  }

  @Get('config/deployment')
  @Describe('Shows the deployment mode', DeploymentState)
  async showDeployment(): Promise<DeploymentState> {
    const { mode, tokenHash } = await this.deployment.state();
    const { host, isSetByEnvironment } = this.deployment;
    const restartRequired = mode === 'production' && host !== this.settings.host;
    return {
      mode,
      tokenSet: tokenHash !== null,
      setByEnvironment: isSetByEnvironment,
      host,
      restartRequired,
    };
  }

  @Post('config/deployment')
  @Describe('Sets the deployment mode and the access token, with effect at once', DeploymentState, MALFORMED)
  async changeDeployment(
    @CurrentCaller() caller: Caller,
    @Body() { mode, accessToken }: DeploymentBody,
  ): Promise<DeploymentState> {
    await this.deployment.change(caller, mode, accessToken);
    return this.showDeployment();
  }

  @Get('tokens')
  @Needs('admin')
  @Describe('Lists the named tokens', TokenList)
  async listTokens(): Promise<TokenList> {
    const tokens = await this.tokens.list();
    return { total: tokens.length, tokens };
  }

  @Post('tokens')
  @Describe('Issues a named token', IssuedToken, MALFORMED)
  issue(@CurrentCaller() caller: Caller, @Body() wanted: TokenBody): Promise<IssuedToken> {
    return this.tokens.issue(caller, wanted);
  }

  @Delete('tokens/:id')
  @Describe('Revokes a named token, with effect at once', Token, { 404: 'There is no such token.' })
  revoke(@CurrentCaller() caller: Caller, @Param() { id }: IdParams): Promise<Token> {
    return this.tokens.revoke(caller, id);
  }
}
