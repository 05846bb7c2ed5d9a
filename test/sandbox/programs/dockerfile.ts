// Follows the project's Dockerfile with no Docker: RUN runs on this machine, in a folder that stands for the stage's root.
import { mkdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { run } from '../run.js';
import { BASE_PATH, ensureNodeRoot } from './base-images.js';
import { writeImage, type ImageSettings } from './image-archive.js';

export interface DockerfileBuild {
  /** The folder that has the Dockerfile. */
  context: string;
  tag: string;
  /** An empty folder, which the caller removes. */
  scratch: string;
  /** Stages that are not run, each with a folder that already has what its WORKDIR would. */
  built?: Record<string, string>;
}

interface Stage {
  name: string;
  base: string;
  steps: { instruction: string; text: string }[];
}

function parseStages(dockerfile: string): Stage[] {
  const stages: Stage[] = [];
  const defaults = new Map<string, string>();
  for (const [, instruction = '', text = ''] of dockerfile.matchAll(/^([^#\s]+) (.*)$/gm)) {
    const [first = '', second = '', name = 'final'] = text.split(/[ =]/);
    if (instruction === 'ARG') defaults.set(`$${first}`, second);
    else if (instruction === 'FROM') stages.push({ name, base: defaults.get(first) ?? first, steps: [] });
    else stages.at(-1)?.steps.push({ instruction, text });
  }
  return stages;
}

/** Resolves with the path of an archive for `loadImage`. */
export async function buildDockerfile(build: DockerfileBuild): Promise<string> {
  const stages = parseStages(await readFile(join(build.context, 'Dockerfile'), 'utf8'));
  const final = stages.pop();
  if (!final) throw new Error('The Dockerfile has no FROM.');
  const [base] = await Promise.all([ensureNodeRoot(final.base), ...stages.map((stage) => runStage(build, stage))]);
  const settings = await runStage(build, final);
  const archive = join(build.scratch, 'image.tar');
  await writeImage(archive, build.tag, [base, join(build.scratch, final.name)], settings);
  return archive;
}

async function runStage(build: DockerfileBuild, { name, steps }: Stage): Promise<ImageSettings> {
  const settings: ImageSettings = { Env: [] };
  const built = build.built?.[name];
  const environment: Record<string, string> = { PATH: BASE_PATH };
  let folder = join(build.scratch, name);
  for (const { instruction, text } of steps) {
    switch (instruction) {
      case 'WORKDIR':
        settings.WorkingDir = text;
        folder = join(build.scratch, name, text);
        await mkdir(built ? join(folder, '..') : folder, { recursive: true });
        if (built) await run('ln', ['-s', built, folder]);
        break;
      case 'COPY': {
        const pairs = await copiesOf(build, text);
        for (const [source, target] of built ? [] : pairs) await run('cp', ['-aT', source, join(folder, target)]);
        break;
      }
      case 'RUN':
        if (!/^(npm|ln|mkdir) [\w ./=-]+$/.test(text) || text.includes(' /'))
          throw new Error(`The sandbox would run this on the machine itself, and so refuses it: RUN ${text}`);
        if (!built) await run('sh', ['-c', text], { cwd: folder, env: { npm_config_prefer_offline: 'true' } });
        break;
      case 'ENV':
        for (const [variable = '', value = ''] of text.split(' ').map((pair) => pair.split('=')))
          environment[variable] = value.replace(/\$(\w+)/g, (_, other: string) => environment[other] ?? '');
        break;
      case 'USER':
        settings.User = text;
        break;
      case 'ENTRYPOINT':
      case 'CMD':
        settings[instruction === 'CMD' ? 'Cmd' : 'Entrypoint'] = JSON.parse(text) as string[];
        break;
      case 'EXPOSE':
        break;
      default:
        throw new Error(`The sandbox cannot follow the Dockerfile's ${instruction}.`);
    }
  }
  return { ...settings, Env: Object.entries(environment).map((pair) => pair.join('=')) };
}

/** Each source of a COPY on this machine, with its place in the working folder. */
async function copiesOf({ context, scratch }: DockerfileBuild, text: string): Promise<[string, string][]> {
  const stage = /^--from=(\S+)/.exec(text)?.[1];
  const sources = text.split(' ').slice(stage ? 1 : 0);
  const target = sources.pop() ?? '';
  const admitted = (await readFile(join(context, '.dockerignore'), 'utf8')).split('\n');
  return sources.map((source) => {
    if (!stage && !admitted.includes(`!${source}`)) throw new Error(`.dockerignore needs the line "!${source}".`);
    const from = stage ? join(scratch, stage, source) : join(context, source);
    return [from, target.endsWith('/') ? join(target, basename(source)) : target];
  });
}
