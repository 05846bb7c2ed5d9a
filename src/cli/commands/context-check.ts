import type { CheckResult, ContextCheck } from '../../api/context-check.js';
import type { Severity } from '../../api/severity.js';
import { isObject, valueAt, type JsonObject } from '../../lib/json.js';
import { parseDurationMs } from '../../lib/time.js';
import { count } from '../../lib/words.js';
import { Api, type ServerOptions } from '../api.js';
import { EXIT, usageError } from '../exit.js';
import { readManifestFiles } from '../manifest-files.js';
import { contextPath } from '../object-ref.js';
import { printResult, type OutputFormat } from '../output.js';
import { joinText, tinted, type Text } from '../text.js';

interface CheckOptions extends ServerOptions {
  filename?: string[];
  targetNamespace?: string;
  etcdVersion?: string;
  timeout: string;
  output: OutputFormat;
}

const TRIED_FIELDS = ['size', 'version', 'storage', 'image', 'pod', 'targetNamespace'];
const TONES: Record<CheckResult['result'], Severity> = {
  Passed: 'ok',
  Warning: 'warning',
  Failed: 'critical',
  Skipped: 'unknown',
};

async function specIn(files: string[]): Promise<JsonObject> {
  const clusters = (await readManifestFiles(files, undefined)).filter(
    ({ value }) => valueAt(value, ['kind']) === 'EtcdCluster',
  );
  const [{ value } = { value: {} }] = clusters;
  const spec = valueAt(value, ['spec']);
  if (clusters.length !== 1 || !isObject(spec))
    throw usageError(`-f must hold one EtcdCluster, and holds ${clusters.length}.`);
  const tried = Object.entries(spec).filter(([field]) => TRIED_FIELDS.includes(field));
  return { targetNamespace: valueAt(value, ['metadata', 'namespace']), ...Object.fromEntries(tried) };
}

function describeCheck({ check, result, message, remedy }: CheckResult): Text {
  const line = [tinted(TONES[result], result.padEnd(8)), ` ${check.padEnd(14)} ${message}`];
  return remedy ? [line, `\n${' '.repeat(24)}Remedy: ${remedy}`] : line;
}

export async function checkContext(name: string, options: CheckOptions): Promise<number> {
  const { filename, timeout } = options;
  const given = filename ? await specIn(filename) : {};
  const { targetNamespace = given.targetNamespace, etcdVersion: version = given.version } = options;
  const request = {
    body: { spec: { ...given, targetNamespace, version }, timeout },
    extraMs: parseDurationMs(timeout),
  };
  const report = await new Api(options).call<ContextCheck>('POST', `${contextPath(name)}/check`, request);
  const amountOf = (wanted: string): number => report.checks.filter(({ result }) => result === wanted).length;
  const summary = `\n${amountOf('Failed')} failed, ${count(amountOf('Warning'), 'warning')}, ${amountOf('Skipped')} skipped.`;
  await printResult(options, report, joinText([...report.checks.map(describeCheck), summary], '\n'));
  return amountOf('Failed') > 0 ? EXIT.notReady : EXIT.ok;
}
