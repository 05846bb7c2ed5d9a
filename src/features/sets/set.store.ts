import { Injectable } from '@nestjs/common';
import { DeclaredStore } from '../../core/inventory/declared.store.js';
import { SetRecord } from './set.entity.js';

@Injectable()
export class SetStore extends DeclaredStore<SetRecord> {
  constructor() {
    super('EtcdClusterSet', SetRecord);
  }

  /** Has the set's resource show how its clusters are doing, without starting another pass over the set. */
  announceStatus({ uid, namespace, name }: SetRecord): Promise<void> {
    return this.changes.publish(this.manager, { topic: 'set', uid, namespace, name, statusOnly: true });
  }
}
