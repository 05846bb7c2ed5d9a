import { invalid, withPaths, type FieldProblem } from '../lib/errors.js';
import { isObject, type JsonObject } from '../lib/json.js';

/** Another project's manifest in the hub's form. It has not been checked, and no default is filled in. */
export interface Translation {
  manifest: JsonObject & { metadata: JsonObject; spec: JsonObject };
  /** The EtcdBackupSchedule that a kstone cluster's annotation asks for. It has the cluster's name. */
  schedule?: JsonObject;
  /** What does not carry over, by the source's own paths. */
  warnings: FieldProblem[];
  /** The field of the source that a field of `manifest` came from. */
  sourceOf(path: string): string;
}

/** A Helm chart's values as an EtcdCluster, and the Secrets that it names. */
export interface ChartTranslation extends Translation {
  secrets: JsonObject[];
}

/** A kind of another project that a provider can translate. */
export interface ForeignKind {
  apiVersion: string;
  kind: string;
  /** Throws a refusal for a field that cannot be read. */
  translate(source: JsonObject): Translation;
  /** `apply` takes it as it is. An operator's cluster says neither where it runs nor whether to adopt it. */
  appliesDirectly?: true;
}

export function foreignKindOf(value: unknown, known: readonly ForeignKind[]): ForeignKind | undefined {
  if (!isObject(value)) return undefined;
  return known.find(({ apiVersion, kind }) => value.apiVersion === apiVersion && value.kind === kind);
}

/** For a value that must be in the hub's own form. Its schema would refuse it too, but could not name the remedy. */
export function refuseForeign(value: unknown, known: readonly ForeignKind[]): void {
  const message = "This is another project's resource. Turn it into the hub's form with: etcdhub convert -f FILE";
  if (foreignKindOf(value, known)) throw invalid('apiVersion', message);
}

/** Runs `work`, and makes a refusal of the translated manifest name the fields that the user wrote. */
export async function withSourcePaths<T>(translation: Translation, work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw withPaths(error, (path) => translation.sourceOf(path));
  }
}
