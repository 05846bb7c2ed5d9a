import { QUICK_SUBJECTS, SUBJECTS, type SubjectName } from '../support/contract-subjects.js';
import { east } from '../support/kubernetes.js';
import { describeContract } from '../support/provider-contract.js';

for (const name of Object.keys(SUBJECTS) as SubjectName[])
  if (!QUICK_SUBJECTS.includes(name)) describeContract(name, east);
