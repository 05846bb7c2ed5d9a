import { z } from 'zod';
import type { Translation } from '../../../api/foreign.js';
import { parseWith, withoutNulls } from '../../../api/validation.js';
import { invalid } from '../../../lib/errors.js';
import { valueAt, type JsonObject } from '../../../lib/json.js';
import { backupSettingsSchema, periodicTemplateOf, storeOf, timeoutOf } from '../../operator-kit/backup-settings.js';
import { Translator } from '../../operator-kit/translator.js';

/** Carries the store over to the fields below `to`, and returns the URL of its path. */
function moveStore(
  translator: Translator,
  source: JsonObject,
  typeField: string,
  to: string,
): { path: string; from: string } {
  const storageType = parseWith(z.string(), translator.read(`spec.${typeField}`, z.string()), ['spec', typeField]);
  const store = storeOf(
    parseWith(backupSettingsSchema, { ...(withoutNulls(source.spec) as object), storageType }, ['spec']),
  );
  const from = `spec.${storageType.toLowerCase()}`;
  if (typeof store === 'string') throw invalid(`spec.${typeField}`, store);
  translator.drop(from);
  for (const [field, value] of Object.entries(store.access)) translator.set(`${to}.${field}`, value, from);
  if (store.remark) translator.warn(from, store.remark);
  return { path: store.path, from: `${from}.path` };
}

/** One that has ended must not run again. */
function moveOutcome(translator: Translator, { status }: JsonObject): void {
  const hasFailed = valueAt(status, ['Reason']) ?? valueAt(status, ['reason']);
  translator.set('status.phase', valueAt(status, ['succeeded']) ? 'Completed' : hasFailed ? 'Failed' : undefined);
}

/** An EtcdBackup with an interval becomes a schedule. */
export function fromCoreosBackup(source: JsonObject): Translation {
  const { backupPolicy } = parseWith(
    backupSettingsSchema.pick({ backupPolicy: true }),
    withoutNulls(source.spec ?? {}),
    ['spec'],
  );
  const seconds = backupPolicy?.backupIntervalInSecond;
  const translator = new Translator(source, seconds ? 'EtcdBackupSchedule' : 'EtcdBackup');
  const backup = seconds ? 'spec.backupTemplate' : 'spec';
  const [endpoint] = parseWith(z.array(z.string()).min(1), translator.read('spec.etcdEndpoints', z.unknown()), [
    'spec',
    'etcdEndpoints',
  ]);
  const hasTls = translator.has('spec.clientTLSSecret');
  const clusterURL = endpoint?.includes('://') ? endpoint : `${hasTls ? 'https' : 'http'}://${endpoint}`;
  translator.set(`${backup}.source.clusterURL`, clusterURL, 'spec.etcdEndpoints');
  translator.drop(
    'spec.clientTLSSecret',
    'The hub uses the certificate of the EtcdCluster that has this address. Adopt or import that cluster first.',
  );
  const { path, from } = moveStore(translator, source, 'storageType', `${backup}.destination`);
  translator.set(`${backup}.destination.objectURLTemplate`, seconds ? periodicTemplateOf(path) : path, from);
  translator.drop('spec.backupPolicy');
  translator.set(`${backup}.timeout`, timeoutOf(backupPolicy), 'spec.backupPolicy.timeoutInSecond');
  if (!seconds) {
    moveOutcome(translator, source);
    return translator.finish();
  }
  translator.set('spec.schedule', `@every ${seconds}s`, 'spec.backupPolicy.backupIntervalInSecond');
  translator.set('spec.retention.keep', backupPolicy.maxBackups || undefined, 'spec.backupPolicy.maxBackups');
  if (backupPolicy.maxBackups)
    translator.warn(
      'spec.backupPolicy.maxBackups',
      "Counts only the hub's backups. The operator's stay until you delete them.",
    );
  return translator.finish();
}

/** The operator takes the new cluster's spec from the one that it replaces, so the manifest has none. */
export function fromCoreosRestore(source: JsonObject): Translation {
  const translator = new Translator(source, 'EtcdRestore');
  const { path, from } = moveStore(translator, source, 'backupStorageType', 'spec.source');
  translator.set('spec.source.objectURL', path, from);
  translator.move('spec.etcdCluster.name', 'spec.clusterTemplate.clusterName');
  translator.set('spec.clusterTemplate.spec.provider', 'native');
  translator.moveAnnotation('context', 'spec.clusterTemplate.spec.context');
  translator.moveAnnotation('version', 'spec.clusterTemplate.spec.version');
  const version = translator.has('metadata.annotations.etcdhub.dev/version')
    ? ''
    : ' Add its version to spec.clusterTemplate.spec.';
  translator.warn(
    'spec.etcdCluster',
    `The hub restores into a new native cluster, with TLS and 3 members, and never replaces one that exists.${version}`,
  );
  moveOutcome(translator, source);
  return translator.finish();
}
