import { expect, it } from 'vitest';
import { optionFields } from './option-fields';

it("gives a provider's options a control each, and leaves the undescribed nested ones to YAML", () => {
  const properties = {
    lining: { type: 'string', enum: ['cotton', 'silk'] },
    install: { type: ['boolean', 'object'], properties: { image: { type: 'string', description: 'a' } } },
    hosts: { type: 'array', items: { type: 'string' } },
    backup: {
      type: 'object',
      properties: { most: { type: 'integer', description: 'How many' }, port: { type: 'integer' } },
    },
  };
  expect(optionFields({ properties })).toMatchObject([
    { path: 'spec.providerOptions.lining', options: [{ value: '' }, 'cotton', 'silk'] },
    { path: 'spec.providerOptions.install', kind: 'boolean' },
    { path: 'spec.providerOptions.hosts', kind: 'list' },
    { path: 'spec.providerOptions.backup.most', label: 'backup.most', kind: 'number', help: 'How many' },
  ]);
});
