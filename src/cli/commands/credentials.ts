import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { EtcdUser, UserCredentials } from '../../api/user.js';
import { messageOf } from '../../lib/errors.js';
import { parseDurationMs } from '../../lib/time.js';
import { Api, type ServerOptions } from '../api.js';
import { requireConsent, type ConsentOptions } from '../confirmation.js';
import { CommandError, usageError } from '../exit.js';
import { apiPathOf, describeObjectRef, parseObjectRef } from '../object-ref.js';
import { isDataFormat, print, printData, printStderr, toTheSecond } from '../output.js';
import { deadlineOf, hasCondition, waitFor, type WaitGoal } from '../waiting.js';

type UserOptions = ServerOptions & { namespace?: string };

const FILES = ['endpoints', 'username', 'password', 'ca.crt', 'tls.crt', 'tls.key'] as const;

/** Each file is made anew, so that it is private whatever had its name, and a reader never sees half of it. */
async function writeFiles(folder: string, values: Partial<Record<(typeof FILES)[number], string>>): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const name of FILES) {
    const [value, draft] = [values[name], join(folder, `.${name}.${process.pid}`)];
    if (value === undefined) continue;
    await writeFile(draft, value, { mode: 0o600, flag: 'wx' });
    await rename(draft, join(folder, name)).finally(() => rm(draft, { force: true }));
  }
}

/** A variable that does not apply is unset, or one from an earlier user would log in as that user. */
function shellLine([name, value]: [string, string | undefined]): string {
  return value ? `export ETCDCTL_${name}='${value.replaceAll("'", "'\\''")}'` : `unset ETCDCTL_${name}`;
}

export async function credentials(
  name: string,
  options: UserOptions & { dir?: string; output: string },
): Promise<void> {
  const target = parseObjectRef('users', name, options.namespace);
  if (isDataFormat(options.output) && options.dir) throw usageError('Give --dir or --output, and not both.');
  const given = await new Api(options).call<UserCredentials>('GET', `${apiPathOf(target)}/credentials`);
  if (isDataFormat(options.output)) return printData(options.output, given);
  const values = { ...given, endpoints: given.endpoints.join() };
  const needsFiles = values['ca.crt'] ?? values['tls.crt'];
  const folder = options.dir
    ? resolve(options.dir)
    : needsFiles && (await mkdtemp(join(tmpdir(), 'etcdhub-credentials-')));
  if (folder) {
    await writeFiles(folder, values).catch((error: unknown) => {
      throw new CommandError(`Cannot write to ${folder}: ${messageOf(error)}`);
    });
    printStderr(
      `Wrote the credentials of ${describeObjectRef(target)} to ${folder}.${options.dir ? '' : ' Delete that folder when you are done.'}`,
    );
  }
  const pathOf = (file: 'ca.crt' | 'tls.crt' | 'tls.key'): string | undefined =>
    folder && values[file] && join(folder, file);
  const variables = {
    ENDPOINTS: values.endpoints,
    CACERT: pathOf('ca.crt'),
    CERT: pathOf('tls.crt'),
    KEY: pathOf('tls.key'),
    USER: values.username,
    PASSWORD: values.password,
  };
  print(Object.entries(variables).map(shellLine).join('\n'));
}

export async function rotateCredentials(
  name: string,
  options: UserOptions & ConsentOptions & { overlap?: string; timeout: string },
): Promise<void> {
  const [target, deadline] = [parseObjectRef('users', name, options.namespace), deadlineOf(options.timeout)];
  const [api, { overlap }] = [new Api(options), options];
  if (overlap !== undefined && parseDurationMs(overlap) === undefined)
    throw usageError('--overlap takes a duration with its unit, such as 1h.');
  const before = await api.call<EtcdUser>('GET', apiPathOf(target));
  if (overlap === undefined)
    await requireConsent(
      `The applications of ${describeObjectRef(target)} are refused until they have read the new credentials. With --overlap they have time for that.`,
      options,
    );
  await api.call('POST', `${apiPathOf(target)}/rotate`, { query: { overlap } });
  const isDone: WaitGoal<EtcdUser> = (user) =>
    hasCondition('ready')(user) ??
    (user.status.credentialsTime === before.status.credentialsTime ? 'Rotating' : undefined);
  const { status } = (await waitFor(api, target, isDone, deadline)) as EtcdUser;
  const former = status.formerLogins?.find(({ username }) => username === before.status.username);
  const renamed = status.username === before.status.username ? '' : `, under the name ${status.username}`;
  print(
    `${describeObjectRef(target)} has new credentials${renamed}. The old ones ${former ? `work until ${toTheSecond(former.until)}` : 'have ended'}.`,
  );
}
