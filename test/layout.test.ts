// The rules of src/ that the import check cannot see.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { V8_FLAGS } from './support/hub-process.js';

const SOURCE = new URL('../src/', import.meta.url);
const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts') && !path.endsWith('.test.ts'))
  .map((path) => ({ path, text: readFileSync(new URL(path, SOURCE), 'utf8') }));

it('keeps SQL and the DataSource in stores and in platform/database', () => {
  const withSql = files.filter(({ text }) => /\bDataSource\b|\.query[<(]|createQueryBuilder/.test(text));
  expect(withSql.length).toBeGreaterThan(0);
  expect(withSql.map(({ path }) => path).filter((path) => !/\.store\.ts$|^platform\/database\//.test(path))).toEqual(
    [],
  );
});

it('exports each name from one file, unless providers use it for the same job', () => {
  const exporters = new Map<string, Set<string>>();
  for (const { path, text } of files) {
    // Such as providers/*/validation.ts, which all export `validate`.
    const place = path.replace(/^providers\/(?!operator-kit).*/, 'a provider');
    for (const [, name] of text.matchAll(
      /^export (?:abstract |async )?(?:class|interface|type|const|function\*?) (\w+)/gm,
    ))
      exporters.set(name!, (exporters.get(name!) ?? new Set()).add(place));
  }
  expect(exporters.get('ControlLoop')).toEqual(new Set(['platform/runtime/control-loop.ts']));
  expect([...exporters].filter(([, places]) => places.size > 1)).toEqual([]);
});

it.for([
  ['package.json', /"start": "node (.*) bin/],
  ['Dockerfile', /^ENTRYPOINT \["node", (.*), /m],
] as const)("gives V8 the same flags in %s as in the tests' hubs", ([file, flags]) => {
  expect(flags.exec(readFileSync(new URL(`../${file}`, SOURCE), 'utf8'))?.[1]?.match(/--[-\w=]+/g)).toEqual(V8_FLAGS);
});
