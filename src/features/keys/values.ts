import { isUtf8 } from 'node:buffer';
import type { KeyValue } from '../../api/keys.js';
import { displayKey } from '../../clients/etcd/key-bytes.js';
import { decodeKubernetesObject, withoutSecretValues } from './kubernetes/decoded-object.js';
import { toExactYaml } from './kubernetes/exact-yaml.js';

const ENCRYPTED = /^k8s:enc:([-\w]+:v\d+):([^:]*):/;
/** The keys of Secrets, under any `--etcd-prefix`. This identifies a Secret whose value cannot be decoded. */
const SECRET_KEY = /^(\/[^/]+)+\/secrets\/[^/]+\/[^/]+$/;
/** The magic bytes of Kubernetes' protobuf and CBOR encodings. */
const KUBERNETES_MARK = /^(k8s\0|\xd9\xd9\xf7)/;

export function presentValue(key: Buffer, value: Buffer, reveal: boolean): KeyValue {
  const sizeBytes = value.length;
  const text = isUtf8(value) ? value.toString() : undefined;
  const exact = { sizeBytes, hidden: false, base64: value.toString('base64'), text };
  const head = value.subarray(0, 300).toString('latin1');
  const [, provider, keyName = ''] = ENCRYPTED.exec(head) ?? [];
  if (provider) {
    const encryption = { provider, keyName: displayKey(Buffer.from(keyName, 'latin1')) };
    return { format: 'encrypted', ...exact, encryption, note: 'The API server encrypted it, and the hub has no key.' };
  }

  const stored = decodeKubernetesObject(value);
  const isSecret = stored
    ? stored.kind === 'Secret' && stored.apiVersion === 'v1'
    : KUBERNETES_MARK.test(head) && SECRET_KEY.test(key.toString('latin1'));
  const hidden = isSecret && !reveal;
  const shown = hidden ? { sizeBytes, hidden } : exact;
  if (!stored) return { format: text === undefined || KUBERNETES_MARK.test(head) ? 'binary' : 'text', ...shown };
  const { apiVersion, kind, object, note } = stored;
  const yaml = object && toExactYaml(hidden ? withoutSecretValues(object) : object);
  return { format: 'kubernetes', apiVersion, kind, yaml, note, ...shown };
}
