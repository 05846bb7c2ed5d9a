import type { DataSource } from 'typeorm';

export type Row = Record<string, unknown>;

/** Builds an entity from a raw row with unaliased columns. For large reads, where TypeORM's hydration is slow. */
export function hydrateEntity<Entity extends object>(row: Row, type: new () => Entity, dataSource: DataSource): Entity {
  const entity = new type();
  for (const { propertyName, databaseName } of dataSource.getMetadata(type).columns)
    (entity as Row)[propertyName] = row[databaseName];
  return entity;
}
