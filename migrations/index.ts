import { Inventory1798156800000 } from './1798156800000-inventory.js';

/** Oldest first. A released migration is never edited. */
export const migrations = [Inventory1798156800000];
