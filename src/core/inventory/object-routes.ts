import { Delete, Get, HttpCode, Inject, Patch, Post, Put, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { EntityManager } from 'typeorm';
import type { z } from 'zod';
import { KINDS, type DeclaredKindName } from '../../api/kinds.js';
import { listQuerySchema, type ListQuery, type Page } from '../../api/listing.js';
import type { ObjectName } from '../../api/metadata.js';
import { CurrentCaller, Needs, NeedsSomewhere } from '../../platform/auth/access.guard.js';
import { Audited } from '../../platform/auth/audit.interceptor.js';
import type { Caller } from '../../platform/auth/caller.js';
import { Inventory } from '../../platform/database/inventory.js';
import { Documented } from '../../platform/http/api-docs.js';
import { Path, QueryOf, writeQuerySchema, type WriteQuery } from '../../platform/http/request-input.js';
import { CurrentWrite, ObjectWriter, type WritableKind, type WriteRequest } from './object-writer.js';

export interface RoutedKind<Kind extends DeclaredKindName> extends WritableKind<Kind, unknown> {
  list(query: ListQuery & { namespace?: string }): Promise<Page<unknown>>;
  delete(manager: EntityManager, name: ObjectName, query: object): Promise<unknown>;
}

interface RouteOptions {
  /** The kind's name in the routes' summaries, such as "backup". */
  noun: string;
  /** The summary of the DELETE route. */
  deleting: string;
  listQuery?: z.ZodObject;
  deleteQuery?: z.ZodObject;
}

export function objectRoutePath(kind: DeclaredKindName): string {
  return `namespaces/:namespace/${KINDS[kind].plural}/:name`;
}

/** The base of a controller at `api/v1`, with the routes that every declared kind has. */
export function objectRoutes<Kind extends DeclaredKindName>(
  kind: Kind,
  { noun, deleting, listQuery = listQuerySchema, deleteQuery = writeQuerySchema }: RouteOptions,
): new (service: RoutedKind<Kind>) => { readonly inventory: Inventory } {
  const one = objectRoutePath(kind);
  const many = one.replace(/\/:name$/, '');
  const list = { query: listQuery, lists: kind };
  const write = { query: writeQuerySchema, body: `${kind}Manifest`, returns: kind } as const;

  class ObjectRoutes {
    @Inject(ObjectWriter) private readonly writes!: ObjectWriter;
    @Inject(Inventory) readonly inventory!: Inventory;

    constructor(private readonly service: RoutedKind<Kind>) {}

    @Get(KINDS[kind].plural)
    @NeedsSomewhere('viewer')
    @Documented(`List every ${noun}`, list)
    all(@CurrentCaller() caller: Caller, @QueryOf(listQuery) query: ListQuery): Promise<Page<unknown>> {
      return this.service.list({ ...query, within: caller.within('viewer') });
    }

    @Get(many)
    @Needs('viewer')
    @Documented(`List a namespace's ${noun}s`, list)
    list(@Path() { namespace }: ObjectName, @QueryOf(listQuery) query: ListQuery): Promise<Page<unknown>> {
      return this.service.list({ ...query, namespace });
    }

    @Post(many)
    @Needs('operator')
    @Documented(`Create a ${noun}`, { ...write, statuses: [201] })
    create(@CurrentWrite() request: WriteRequest, @Res({ passthrough: true }) reply: FastifyReply): Promise<unknown> {
      return this.writes.put(this.service, request, reply);
    }

    @Get(one)
    @Needs('viewer')
    @Documented(`Get a ${noun}`, { returns: kind })
    get(@Path() path: ObjectName): Promise<unknown> {
      return this.service.get(path);
    }

    @Put(one)
    @Needs('operator')
    @Documented(`Create or replace a ${noun}`, { ...write, statuses: [200, 201] })
    replace(@CurrentWrite() request: WriteRequest, @Res({ passthrough: true }) reply: FastifyReply): Promise<unknown> {
      return this.writes.put(this.service, request, reply);
    }

    @Patch(one)
    @Needs('operator')
    @Documented(`Change part of a ${noun}`, { ...write, body: 'MergePatch' })
    patch(@CurrentWrite() request: WriteRequest<ObjectName>): Promise<unknown> {
      return this.writes.patch(this.service, request);
    }

    @Delete(one)
    @Needs('operator')
    @Audited('delete', kind)
    @HttpCode(202)
    @Documented(deleting, { query: deleteQuery, statuses: [202], returns: kind })
    delete(@Path() path: ObjectName, @QueryOf(deleteQuery) query: WriteQuery): Promise<unknown> {
      return this.inventory.change(path, (manager) => this.service.delete(manager, path, query), query);
    }
  }
  return ObjectRoutes;
}
