/** The API for accounts and models. */
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { openBundle, sha256Of } from '../model-bundle.js';
import { Account, Credential, MAX_MODEL_BYTES, ModelNote, ModelVersion, NewAccount, Role } from '../protocol.js';
import { addAccount, listAccounts, removeAccount, renewToken } from './accounts.js';
import { addModel, listModels, makeCurrent, readModel } from './models.js';
import { type Api, fromText, json, jsonBody, openTo, PROBLEMS, WATCHERS } from './route-kit.js';

const BUNDLE = { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } } as const;

export function addAccountRoutes(api: Api): void {
  const { app, store } = api;
  const forAdmin = { ...openTo(api, ['admin']), tags: ['Accounts'] };
  const byId = { params: z.object({ id: z.string() }) };

  app.openapi(
    {
      ...forAdmin,
      method: 'post',
      path: '/v1/accounts',
      summary: 'Register a sensor, user, viewer or administrator',
      request: jsonBody(NewAccount),
      responses: { 201: json(Credential, 'The account and its token'), ...PROBLEMS },
    },
    (context) => context.json(addAccount(store, context.req.valid('json')), 201),
  );
  app.openapi(
    {
      ...forAdmin,
      method: 'get',
      path: '/v1/accounts',
      summary: 'List the accounts',
      responses: { 200: json(z.array(Account), 'The accounts'), ...PROBLEMS },
    },
    (context) => context.json(listAccounts(store), 200),
  );
  app.openapi(
    {
      ...forAdmin,
      method: 'post',
      path: '/v1/accounts/{id}/token',
      summary: "Replace an account's token",
      request: byId,
      responses: { 200: json(Credential, 'The account and its new token'), ...PROBLEMS },
    },
    (context) => context.json(renewToken(store, context.req.valid('param').id), 200),
  );
  app.openapi(
    {
      ...forAdmin,
      method: 'delete',
      path: '/v1/accounts/{id}',
      summary: 'Remove an account, and revoke its grants',
      request: byId,
      responses: { 200: json(Account, 'The removed account'), ...PROBLEMS },
    },
    (context) => context.json(removeAccount(store, context.req.valid('param').id), 200),
  );
  app.openapi(
    {
      ...openTo(api, Role.options),
      tags: ['Accounts'],
      method: 'get',
      path: '/v1/me',
      summary: 'Say whose token this is',
      responses: { 200: json(Account, "The token's account"), ...PROBLEMS },
    },
    (context) => context.json(context.var.account, 200),
  );
}

export function addModelRoutes(api: Api): void {
  const { app, store } = api;
  const tags = ['Models'];

  app.openapi(
    {
      ...openTo(api, ['admin'], MAX_MODEL_BYTES),
      tags,
      method: 'post',
      path: '/v1/models',
      summary: 'Publish a detector, which becomes the current one',
      request: {
        query: z.object({ sha256: ModelVersion.shape.sha256, note: ModelNote.optional() }),
        body: { required: true, content: BUNDLE },
      },
      responses: { 201: json(ModelVersion, 'The new version'), ...PROBLEMS },
    },
    async (context) => {
      const { sha256, note = '' } = context.req.valid('query');
      const bundle = Buffer.from(await context.req.arrayBuffer());
      if (sha256Of(bundle) !== sha256) throw new HTTPException(400, { message: 'the body does not match sha256' });
      // No sensor is handed a model that does not run.
      const detector = await openBundle(bundle).catch((error: Error) => {
        throw new HTTPException(400, { message: error.message });
      });
      await detector.close();
      return context.json(addModel(store, bundle, note), 201);
    },
  );
  app.openapi(
    {
      ...openTo(api, [...WATCHERS, 'sensor']),
      tags,
      method: 'get',
      path: '/v1/models',
      summary: 'List the published detectors',
      responses: { 200: json(z.array(ModelVersion), 'The versions, newest first'), ...PROBLEMS },
    },
    (context) => context.json(listModels(store), 200),
  );
  app.openapi(
    {
      ...openTo(api, ['admin']),
      tags,
      method: 'put',
      path: '/v1/current-model',
      summary: 'Make an earlier version the current one',
      request: jsonBody(z.strictObject({ version: z.int() })),
      responses: { 200: json(ModelVersion, 'The current version'), ...PROBLEMS },
    },
    (context) => context.json(makeCurrent(store, context.req.valid('json').version), 200),
  );
  app.openapi(
    {
      ...openTo(api, ['admin', 'sensor']),
      tags,
      method: 'get',
      path: '/v1/models/{version}',
      summary: 'Download a detector',
      request: { params: z.object({ version: fromText(z.int()) }) },
      responses: { 200: { description: 'The bundle, as it was published', content: BUNDLE }, ...PROBLEMS },
    },
    (context) => {
      const bundle = readModel(store, context.req.valid('param').version);
      return context.body(bundle, 200, { 'Content-Type': 'application/octet-stream' });
    },
  );
}
