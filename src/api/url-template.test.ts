import { describe, expect, it } from 'vitest';
import { faultInTemplate, renderTemplate, variesPerBackup } from './url-template.js';

const fields = {
  namespace: 'shop',
  name: 'nightly',
  uid: '1234',
  clusterName: 'orders',
  createdAt: new Date('2024-03-05T07:08:09.750Z'),
  labels: { tier: 'gold' },
  annotations: {},
};

describe('a template for URLs', () => {
  it.each([
    ['{{ .Namespace }}/{{.ClusterName}}/{{- .Name -}}-{{ .UID }}', 'shop/orders/nightly-1234', true],
    ['{{ .CreationTimestamp }}', '20240305T070809Z', true],
    ['{{ .CreationTimestamp.Unix }}', '1709622489', true],
    ['{{ .CreationTimestamp.UTC.Format "2006/01/02/15-04-05" }}', '2024/03/05/07-08-09', true],
    ['{{ .CreationTimestamp.Format "2006-01-02" }}', '2024-03-05', false],
    ['{{ index .Labels "tier" }}{{ index .Annotations "constructor" }}', 'gold', false],
    ['{{ .Namespace }}-{{ .ClusterName }}', 'shop-orders', false],
  ])('renders %s', (template, rendered, varies) => {
    expect([renderTemplate(template, fields), variesPerBackup(template)]).toEqual([rendered, varies]);
  });

  it.each([
    ['file:///{{ .Status.Phase }}.db', 'There is no field'],
    ['file:///{{ constructor }}.db', 'There is no field'],
    ['file:///{{ .Name }.db', 'without its partner'],
    ['file:///{{ .CreationTimestamp.Format "Jan 2" }}', 'may use only'],
    ['file:///a/../../b.db', 'inside the backup folder'],
    ['file://a/b.db', 'three slashes'],
    ['file:////etc/b.db', 'nothing between two slashes'],
    ['file:///%2e%2e/b.db', 'Nothing in it is decoded'],
    ['file:///..\\b.db', 'Nothing in it is decoded'],
    ['s3://bucket/a/../b.db', '".."'],
    ['s3://minio:9000/bucket/b.db', 'A server goes in endpoint'],
    ['s3://key:secret@bucket/b.db', 'Must name a bucket'],
    ['s3://bucket/a.db?region=x', 'Takes no query'],
    ['s3://bucket/', 'name of an object'],
    ['gs://bucket/a.db.etcdhub.json', "a backup's record"],
    [`s3://bucket/${'é'.repeat(101)}`, '200 between two slashes'],
    ['/backups/a.db', 'Must be file:///PATH'],
  ])('refuses %s', (template, fault) => {
    expect(faultInTemplate(template)).toContain(fault);
  });

  it('takes a label in any part of the URL, before it knows the value', () => {
    expect(faultInTemplate('s3://{{ index .Labels "bucket" }}/{{ index .Labels "team" }}/a.db')).toBeUndefined();
  });
});
