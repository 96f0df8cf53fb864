export { headersToSend } from './headers.ts';
export { type Identity, isContact } from './identity.ts';
export { checkConduct, checkPlan, checkSpiderSettings, loadPlan } from './load.ts';
export { type Pace, paceInNumbers } from './pace.ts';
export { PlanError, type PlanProblem } from './problems.ts';
export { requireChecklist } from './questions.ts';
export { type Plan, planJsonSchema, storablePlan } from './schema.ts';
export type { Source } from './source.ts';
export { bytesIn } from './units.ts';
