import type { components } from './schema';

type Schemas = components['schemas'];

export type Activity = Schemas['Activity'];
export type AppliedItem = Schemas['ApplyResult']['items'][number];
export type ApplyResult = Schemas['ApplyResult'];
export type AuditEntry = Schemas['AuditEntry'];
export type Backup = Schemas['EtcdBackup'];
export type ChangePage = Schemas['ChangePage'];
export type Cluster = Schemas['EtcdCluster'];
export type ClusterEvent = Schemas['Event'];
export type ClusterSet = Schemas['EtcdClusterSet'];
export type ClusterSummary = Schemas['ClusterSummary'];
export type Context = Schemas['Context'];
export type Deletion = Schemas['DeletionList']['items'][number];
export type DownstreamObject = Schemas['DownstreamObject'];
export type Evacuation = Schemas['Evacuation'];
export type Finding = Schemas['Finding'];
export type Health = Cluster['status']['health'];
export type HistoryPoint = Schemas['HistoryPoint'];
export type Hub = Schemas['Hub'];
export type Identity = Schemas['Identity'];
export type KeyChange = ChangePage['items'][number];
export type KeyEntry = Schemas['KeyPage']['items'][number];
export type Member = Cluster['status']['members'][number];
export type Metadata = Cluster['metadata'];
export type Operation = Schemas['Operation'];
export type OperationRequest = Schemas['OperationRequest'];
export type Policy = Schemas['EtcdBackupPolicy'];
export type Problem = Schemas['Problem'];
export type Provider = Schemas['Provider'];
export type Reading = Schemas['Reading'];
export type RecoveryWindow = NonNullable<Cluster['status']['recoveryWindows']>[number];
export type Restore = Schemas['EtcdRestore'];
export type Role = Schemas['Token']['role'];
export type Schedule = Schemas['EtcdBackupSchedule'];
export type Token = Schemas['Token'];
export type Unconfirmed = Schemas['UnconfirmedList']['items'][number];
export type User = Schemas['EtcdUser'];
export type WorkProgress = NonNullable<Operation['progress']>;

export type Input<Name extends keyof Schemas> = Schemas[Name];

export interface ObjectName {
  namespace: string;
  name: string;
}

export interface Page<Item> {
  items: Item[];
  continue: string | null;
}
