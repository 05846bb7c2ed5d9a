// etcdhub/provider/testing. Whatever is exported here is a promise to providers outside this repository.
export { contractCases, type ContractCase } from './providers/contract-suite/cases.js';
export { startContractSite, type ContractSite } from './providers/contract-suite/site.js';
export type { ContractSubject } from './providers/contract-suite/trial.js';
