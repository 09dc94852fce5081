/** The manager's HTTP application: the API, its OpenAPI description and the web page. */
import { OpenAPIHono } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import manifest from '../../../package.json' with { type: 'json' };
import { addPageRoutes } from '../page/routes.js';
import { describeProblems } from '../protocol.js';
import { addAccountRoutes, addModelRoutes } from './admin-routes.js';
import { type Environment, Guards } from './guards.js';
import { addGrantRoutes, addMapRoutes } from './spectrum-routes.js';
import type { Store } from './store.js';

export function createApp(store: Store, rateLimit: number, log: (line: string) => void): OpenAPIHono<Environment> {
  const app = new OpenAPIHono<Environment>({
    defaultHook: (result) => {
      if (!result.success) throw new HTTPException(400, { message: describeProblems(result.error) });
    },
  });
  app.use(
    secureHeaders({
      // It would bind every other service on this host name to HTTPS too.
      strictTransportSecurity: false,
      // The page carries the rest of its policy itself.
      contentSecurityPolicy: { frameAncestors: ["'none'"] },
    }),
    (context, next) => {
      context.header('Cache-Control', 'no-store');
      return next();
    },
  );
  app.notFound((context) => context.json({ error: 'there is no such route; /openapi.json lists them' }, 404));
  app.onError((error, context) => {
    if (error instanceof HTTPException) return context.json({ error: error.message }, error.status);
    log(`${context.req.method} ${JSON.stringify(context.req.path)} failed: ${error.message}`);
    return context.json({ error: 'the manager failed; its log says why' }, 500);
  });

  const api = { app, store, guards: new Guards(store, rateLimit) };
  for (const addRoutes of [addAccountRoutes, addModelRoutes, addMapRoutes, addGrantRoutes, addPageRoutes])
    addRoutes(api);

  app.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  const info = { title: 'sig2text spectrum manager', version: manifest.version };
  let description: object | undefined;
  app.get('/openapi.json', api.guards.open(), (context) => {
    description ??= app.getOpenAPI31Document({ openapi: '3.1.0', info });
    return context.json(description);
  });
  return app;
}
