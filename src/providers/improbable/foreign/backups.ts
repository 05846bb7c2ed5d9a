import { z } from 'zod';
import type { Translation } from '../../../api/foreign.js';
import { invalid } from '../../../lib/errors.js';
import { valueAt, type JsonObject } from '../../../lib/json.js';
import { quote } from '../../../lib/words.js';
import { Translator } from '../../operator-kit/translator.js';
import { fromImprobable } from './cluster.js';

const URL_SETTINGS = ['endpoint', 'region', 'disableSSL', 's3ForcePathStyle'];

/** The operator's proxy takes an S3 server's address from the URL's query. The hub has fields for it, under `to`. */
function moveUrl(translator: Translator, from: string, to: string, field: string): void {
  const [url, query] = translator.read(from, z.string())?.split(/\?(.*)/s) ?? [];
  translator.set(`${to}.${field}`, url, from);
  const settings = new URLSearchParams(query);
  const unknown = [...settings.keys()].find((name) => !URL_SETTINGS.includes(name));
  if (unknown) {
    const message = `The hub does not know the setting ${quote(unknown)}. It knows ${URL_SETTINGS.join(', ')}.`;
    throw invalid(from, message);
  }
  const isOn = (name: string): boolean => /^(1|t|true)$/i.test(settings.get(name) ?? '');
  const endpoint = settings.get('endpoint');
  if (endpoint) {
    const scheme = endpoint.includes('://') ? '' : `http${isOn('disableSSL') ? '' : 's'}://`;
    translator.set(`${to}.endpoint`, scheme + endpoint, from);
    translator.set(`${to}.forcePathStyle`, isOn('s3ForcePathStyle'), from);
  }
  translator.set(`${to}.region`, settings.get('region') ?? undefined, from);
  // The proxy holds the operator's credentials, so the manifest names none.
  translator.moveAnnotation('secret', `${to}.secretRef.name`);
}

function moveBackupSpec(translator: Translator, path: string): void {
  translator.move(`${path}.source.clusterURL`, `${path}.source.clusterURL`);
  const destination = `${path}.destination`;
  // The operator's own samples spell it objectURL.
  const spelling = translator.has(`${destination}.objectURLTemplate`) ? 'objectURLTemplate' : 'objectURL';
  moveUrl(translator, `${destination}.${spelling}`, destination, 'objectURLTemplate');
}

export function fromImprobableBackup(source: JsonObject): Translation {
  const translator = new Translator(source, 'EtcdBackup');
  moveBackupSpec(translator, 'spec');
  return translator.finish();
}

export function fromImprobableSchedule(source: JsonObject): Translation {
  const translator = new Translator(source, 'EtcdBackupSchedule');
  const written = translator.read('spec.schedule', z.string().max(300));
  const [, timeZone, schedule = written] = /^(?:CRON_)?TZ=(\S+) +(.*)$/.exec(written ?? '') ?? [];
  translator.set('spec.schedule', schedule);
  translator.set('spec.timeZone', timeZone, 'spec.schedule');
  moveBackupSpec(translator, 'spec.backupTemplate');
  return translator.finish();
}

export function fromImprobableRestore(source: JsonObject): Translation {
  const template = 'spec.clusterTemplate';
  const cluster = fromImprobable({ spec: valueAt(source, ['spec', 'clusterTemplate', 'spec']) });
  const translator = new Translator(source, 'EtcdRestore');
  moveUrl(translator, 'spec.source.objectURL', 'spec.source', 'objectURL');
  translator.move(`${template}.clusterName`, `${template}.clusterName`);
  translator.drop(`${template}.spec`);
  translator.set(`${template}.spec`, cluster.manifest.spec);
  translator.moveAnnotation('context', `${template}.spec.context`);
  for (const { path, message } of cluster.warnings) translator.warn(`${template}.${path}`, message);
  const translation = translator.finish();
  const sourceOf = (path: string): string =>
    path.startsWith(`${template}.spec.`) && !path.endsWith('.context')
      ? `${template}.${cluster.sourceOf(path.slice(template.length + 1))}`
      : translation.sourceOf(path);
  return { ...translation, sourceOf };
}
