import { Option } from 'commander';
import { parseJson } from '../lib/json.js';
import { asNumber } from './options.js';

const asJson = (text: string): unknown => parseJson(text) ?? text;

/** Each flag with the request field that it sets. A flag for a nested field must follow the flag for its parent. */
const FLAGS: [Option, string][] = [
  [new Option('--to-context <context>', 'by default the one that it is in'), 'context'],
  [new Option('--to-provider <provider>', 'by default native'), 'provider'],
  [new Option('--mode <mode>', 'by default Live for a native cluster').choices(['Live', 'Snapshot']), 'mode'],
  [new Option('--spec <json>', 'fields of the spec that are to differ there, such as pod').argParser(asJson), 'spec'],
  [new Option('--to-namespace <name>', 'its namespace there; by default the same'), 'spec.targetNamespace'],
  [
    new Option('--storage-class <name>', "for its volumes there; '' is the default class"),
    'spec.storage.storageClassName',
  ],
  [new Option('--storage-size <quantity>', 'of each volume there'), 'spec.storage.size'],
  [
    new Option('--expose <type>', "of the applications' Service there").choices([
      'ClusterIP',
      'NodePort',
      'LoadBalancer',
    ]),
    'spec.expose.type',
  ],
  [new Option('--destination <json>', "of the backup, as in an EtcdBackup's spec").argParser(asJson), 'destination'],
  [
    new Option('--network <type>', 'Live: the Services by which members reach each other; by default NodePort').choices(
      ['NodePort', 'LoadBalancer', 'ClusterIP'],
    ),
    'network',
  ],
  [new Option('--service-annotations <json>', 'Live: for those Services').argParser(asJson), 'serviceAnnotations'],
  [new Option('--pause', 'Live: stop before the last old member leaves, until "operation resume"'), 'pause'],
  [new Option('--size <number>', 'Snapshot: its members there').argParser(asNumber), 'spec.size'],
  [new Option('--etcd-version <version>', 'Snapshot: its version there'), 'spec.version'],
  [
    new Option('--attempts <number>', 'Snapshot: how often to copy a source that changes; by default 3').argParser(
      asNumber,
    ),
    'attempts',
  ],
  [
    new Option(
      '--write-stop-limit <duration>',
      'Snapshot: undo the move after this long without writes; by default 15m',
    ),
    'writeStopLimit',
  ],
  [
    new Option('--allow-restarts', "Snapshot: go ahead although a liveness probe may restart the source's members"),
    'allowRestarts',
  ],
];

export const MOVE_OPTIONS = FLAGS.map(([option]) => option);
export const MOVE_PATHS = Object.fromEntries(FLAGS.map(([{ long = '' }, path]) => [long, path]));
