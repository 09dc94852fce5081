/** The API for reports, the map and grants. */
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import {
  Availability,
  Channel,
  EnvironmentMap,
  Grant,
  GrantRequest,
  Lease,
  Place,
  Receipt,
  ReportBatch,
  Sensor,
  Timeline,
} from '../protocol.js';
import { mapOf, timelineOf } from './environment-map.js';
import { availabilityOf, evidenceNow } from './evidence.js';
import { listGrants, readGrant, requestGrant, withdrawGrant } from './grants.js';
import { currentModel } from './models.js';
import { listSensors, takeReports } from './reports.js';
import { type Api, fromText, json, jsonBody, openTo, PROBLEMS, WATCHERS } from './route-kit.js';

/** A request reads each second of each channel, and no report is taken meanwhile, so its span is bounded. */
const MAX_TIMELINE_S = 86_400;
const count = (most: number, usual: number) => fromText(z.int().min(1).max(most)).default(usual);
export const MOMENT = fromText(Grant.shape.requestedAt).optional().describe('In ms since 1970; the default is now');
export const CHANNEL_QUERY = { lowHz: fromText(Channel.shape.lowHz), highHz: fromText(Channel.shape.highHz) };

function checkOrder({ lowHz, highHz }: Channel): void {
  if (lowHz >= highHz) throw new HTTPException(400, { message: 'highHz: must be above lowHz' });
}

export function addMapRoutes(api: Api): void {
  const { app, store } = api;
  const forWatchers = { ...openTo(api, WATCHERS), tags: ['Map'], method: 'get' as const };

  app.openapi(
    {
      ...openTo(api, ['sensor']),
      tags: ['Map'],
      method: 'post',
      path: '/v1/reports',
      summary: 'Deliver reports; they and the revocations that they cause are on disk before the answer',
      request: jsonBody(ReportBatch),
      responses: { 200: json(Receipt, 'Every report is now held'), ...PROBLEMS },
    },
    (context) => {
      const batch = context.req.valid('json');
      const stored = takeReports(store, context.var.account, batch);
      return context.json({ stored, repeated: batch.reports.length - stored, model: currentModel(store) }, 200);
    },
  );
  app.openapi(
    {
      ...forWatchers,
      path: '/v1/sensors',
      summary: 'List the sensors, each with its last report',
      responses: { 200: json(z.array(Sensor), 'The sensors'), ...PROBLEMS },
    },
    (context) => context.json(listSensors(store, store.now()), 200),
  );
  app.openapi(
    {
      ...forWatchers,
      path: '/v1/map',
      summary: "Map one channel's status and power at a moment",
      request: { query: z.object({ ...CHANNEL_QUERY, at: MOMENT, size: count(128, 48) }) },
      responses: { 200: json(EnvironmentMap, 'The map, with `size` cells along its longer side'), ...PROBLEMS },
    },
    (context) => {
      const { at, size, ...channel } = context.req.valid('query');
      checkOrder(channel);
      return context.json(mapOf(store, channel, at, size), 200);
    },
  );
  app.openapi(
    {
      ...forWatchers,
      path: '/v1/timeline',
      summary: "List every channel's power, detections and closures over time",
      request: { query: z.object({ to: MOMENT, spanS: count(MAX_TIMELINE_S, 120), slots: count(1000, 120) }) },
      responses: { 200: json(Timeline, 'The timeline'), ...PROBLEMS },
    },
    (context) => {
      const { to = store.now(), spanS, slots } = context.req.valid('query');
      const slotS = Math.ceil(spanS / slots);
      return context.json(timelineOf(store, to, 1000 * slotS, Math.ceil(spanS / slotS)), 200);
    },
  );
  const placeQuery = { latitude: fromText(Place.shape.latitude), longitude: fromText(Place.shape.longitude) };
  app.openapi(
    {
      ...forWatchers,
      ...openTo(api, [...WATCHERS, 'user']),
      path: '/v1/availability',
      summary: 'Say whether a channel is clear at a place now',
      request: { query: z.object({ ...placeQuery, ...CHANNEL_QUERY }) },
      responses: { 200: json(Availability, 'Its status'), ...PROBLEMS },
    },
    (context) => {
      const spot = context.req.valid('query');
      checkOrder(spot);
      return context.json(availabilityOf(evidenceNow(store, spot), spot), 200);
    },
  );
}

export function addGrantRoutes(api: Api): void {
  const { app, store } = api;
  const tags = ['Grants'];
  const byId = { params: z.object({ id: fromText(z.int()) }) };
  const page = { state: Grant.shape.state.optional(), before: fromText(z.int()).optional(), limit: count(1000, 100) };

  app.openapi(
    {
      ...openTo(api, ['user']),
      tags,
      method: 'post',
      path: '/v1/grants',
      summary: 'Ask to transmit on a channel at a place',
      request: jsonBody(GrantRequest),
      responses: { 200: json(Lease, 'The decision: `state` is `granted` or `denied`'), ...PROBLEMS },
    },
    (context) => context.json(requestGrant(store, context.var.account, context.req.valid('json')), 200),
  );
  app.openapi(
    {
      ...openTo(api, [...WATCHERS, 'user']),
      tags,
      method: 'get',
      path: '/v1/grants',
      summary: 'List grants, newest first, with ids below `before`; a user sees only its own',
      request: { query: z.object(page) },
      responses: { 200: json(z.array(Grant), 'The grants'), ...PROBLEMS },
    },
    (context) => context.json(listGrants(store, context.var.account, context.req.valid('query')), 200),
  );
  app.openapi(
    {
      ...openTo(api, [...WATCHERS, 'user']),
      tags,
      method: 'get',
      path: '/v1/grants/{id}',
      summary: 'Read a grant, which its holder must keep doing while it transmits',
      request: byId,
      responses: { 200: json(Lease, 'The grant'), ...PROBLEMS },
    },
    (context) => context.json(readGrant(store, context.var.account, context.req.valid('param').id), 200),
  );
  app.openapi(
    {
      ...openTo(api, ['admin', 'user']),
      tags,
      method: 'delete',
      path: '/v1/grants/{id}',
      summary: "Release one's own grant or, as an administrator, revoke anyone's",
      request: byId,
      responses: { 200: json(Lease, 'The ended grant'), ...PROBLEMS },
    },
    (context) => context.json(withdrawGrant(store, context.var.account, context.req.valid('param').id), 200),
  );
}
