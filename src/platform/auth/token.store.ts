import { Injectable } from '@nestjs/common';
import { DataSource, type FindOptionsWhere } from 'typeorm';
import type { Page, PageQuery } from '../../api/listing.js';
import { readPage } from '../database/paging.js';
import { isUnconfirmed } from '../database/restored-dump.js';
import { TokenRecord } from './token.entity.js';

@Injectable()
export class TokenStore {
  constructor(private readonly dataSource: DataSource) {}

  page(where: FindOptionsWhere<TokenRecord>, query: PageQuery): Promise<Page<TokenRecord>> {
    return readPage(this.dataSource.manager.createQueryBuilder(TokenRecord, 'token').where(where), ['name'], query);
  }

  find(digest: Buffer): Promise<TokenRecord | null> {
    return this.dataSource.manager.findOneBy(TokenRecord, { digest });
  }

  isUnconfirmed(digest: Buffer): Promise<boolean> {
    return isUnconfirmed(this.dataSource.manager, digest.toString('hex'));
  }

  async noteUse(digest: Buffer): Promise<void> {
    await this.dataSource.manager.update(TokenRecord, { digest }, { lastUsedAt: new Date() });
  }
}
