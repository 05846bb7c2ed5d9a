import { Injectable } from '@nestjs/common';
import { DeclaredStore } from '../../../core/inventory/declared.store.js';
import { PolicyRecord } from './policy.entity.js';

@Injectable()
export class PolicyStore extends DeclaredStore<PolicyRecord> {
  constructor() {
    super('EtcdBackupPolicy', PolicyRecord);
  }
}
