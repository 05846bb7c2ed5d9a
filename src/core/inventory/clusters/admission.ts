import type { ClusterSpec } from '../../../api/cluster.js';
import { QUOTA_FLAG, quotaOf } from '../../../api/quota.js';
import { findProblems } from '../../../api/validation.js';
import { misreadingOfSchedule, misreadingOfTimeZone } from '../../../lib/cron.js';
import { problemIf, refuse, type FieldProblem } from '../../../lib/errors.js';
import { isObject, mergePatch, nestedIn, sameJson, valueAt } from '../../../lib/json.js';
import { formatBytes } from '../../../lib/words.js';
import type { RunningCluster } from '../../contract/admission.js';
import type { ClusterProvider, Declaration } from '../../contract/provider.js';

/** The engine honours these for every provider. */
const COMMON_FIELDS = [
  'provider',
  'context',
  'deletionPolicy',
  'finalBackup',
  'paused',
  'maintenance.window',
  'maintenance.defragment',
  'inspections',
];

function isBlank(value: unknown): boolean {
  return value === undefined || value === false || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
}

function unsupportedFields(value: object, supported: string[], parent = ''): string[] {
  return Object.entries(value).flatMap(([key, nested]) => {
    const path = parent + key;
    // An empty networkPolicy closes the cluster to everyone.
    if (supported.includes(path) || (isBlank(nested) && (path !== 'networkPolicy' || !nested))) return [];
    const partly = isObject(nested) && supported.some((field) => field.startsWith(`${path}.`));
    return partly ? unsupportedFields(nested, supported, `${path}.`) : [path];
  });
}

/** The spec fields that the provider lists, and those that follow from what it can do. */
export function supportedFieldsOf({ supports, restorer, options }: ClusterProvider): string[] {
  const implied = [
    supports.createsClusters && 'bootstrap.empty',
    restorer && 'bootstrap.from',
    options && 'providerOptions',
    supports.operations?.includes('Upgrade') && 'maintenance.upgrade',
    supports.operations?.includes('Restart') && 'maintenance.restartAfterRevocation',
  ];
  return [...supports.fields, ...implied.filter((field) => typeof field === 'string')];
}

/** The stored spec has the defaults, also of fields that cannot be chosen, and an edit brings them back. */
function hasDefault(provider: ClusterProvider, declaration: Declaration, path: string[]): boolean {
  const spec = mergePatch(declaration.spec, nestedIn(path, null)) as ClusterSpec;
  return sameJson(valueAt(declaration.spec, path), valueAt(provider.withDefaults({ ...declaration, spec }), path));
}

function checkSupport(provider: ClusterProvider, declaration: Declaration): FieldProblem[] {
  const { name, spec } = declaration;
  const { type, supports } = provider;
  const problems = unsupportedFields(spec, [...COMMON_FIELDS, ...supportedFieldsOf(provider)])
    .filter((path) => !hasDefault(provider, declaration, path.split('.')))
    .map((path) => ({
      path: `spec.${path}`,
      message: `The ${type} provider cannot honour this field. Remove it, or choose a provider that can.`,
    }));
  if (name.length > supports.maxNameLength) {
    const message = `The ${type} provider builds object names from it, so it may have ${supports.maxNameLength} characters at most.`;
    problems.push({ path: 'metadata.name', message });
  }
  return problems;
}

function checkOptions({ options }: ClusterProvider, { providerOptions = {} }: ClusterSpec): FieldProblem[] {
  return options ? findProblems(options, providerOptions, ['spec', 'providerOptions']) : [];
}

function checkWindow({ maintenance }: ClusterSpec): FieldProblem[] {
  const { schedule = '', timeZone = '' } = maintenance?.window ?? {};
  const misreadings = { schedule: misreadingOfSchedule(schedule), timeZone: misreadingOfTimeZone(timeZone) };
  return Object.entries(misreadings).flatMap(([field, message]) =>
    problemIf(message, `spec.maintenance.window.${field}`, message ?? ''),
  );
}

/** A restore may have raised the quota, and a manifest that knows nothing of that would end all writes. */
function checkQuotaKept(stored: ClusterSpec, next: ClusterSpec, databaseBytes: number): FieldProblem[] {
  const [before, after] = [quotaOf(stored), quotaOf(next)];
  const cause = `The database is ${formatBytes(databaseBytes)}, and a quota of ${formatBytes(after)} would refuse every write`;
  const message = `${cause}. Keep --${QUOTA_FLAG}=${before === Infinity ? -1 : before}, or reclaim space first.`;
  return problemIf(after < before && after <= databaseBytes, 'spec.args', message);
}

/** Returns the spec to store, with the provider's defaults, or throws a refusal that names each field at fault. */
export function admitClusterSpec(
  provider: ClusterProvider,
  declaration: Declaration,
  existing?: { stored: ClusterSpec; running: RunningCluster | undefined; untouched: boolean },
): ClusterSpec {
  const spec = provider.withDefaults(declaration);
  const validate = (one: ClusterSpec): FieldProblem[] => {
    const malformed = checkOptions(provider, one);
    return [
      ...(malformed.length > 0 ? malformed : provider.validate({ ...declaration, spec: one })),
      ...checkWindow(one),
    ];
  };
  // A rule that is newer than the cluster must not keep it from being edited or deleted.
  const known = existing?.running ? validate(existing.stored) : [];
  const isNew = (problem: FieldProblem): boolean => !known.some((one) => sameJson(one, problem));
  const problems = [...checkSupport(provider, declaration), ...validate(spec).filter(isNew)];
  // While nothing has been made or taken over, any field can still be corrected.
  if (existing && !existing.untouched && problems.length === 0) {
    problems.push(...(provider.validateChange?.(existing.stored, spec, existing.running) ?? []));
    problems.push(...checkQuotaKept(existing.stored, spec, existing.running?.databaseBytes ?? 0));
  }
  if (problems.length > 0) throw refuse('Invalid', problems);
  return spec;
}
