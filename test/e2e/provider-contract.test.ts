import { IS_ALL } from '../support/breadth.js';
import { QUICK_SUBJECTS, SUBJECTS, type SubjectName } from '../support/contract-subjects.js';
import { east } from '../support/kubernetes.js';
import { describeContract } from '../support/provider-contract.js';

/** Other flavours of a provider that has its turn, and the example in the docs. */
const ONLY_IN_ALL: SubjectName[] = IS_ALL ? [] : ['coreos, original', 'improbable, original', 'pocket'];

for (const name of Object.keys(SUBJECTS) as SubjectName[])
  if (![...QUICK_SUBJECTS, ...ONLY_IN_ALL].includes(name)) describeContract(name, east);
