import { Injectable } from '@nestjs/common';
import { createHash, randomBytes } from 'node:crypto';
import { ArrayContainedBy, type FindOptionsWhere } from 'typeorm';
import type { Grant, Token, TokenRequest } from '../../api/access.js';
import type { Page, PageQuery } from '../../api/listing.js';
import { Refusal, refuse } from '../../lib/errors.js';
import { durationMs } from '../../lib/time.js';
import { Inventory } from '../database/inventory.js';
import { tokenLock } from '../database/locks.js';
import { mapPage } from '../database/paging.js';
import type { Caller } from './caller.js';
import { TokenRecord } from './token.entity.js';
import { TokenStore } from './token.store.js';

/** Lets a scanner for leaked secrets recognize a token. */
export const TOKEN_PREFIX = 'etcdhub_';
const USE_NOTED_MS = 60_000;

export function digestOf(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

export function grantOf({ role, namespaces, readKeys }: TokenRecord): Grant {
  return { role, namespaces: namespaces ?? undefined, readKeys };
}

function present(record: TokenRecord): Token {
  return {
    name: record.name,
    ...grantOf(record),
    createdBy: record.createdBy,
    creationTime: record.createdAt.toISOString(),
    expiryTime: record.expiresAt.toISOString(),
    lastUseTime: record.lastUsedAt?.toISOString(),
  };
}

/** An admin of some namespaces manages only the tokens that are limited to those namespaces. */
function managedBy(caller: Caller): FindOptionsWhere<TokenRecord> {
  const within = caller.within('admin');
  return within ? { namespaces: ArrayContainedBy(within) } : {};
}

@Injectable()
export class TokensService {
  constructor(
    private readonly store: TokenStore,
    private readonly inventory: Inventory,
  ) {}

  async list(caller: Caller, query: PageQuery): Promise<Page<Token>> {
    return mapPage(await this.store.page(managedBy(caller), query), present);
  }

  /** A caller can grant only the access that it has itself. */
  create(caller: Caller, { name, role, namespaces, readKeys, expiresIn }: TokenRequest): Promise<Token> {
    for (const namespace of namespaces ?? [undefined]) {
      caller.require('admin', namespace);
      if (readKeys) caller.require('keys', namespace);
    }
    const token = TOKEN_PREFIX + randomBytes(32).toString('base64url');
    const record: TokenRecord = {
      name,
      digest: digestOf(token),
      role,
      namespaces: namespaces ?? null,
      readKeys,
      createdBy: caller.name,
      createdAt: new Date(),
      expiresAt: new Date(Date.now() + durationMs(expiresIn)),
      lastUsedAt: null,
    };
    return this.inventory.change([tokenLock(name)], async (manager) => {
      if (await manager.existsBy(TokenRecord, { name }))
        throw refuse('AlreadyExists', [
          { path: 'name', message: 'A token has this name. Revoke it, or choose another.' },
        ]);
      await manager.insert(TokenRecord, record);
      return { ...present(record), token };
    });
  }

  revoke(caller: Caller, name: string): Promise<Token> {
    return this.inventory.change([tokenLock(name)], async (manager) => {
      const record = await manager.findOneBy(TokenRecord, { name, ...managedBy(caller) });
      if (!record) throw new Refusal('NotFound', `There is no token ${name}. List them with etcdhub token list.`);
      await manager.delete(TokenRecord, { name });
      return present(record);
    });
  }

  /** Reads the token's row at every use, so that a revocation holds at once and on every replica. */
  async use(digest: Buffer): Promise<TokenRecord> {
    const record = await this.store.find(digest);
    if (!record) throw new Refusal('Unauthorized', 'The token is not valid. It may have been revoked.');
    if (record.expiresAt <= new Date())
      throw new Refusal('Unauthorized', `The token expired at ${record.expiresAt.toISOString()}. Ask for a new one.`);
    if (await this.store.isUnconfirmed(digest)) {
      const cause = "The token comes from a dump of the hub's database, and may have been revoked since";
      throw new Refusal('Unauthorized', `${cause}. Ask an admin to run: etcdhub dump confirm token ${record.name}`);
    }
    if (Date.now() - +(record.lastUsedAt ?? 0) > USE_NOTED_MS) await this.store.noteUse(digest);
    return record;
  }
}
