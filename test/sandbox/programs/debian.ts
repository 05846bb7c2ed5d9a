import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Progress } from '../progress.js';
import { run } from '../run.js';
import { ensureEntry, entryPath } from './cache.js';
import { requireProgram } from './host.js';

const PACKAGES = ['busybox-static', 'containerd', 'containernetworking-plugins', 'iproute2', 'iptables', 'runc'];
const PROGRAMS = ['busybox', 'containerd', 'containerd-shim-runc-v2', 'ctr', 'ip', 'runc'];
const IPTABLES_NAMES = ['iptables', 'ip6tables'].flatMap((name) => [name, `${name}-save`, `${name}-restore`]);
const PROGRAM_FOLDERS = ['usr/bin', 'usr/sbin', 'bin', 'sbin'];
const MULTIARCH = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`;

export function debianPath(): string {
  // The programs link against this release's libraries.
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  return entryPath('debian', [release, ...PACKAGES, ...PROGRAMS]);
}

/** What the unpacked programs need to find each other and their libraries. */
export function debianEnvironment(folder: string): NodeJS.ProcessEnv {
  return {
    PATH: `${folder}/bin:${process.env.PATH ?? ''}`,
    LD_LIBRARY_PATH: `${folder}/root/usr/lib/${MULTIARCH}:${folder}/root/lib/${MULTIARCH}`,
    XTABLES_LIBDIR: `${folder}/root/usr/lib/${MULTIARCH}/xtables`,
  };
}

/** Resolves with a folder that has the unpacked packages in `root` and links to their programs in `bin`. */
export function ensureDebianPrograms(progress: Progress): Promise<string> {
  return ensureEntry(debianPath(), 'Downloading containerd and network tools', progress, async (folder) => {
    await unpack(folder, PACKAGES, PROGRAMS, { withDependencies: true });
    for (const name of IPTABLES_NAMES) await link(folder, 'xtables-nft-multi', name);
  });
}

/** Unpacks programs that need only the C library. Resolves with a folder of links to them. */
export async function ensureDebianTools(
  name: string,
  packages: string[],
  programs: string[],
  progress: Progress,
): Promise<string> {
  const folder = await ensureEntry(
    entryPath(name, [...packages, ...programs]),
    `Downloading ${programs.join(' and ')}`,
    progress,
    (into) => unpack(into, packages, programs, { withDependencies: false }),
  );
  return join(folder, 'bin');
}

async function unpack(
  folder: string,
  packages: string[],
  programs: string[],
  { withDependencies }: { withDependencies: boolean },
): Promise<void> {
  const aptFolder = join(folder, 'apt');
  for (const archive of await download(aptFolder, packages, withDependencies)) {
    await run(requireProgram('dpkg-deb'), ['--extract', archive, join(folder, 'root')]);
  }
  await rm(aptFolder, { recursive: true });
  await mkdir(join(folder, 'bin'));
  for (const program of programs) await link(folder, program, program);
}

/** Downloads the packages and, with `withDependencies`, those of their dependencies that the system lacks. */
async function download(folder: string, packages: string[], withDependencies: boolean): Promise<string[]> {
  await mkdir(join(folder, 'lists', 'partial'), { recursive: true });
  const settings = join(folder, 'apt.conf');
  await writeFile(settings, privateAptSettings(folder));
  const apt = (...args: string[]) =>
    run(requireProgram('apt-get'), ['--config-file', settings, ...args], { cwd: folder, env: { LC_ALL: 'C' } });

  await apt('update');
  const plan = withDependencies ? await apt('install', '--simulate', '--no-install-recommends', ...packages) : '';
  const lacking = [...plan.matchAll(/^Inst (\S+)/gm)].flatMap(([, name]) => name ?? []);
  await apt('download', ...new Set([...packages, ...lacking]));
  return (await readdir(folder)).filter((name) => name.endsWith('.deb')).map((name) => join(folder, name));
}

/** The system's sources, with lists of our own and without the hooks that would update the system's caches. */
function privateAptSettings(folder: string): string {
  return `
Dir::State::lists "${folder}/lists";
Dir::Cache "${folder}";
Dir::Log "${folder}";
Acquire::Languages "none";
Acquire::Retries "3";
Acquire::IndexTargets::deb::DEP-11::DefaultEnabled "false";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
`;
}

async function link(folder: string, program: string, name: string): Promise<void> {
  const target = PROGRAM_FOLDERS.map((place) => join('root', place, program)).find((path) =>
    existsSync(join(folder, path)),
  );
  if (!target) throw new Error(`None of the packages in ${basename(folder)} has ${program}.`);
  await symlink(join('..', target), join(folder, 'bin', name));
}
