import { z } from 'zod';
import type { Translation } from '../../api/foreign.js';
import type { KindName } from '../../api/kinds.js';
import { API_GROUP, API_VERSION, LAST_APPLIED } from '../../api/metadata.js';
import { parseWith, withoutNulls } from '../../api/validation.js';
import { invalid, type FieldProblem } from '../../lib/errors.js';
import {
  isEmpty,
  isObject,
  mergePatch,
  nestedIn,
  parseJson,
  sameJson,
  valueAt,
  type JsonObject,
} from '../../lib/json.js';

const ANNOTATIONS = 'metadata.annotations.';

/** Lets a hub that has lost its database tell what it made for the cluster, such as Secrets. */
export const OPTIONS_ANNOTATION = 'etcdhub.dev/provider-options';

/** The labels and annotations that a hub puts on the objects that it owns. */
const HUB_KEY = /^etcdhub\.dev\/(cluster|cluster-uid|namespace|applied|provider-options|mark|default-requests)$/;

function segmentsOf(path: string): string[] {
  return path.startsWith(ANNOTATIONS) ? ['metadata', 'annotations', path.slice(ANNOTATIONS.length)] : path.split('.');
}

function withoutHubKeys(entries: unknown): unknown {
  if (!isObject(entries)) return entries;
  const kept = Object.entries(entries).filter(
    ([key, value]) =>
      !HUB_KEY.test(key) && key !== LAST_APPLIED && !(key === 'app.kubernetes.io/managed-by' && value === 'etcdhub'),
  );
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** Copies fields from a foreign manifest to the hub's form, and warns of each spec field that was not handled. */
export class Translator {
  private readonly source: unknown;
  private manifest: unknown;
  private readonly handled = new Set<string>();
  private readonly sources = new Map<string, string>();
  private readonly warnings: FieldProblem[] = [];

  constructor(source: JsonObject, kind: KindName = 'EtcdCluster') {
    this.source = withoutNulls(source);
    const { name, namespace, labels, annotations } = isObject(source.metadata) ? source.metadata : {};
    const metadata = { name, namespace, labels: withoutHubKeys(labels), annotations: withoutHubKeys(annotations) };
    this.manifest = withoutNulls({ apiVersion: API_VERSION, kind, metadata, spec: {} });
    // A backup or restore that has ended must not run again.
    const phase = valueAt(source, ['status', 'phase']);
    if (kind === 'EtcdBackup' || kind === 'EtcdRestore') this.set('status.phase', phase ?? undefined);
  }

  /** Reads a field, and marks it as handled. Returns `undefined` for an empty value. */
  read<T>(path: string, schema: z.ZodType<T>): T | undefined {
    this.handled.add(path);
    const segments = segmentsOf(path);
    const value = valueAt(this.source, segments);
    return isEmpty(value) ? undefined : parseWith(schema, value, segments);
  }

  /** Whether the source has the field at all, even empty. */
  has(path: string): boolean {
    return valueAt(this.source, segmentsOf(path)) !== undefined;
  }

  /** A `null` value removes the field. */
  set(path: string, value: unknown, source?: string): void {
    if (source) this.sources.set(path, source);
    if (value === null || !isEmpty(value)) this.manifest = mergePatch(this.manifest, nestedIn(segmentsOf(path), value));
  }

  /** Carries a field over as it is. The hub's own schema checks it later. */
  move(from: string, to: string): void {
    this.handled.add(from);
    this.set(to, valueAt(this.source, segmentsOf(from)), from);
  }

  /** Carries over one of the hub's own annotations, which stands in for a field that the source lacks. */
  moveAnnotation(key: string, to: string, schema: z.ZodType = z.string()): void {
    const from = `${ANNOTATIONS}${API_GROUP}/${key}`;
    const value = this.read(from, schema);
    if (value === undefined) return;
    this.set(to, value, from);
    this.set(from, null);
  }

  /** Carries over several fields that keep their names. */
  moveAll(from: string, to: string, fields: string[]): void {
    for (const field of fields) this.move(`${from}.${field}`, `${to}.${field}`);
  }

  /** Marks a field as handled without copying it. Warns only if `message` is given and the field is set. */
  drop(path: string, message?: string): void {
    this.handled.add(path);
    const value = valueAt(this.source, segmentsOf(path));
    if (message && !isEmpty(value) && value !== false) this.warn(path, message);
  }

  warn(path: string, message: string): void {
    this.warnings.push({ path, message });
  }

  finish(): Translation {
    const left = this.unhandled(valueAt(this.source, ['spec']), 'spec');
    const message = 'The hub has no such setting, so it does not carry over.';
    return {
      manifest: this.manifest as Translation['manifest'],
      warnings: [...this.warnings, ...left.map((path) => ({ path, message }))],
      sourceOf: (path) => this.sourceOf(path),
    };
  }

  private unhandled(value: unknown, path: string): string[] {
    if (this.handled.has(path) || isEmpty(value) || value === false || value === 0) return [];
    const partly = [...this.handled].some((one) => one.startsWith(`${path}.`));
    if (!partly || !isObject(value)) return [path];
    return Object.entries(value).flatMap(([key, nested]) => this.unhandled(nested, `${path}.${key}`));
  }

  private sourceOf(path: string): string {
    for (const [target, source] of this.sources) {
      const rest = path.slice(target.length);
      if (!path.startsWith(target) || !/^([.[]|$)/.test(rest)) continue;
      return typeof valueAt(this.source, segmentsOf(source)) === 'object' ? source + rest : source;
    }
    return path;
  }
}

/** Carries `spec.version` over. The hub has no default, so the operator's is written out. */
export function moveVersion(translator: Translator, operatorDefault?: string): void {
  const version = translator.read('spec.version', z.string());
  translator.set('spec.version', version?.replace(/^v/, '') ?? operatorDefault);
  if (version || !operatorDefault) return;
  translator.warn('spec.version', `Is not set. ${operatorDefault}, the operator's default, is assumed: check it.`);
}

/** Where a hub has recorded `providerOptions` on the resource, those count, and not what the other fields suggest. */
export function moveRecordedOptions(translator: Translator): void {
  const recorded = parseJson(translator.read(ANNOTATIONS + OPTIONS_ANNOTATION, z.string()) ?? '');
  if (!isObject(recorded)) return;
  translator.set('spec.providerOptions', null);
  translator.set('spec.providerOptions', recorded);
}

/** Makes `spec.args` of an operator's fields. A flag without a value is left out. */
export function setFlags(translator: Translator, values: Record<string, string | number | bigint | undefined>): void {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  translator.set(
    'spec.args',
    given.map(([flag, value]) => `--${flag}=${value}`),
  );
}

/** The hub has no cluster of no members. */
export function moveReplicas(translator: Translator, operatorDefault?: number): void {
  const replicas = translator.read('spec.replicas', z.int()) ?? operatorDefault;
  if (replicas === 0) throw invalid('spec.replicas', 'Is 0, so nothing runs. Scale the cluster up first.');
  translator.set('spec.size', replicas, 'spec.replicas');
}

export const NO_VOLUMES =
  'Is not set, so the members keep their data in their pods. ' +
  'The hub gives each member of a new cluster a volume claim. An adopted cluster stays as it is.';

/** Carries a PersistentVolumeClaim's spec over to `spec.storage`. */
export function moveVolumeClaim(translator: Translator, path: string): void {
  if (!translator.has(path)) return translator.warn(path, NO_VOLUMES);
  translator.move(`${path}.resources.requests.storage`, 'spec.storage.size');
  translator.move(`${path}.storageClassName`, 'spec.storage.storageClassName');
  for (const [field, usual] of Object.entries({ accessModes: ['ReadWriteOnce'], volumeMode: 'Filesystem' })) {
    if (sameJson(translator.read(`${path}.${field}`, z.unknown()) ?? usual, usual)) continue;
    translator.warn(`${path}.${field}`, `Does not carry over: the hub asks for ${String(usual)}.`);
  }
}
