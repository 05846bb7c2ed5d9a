import { z } from 'zod';
import type { TargetSpec } from '../../api/move.js';
import { DEFAULT_QUOTA_BYTES, etcdSettingOf, QUOTA_FLAG, RETENTION_FLAG } from '../../api/quota.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import { gaugeIn } from '../../clients/etcd/metrics.js';
import type { Pod } from '../../clients/kube/objects.js';
import { invalid, type Refusal } from '../../lib/errors.js';
import { parseJson } from '../../lib/json.js';
import { environmentIn } from './source-pods.js';

const READ_TIMEOUT_MS = 5000;
const COMPACTION_FLAGS = ['auto-compaction-mode', RETENTION_FLAG];

const variablesSchema = z.object({ cmdline: z.array(z.string()) });
const settingSchema = z.string().regex(/^[\w.]{1,32}$/);

/** What a running etcd shows of how it was started. */
export interface ObservedSettings {
  metrics?: Buffer;
  commandLine?: string[];
  pods: Pod[];
}

export async function observeSettings(member: MemberClient, pods: Pod[]): Promise<ObservedSettings> {
  const read = (path: string): Promise<Buffer | undefined> =>
    member.metrics(READ_TIMEOUT_MS, path).catch(() => undefined);
  const [metrics, variables] = await Promise.all([read('/metrics'), read('/debug/vars')]);
  return { metrics, commandLine: variablesSchema.safeParse(parseJson(String(variables))).data?.cmdline, pods };
}

/** Go takes one dash or two, and a value after `=` or as the next word. */
function settingIn({ commandLine = [], pods }: ObservedSettings, flag: string): string | undefined {
  const args = commandLine.map((word, index) =>
    word
      .replace(/^--?([^=]+)$/, (_all, name: string) => `--${name}=${commandLine[index + 1]}`)
      .replace(/^-(?!-)/, '--'),
  );
  return settingSchema.safeParse(etcdSettingOf({ args, pod: { env: environmentIn(pods) } }, flag)).data;
}

function refuseArgs(message: string): Refusal {
  return invalid('spec.args', message);
}

function quotaArgs(evidence: ObservedSettings): string[] {
  const quota = evidence.metrics && gaugeIn(evidence.metrics, 'etcd_server_quota_backend_bytes');
  if (quota === undefined)
    throw refuseArgs(`The hub cannot read the source's quota from its /metrics. Give it, as --${QUOTA_FLAG}=BYTES.`);
  return quota === DEFAULT_QUOTA_BYTES || quota === 0 ? [] : [`--${QUOTA_FLAG}=${quota}`];
}

function compactionArgs(evidence: ObservedSettings): string[] {
  const { commandLine, metrics } = evidence;
  const shown = COMPACTION_FLAGS.map((flag) => [flag, settingIn(evidence, flag)]).filter(([, value]) => value);
  if (settingIn(evidence, RETENTION_FLAG)) return shown.map(([flag, value]) => `--${flag}=${value}`);
  // A config file or an environment variable may turn compaction on, so any etcd that has been compacted may have it.
  const isPlain = commandLine && !commandLine.some((word) => /^--?config-file/.test(word));
  const compactedAt = metrics && gaugeIn(metrics, 'etcd_debugging_mvcc_compact_revision');
  if (isPlain && compactedAt !== undefined && compactedAt <= 0) return [`--${RETENTION_FLAG}=0`];
  throw refuseArgs(
    `The hub cannot tell how the source is compacted. Give --${RETENTION_FLAG}=0 if a client such as kube-apiserver does it, or the source's own setting, such as --${RETENTION_FLAG}=1h.`,
  );
}

/** The flags that keep a moved import's quota and compaction, unless the request sets them. Throws a refusal. */
export function keptArgs(evidence: ObservedSettings, asked: TargetSpec): string[] {
  const isUnset = (...flags: string[]): boolean => flags.every((flag) => etcdSettingOf(asked, flag) === undefined);
  return [
    ...(isUnset(QUOTA_FLAG) ? quotaArgs(evidence) : []),
    ...(isUnset(...COMPACTION_FLAGS) ? compactionArgs(evidence) : []),
  ];
}
