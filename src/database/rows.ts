import type { DataSource } from 'typeorm';

export type Row = Record<string, unknown>;

/** The entity in a row that has its columns under their own names. For large reads, where TypeORM's own way is the main cost. */
export function entityIn<Entity extends object>(row: Row, type: new () => Entity, dataSource: DataSource): Entity {
  const entity = new type();
  for (const { propertyName, databaseName } of dataSource.getMetadata(type).columns)
    (entity as Row)[propertyName] = row[databaseName];
  return entity;
}
