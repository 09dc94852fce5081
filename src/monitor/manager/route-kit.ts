/** The parts that every route's declaration repeats. */
import type { OpenAPIHono } from '@hono/zod-openapi';
import * as z from 'zod';
import { Problem, type Role } from '../protocol.js';
import type { Environment, Guards } from './guards.js';
import type { Store } from './store.js';

export interface Api {
  readonly app: OpenAPIHono<Environment>;
  readonly store: Store;
  readonly guards: Guards;
}

export const WATCHERS: readonly Role[] = ['admin', 'viewer'];

export function json<Schema extends z.ZodType>(schema: Schema, description: string) {
  return { description, content: { 'application/json': { schema } } };
}

export function jsonBody<Schema extends z.ZodType>(schema: Schema) {
  return { body: { required: true, content: { 'application/json': { schema } } } };
}

export const PROBLEMS = { default: json(Problem, 'What was wrong') };

/** Guards a route and says so in its description, so that the two cannot disagree. */
export function openTo({ guards }: Api, roles: readonly Role[], maxBytes?: number) {
  return {
    middleware: guards.allow(roles, maxBytes),
    security: [{ token: [] }],
    description: `Roles: ${roles.join(', ')}.`,
  };
}

/** A number in a path or a query, where it arrives as text. An empty one is missing, not 0. */
export function fromText<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((text) => (typeof text === 'string' && text.trim() !== '' ? Number(text) : text), schema);
}
