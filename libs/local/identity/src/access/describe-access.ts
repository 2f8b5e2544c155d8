import type { OpenAPIObject } from '@nestjs/swagger';
import { SESSION_COOKIE } from '../users/user-sessions';
import { usualRoles } from './roles';
import { isGuarded } from './sign-in';

/** Adds the token, the role and their refusals to every guarded route of the document. */
export function describeAccess({ paths, components = {} }: OpenAPIObject): void {
  const description = 'Needed in production mode only.';
  components.securitySchemes = {
    bearer: { type: 'http', scheme: 'bearer', description },
    header: { type: 'apiKey', in: 'header', name: 'X-Access-Token', description },
    session: { type: 'apiKey', in: 'cookie', name: SESSION_COOKIE, description: 'What signing in sets.' },
  };
  for (const [, item] of Object.entries(paths).filter(([path]) => isGuarded(path))) {
    for (const method of ['get', 'post', 'put', 'delete'] as const) {
      const operation = item[method];
      if (!operation) continue;
      Object.assign(operation, {
        'x-roles': usualRoles(method),
        ...operation,
        security: [{ bearer: [] }, { header: [] }, { session: [] }],
      });
      operation.responses['401'] = { description: 'AUTH_REQUIRED: the token is missing or wrong.' };
      operation.responses['403'] ??= {
        description: "The token's role is not enough, or local mode refuses the caller.",
      };
      operation.responses['429'] ??= { description: 'Too many wrong tokens came from this address.' };
      if (method === 'post') operation.responses['413'] ??= { description: 'The body is over 10 MB.' };
    }
  }
}
